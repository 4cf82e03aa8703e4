package ui

import (
	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"
	"github.com/charmbracelet/x/ansi"

	"director/internal/text/grid"
)

// Hint is a key and what it does, for the footer.
type Hint = key.Binding

// Hint returns the hint for an action. It is not drawn if the action has no key.
func (k Keys) Hint(name ActionName, label string) Hint {
	hint := key.NewBinding(key.WithKeys(k[name]...), key.WithHelp(k.Label(name), label))
	hint.SetEnabled(len(k[name]) > 0)
	return hint
}

// FixedHint returns the hint for a key that cannot be rebound.
func FixedHint(name, label string) Hint {
	return key.NewBinding(key.WithKeys(name), key.WithHelp(name, label))
}

// DrawHints draws the last hint, and as many of the others as fit before it.
func (t *Theme) DrawHints(g grid.Grid, hints []Hint) {
	t.DrawHintsBefore(g, hints[:len(hints)-1], hints[len(hints)-1])
}

// DrawHintsBefore draws as many hints as fit before the last ones.
func (t *Theme) DrawHintsBefore(g grid.Grid, hints []Hint, last ...Hint) {
	const separator = "  "
	width := func(hint Hint) int { return ansi.StringWidth(hint.Help().Key + " " + hint.Help().Desc + separator) }
	room := g.Width() + len(separator)
	for _, hint := range last {
		if hint.Enabled() && width(hint) <= room {
			room -= width(hint)
		}
	}
	var shown []Hint
	for _, hint := range hints {
		if hint.Enabled() && width(hint) <= room {
			shown = append(shown, hint)
			room -= width(hint)
		}
	}
	footer := help.Model{ShortSeparator: separator, Styles: help.Styles{ShortKey: t.Muted.Bold().lipgloss(), ShortDesc: t.Faint.lipgloss()}}
	g.Put(0, 0, grid.Style{}, footer.ShortHelpView(append(shown, last...)))
}
