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

// firstDayFirst moves the actions of a first day to a section of their own.
func firstDayFirst(table []section) []section {
	sections := []section{{"First", make([]*action, len(firstDay))}}
	for _, s := range table {
		rest := section{title: s.title}
		for _, a := range s.actions {
			if i := slices.Index(firstDay, a.name); i >= 0 {
				sections[0].actions[i] = a
			} else {
				rest.actions = append(rest.actions, a)
			}
		}
		sections = append(sections, rest)
	}
	return sections
}

// helpDocument lays the sections out, in two columns where they fit. The first section then spans both.
func helpDocument(w ui.Widgets, sections []section, width int) ui.Document {
	if width <= helpColumn {
		var lines []ui.Line
		for _, s := range sections {
			lines = append(lines, helpSection(w, s, width)...)
		}
		return ui.Document{Lines: append(lines, attentionLegend(w.Theme, width)...)}
	}
	column, first, half := (width-2)/2, sections[0], len(sections[0].actions)/2
	top := sideBySide(helpSection(w, section{first.title, first.actions[:half]}, column), helpSection(w, section{"", first.actions[half:]}, column), column)
	var blocks [][]ui.Line
	total := 0
	for _, s := range sections[1:] {
		blocks = append(blocks, helpSection(w, s, column))
		total += len(blocks[len(blocks)-1])
	}
	var left, right []ui.Line
	for _, block := range blocks {
		if len(right) == 0 && len(left)+len(block)/2 <= total/2 {
			left = append(left, block...)
		} else {
			right = append(right, block...)
		}
	}
	return ui.Document{Lines: slices.Concat(top, sideBySide(left, right, column), attentionLegend(w.Theme, column*2))}
}

func sideBySide(left, right []ui.Line, column int) []ui.Line {
	for i, l := range right {
		if i == len(left) {
			left = append(left, nil)
		}
		left[i] = slices.Concat(left[i], ui.Line{ui.Gap(column + 2 - left[i].Width())}, l)
	}
	return left
}

func helpSection(w ui.Widgets, s section, width int) []ui.Line {
	lines := []ui.Line{{w.Text.Bold().Span(s.title)}}
	for _, a := range s.actions {
		labels, indent := w.Keys.Labels(a.name), keysColumn
		if width < 3*keysColumn {
			labels, indent = labels[:min(len(labels), 1)], narrowKeysColumn
		}
		prefix := ui.Line{w.Accent.Span(strings.Join(labels, " "))}
		if len(labels) == 0 && a.scope()&onRail != 0 {
			prefix = ui.Line{w.Faint.Span(append(w.Keys.Labels(ui.Palette), "")[0])}
		}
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
	return f.open(newHelp(f.Widgets, firstDayFirst(f.keymap.sections), f.screenWidth()))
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
