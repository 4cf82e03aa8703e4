package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// ActionName names an action in the [keys] table of the settings.
type ActionName string

// The actions that work only in a dialog.
const (
	Confirm        ActionName = "confirm"
	Cancel         ActionName = "cancel"
	NextChoice     ActionName = "next_choice"
	PreviousChoice ActionName = "previous_choice"
	NextField      ActionName = "next_field"
	PreviousField  ActionName = "previous_field"
	NewLine        ActionName = "new_line"
)

// The actions of the rail whose keys also work in a menu or a pager.
const (
	MoveDown   ActionName = "down"
	MoveUp     ActionName = "up"
	MoveTop    ActionName = "top"
	MoveBottom ActionName = "bottom"
	MoveLeft   ActionName = "left"
	MoveRight  ActionName = "right"
	PageDown   ActionName = "page_down"
	PageUp     ActionName = "page_up"
	Fold       ActionName = "fold"
	Help       ActionName = "help"
	Quit       ActionName = "quit"
)

// Palette finds the other actions by name, so an action needs no key of its own.
const Palette ActionName = "palette"

// Keys holds the keys of each action.
type Keys map[ActionName][]string

// KeyName returns a key as the settings write it.
func KeyName(msg tea.KeyMsg) string { return strings.ReplaceAll(msg.String(), " ", "space") }

// Is reports whether a key belongs to one of the actions. Pasted text never does.
func (k Keys) Is(msg tea.KeyMsg, names ...ActionName) bool {
	return !msg.Paste && slices.ContainsFunc(names, func(name ActionName) bool { return slices.Contains(k[name], KeyName(msg)) })
}

var keySymbols = map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→"}

// Labels returns an action's keys as the screen writes them.
func (k Keys) Labels(name ActionName) []string {
	labels := slices.Clone(k[name])
	for i, key := range labels {
		if symbol, ok := keySymbols[key]; ok {
			labels[i] = symbol
		}
	}
	return labels
}

// Label returns an action's first key, for use in a sentence. If it has none, it returns what to type to find it
// in the palette, or else the name of its setting.
func (k Keys) Label(name ActionName) string {
	switch {
	case len(k[name]) > 0:
		return k.Labels(name)[0]
	case len(k[Palette]) > 0:
		return k.Label(Palette) + string(name)
	default:
		return "keys." + string(name)
	}
}
