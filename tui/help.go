package tui

import (
	"slices"
	"strings"
)

const (
	helpColumn = 56
	keysColumn = 17
	// A narrow column has only the first key of each action.
	narrowKeysColumn = 7
)

func (m *model) openHelp() {
	width := helpColumn + 4
	if m.screen.Width() >= 100 {
		width += helpColumn + 2
	}
	m.push(m.newPager("Keys", width, m.helpLines))
}

// helpLines lays the action table out, in two columns where they fit.
func (k *kit) helpLines(width int) []line {
	columns := 1
	if width > helpColumn {
		columns, width = 2, (width-2)/2
	}
	var blocks [][]line
	total := 0
	for _, s := range k.keys.sections {
		blocks = append(blocks, k.helpSection(s, width))
		total += len(blocks[len(blocks)-1])
	}
	var left, right []line
	for _, block := range blocks {
		if columns == 1 || len(right) == 0 && len(left)+len(block)/2 <= total/2 {
			left = append(left, block...)
		} else {
			right = append(right, block...)
		}
	}
	for i, l := range right {
		if i == len(left) {
			left = append(left, nil)
		}
		left[i] = slices.Concat(left[i], line{gap(width + 2 - left[i].width())}, l)
	}
	return append(left, k.legend(width*columns)...)
}

func (k *kit) helpSection(s section, width int) []line {
	lines := []line{{k.Text.bold().of(s.title)}}
	for _, a := range s.actions {
		shown, indent := a.shownKeys(), keysColumn
		if width < 3*keysColumn {
			shown, indent = shown[:min(len(shown), 1)], narrowKeysColumn
		}
		keys := line{k.Accent.of(strings.Join(shown, " "))}
		help := wrap(k.Muted.of(a.help), width-indent)
		if keys.width() >= indent {
			lines, keys = append(lines, keys), nil
		}
		for _, l := range help {
			lines, keys = append(lines, slices.Concat(keys, line{gap(indent - keys.width())}, l)), nil
		}
	}
	return append(lines, nil)
}
