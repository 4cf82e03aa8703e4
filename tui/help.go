package tui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/tui/internal/ui"
)

const (
	helpColumn = 56
	keysColumn = 17
	// narrowKeysColumn has room for only the first key of each action.
	narrowKeysColumn = 7
)

// newHelp returns the list of keys.
func newHelp(w ui.Widgets, sections []section, screenWidth int) ui.Dialog {
	width := helpColumn + 4
	if screenWidth >= 100 {
		width += helpColumn + 2
	}
	return w.NewPager("Keys", width, func(width int) ui.Document { return helpDocument(w, sections, width) })
}

// helpDocument lays the action table out, in two columns where they fit.
func helpDocument(w ui.Widgets, sections []section, width int) ui.Document {
	columns := 1
	if width > helpColumn {
		columns, width = 2, (width-2)/2
	}
	var blocks [][]ui.Line
	total := 0
	for _, s := range sections {
		blocks = append(blocks, helpSection(w, s, width))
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
	return ui.Document{Lines: append(left, attentionLegend(w.Theme, width*columns)...)}
}

func helpSection(w ui.Widgets, s section, width int) []ui.Line {
	lines := []ui.Line{{w.Text.Bold().Span(s.title)}}
	for _, a := range s.actions {
		labels, indent := w.Keys.Labels(a.name), keysColumn
		if width < 3*keysColumn {
			labels, indent = labels[:min(len(labels), 1)], narrowKeysColumn
		}
		prefix := ui.Line{w.Accent.Span(strings.Join(labels, " "))}
		if prefix.Width() >= indent {
			lines = append(lines, prefix)
			prefix = nil
		}
		for _, l := range ui.Wrap(w.Muted.Span(a.help), width-indent) {
			lines = append(lines, slices.Concat(prefix, ui.Line{ui.Gap(indent - prefix.Width())}, l))
			prefix = nil
		}
	}
	return append(lines, nil)
}

func (f *flows) showHelp() tea.Cmd {
	return f.open(newHelp(f.Widgets, f.keymap.sections, f.screenWidth()))
}

// showHelpFor lists only the keys that work on a page.
func (f *flows) showHelpFor(page scope) tea.Cmd {
	return f.open(f.NewPager("Keys", helpColumn+4, func(width int) ui.Document {
		var blocks [][]ui.Line
		for _, s := range f.keymap.sections {
			s.actions = slices.DeleteFunc(slices.Clone(s.actions), func(a *action) bool { return a.scope()&page == 0 || a.name == ui.Help || a.name == ui.Quit })
			if len(s.actions) > 0 {
				blocks = append(blocks, helpSection(f.Widgets, s, width))
			}
		}
		// The page's own keys are last in the table, and matter most.
		lines := slices.Concat(blocks[len(blocks)-1], slices.Concat(blocks[:len(blocks)-1]...))
		return ui.Document{Lines: lines[:len(lines)-1]}
	}))
}
