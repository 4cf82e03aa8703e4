package tui

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/config"
	"director/tui/internal/ui"
)

// section is a heading in the help.
type section struct {
	title   string
	actions []*action
}

// keymap is the action table, with the person's keys in it.
type keymap struct {
	keys     ui.Keys
	sections []section
	byName   map[ui.ActionName]*action
}

// newKeymap rebinds actions. A key that the person gives to one action is taken from any that had it by default.
func newKeymap(custom config.Keys, file string) (keymap, error) {
	k := keymap{keys: ui.Keys{}, sections: actionTable(), byName: map[ui.ActionName]*action{}}
	for _, s := range k.sections {
		for _, a := range s.actions {
			k.byName[a.name], k.keys[a.name] = a, a.keys
		}
	}
	for _, name := range slices.Sorted(maps.Keys(custom)) {
		if err := k.rebind(name, custom); err != nil {
			return k, fmt.Errorf("%s: %w", config.PlaceOf(name, file), err)
		}
	}
	return k, nil
}

func (k keymap) rebind(name string, custom config.Keys) error {
	a := k.byName[ui.ActionName(name)]
	if a == nil {
		return fmt.Errorf("there is no such action%s: docs/keys.md names them all", fleet.DidYouMean(ui.ActionName(name), slices.Sorted(maps.Keys(k.byName))))
	}
	k.keys[a.name] = custom[name]
	for _, name := range custom[name] {
		if !isKey(name) {
			return fmt.Errorf("%q is not a key: use a character, or a name such as enter, space, f2, ctrl+n or alt+j", name)
		}
		for _, other := range k.byName {
			if other == a || other.scope()&a.scope() == 0 {
				continue
			}
			if slices.Contains(custom[string(other.name)], name) {
				return fmt.Errorf("%q is given to keys.%s too", name, other.name)
			}
			k.keys[other.name] = slices.DeleteFunc(slices.Clone(k.keys[other.name]), func(had string) bool { return had == name })
		}
	}
	return nil
}

func isKey(name string) bool {
	name = strings.TrimPrefix(name, "alt+")
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if kind != tea.KeyRunes && name != "" && ui.KeyName(tea.KeyMsg{Type: kind}) == name {
			return true
		}
	}
	return utf8.RuneCountInString(name) == 1 && name != " "
}

func (k keymap) find(msg tea.KeyMsg, where scope) (*action, bool) {
	for name, a := range k.byName {
		if a.scope()&where != 0 && k.keys.Is(msg, name) {
			return a, true
		}
	}
	return nil, false
}
