package tui

import (
	"slices"
	"strings"

	"director/tui/internal/ui"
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
	m.push(m.widgets.NewPager("Keys", width, m.helpLines))
}

// helpLines lays the action table out, in two columns where they fit.
func (k *kit) helpLines(width int) ui.Document {
	columns := 1
	if width > helpColumn {
		columns, width = 2, (width-2)/2
	}
	var blocks [][]ui.Line
	total := 0
	for _, s := range k.keys.sections {
		blocks = append(blocks, k.helpSection(s, width))
		total += len(blocks[len(blocks)-1])
	}
	var left, right []ui.Line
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
		left[i] = slices.Concat(left[i], ui.Line{ui.Gap(width + 2 - left[i].Width())}, l)
	}
	return ui.Document{Lines: append(left, k.legend(width*columns)...)}
}

func (k *kit) helpSection(s section, width int) []ui.Line {
	lines := []ui.Line{{k.Text.Bold().Span(s.title)}}
	for _, a := range s.actions {
		shown, indent := k.keys.Labels(a.name), keysColumn
		if width < 3*keysColumn {
			shown, indent = shown[:min(len(shown), 1)], narrowKeysColumn
		}
		keys := ui.Line{k.Accent.Span(strings.Join(shown, " "))}
		help := ui.Wrap(k.Muted.Span(a.help), width-indent)
		if keys.Width() >= indent {
			lines, keys = append(lines, keys), nil
		}
		for _, l := range help {
			lines, keys = append(lines, slices.Concat(keys, ui.Line{ui.Gap(indent - keys.Width())}, l)), nil
		}
	}
	return append(lines, nil)
}
