package tui

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/config"
)

// actionName is an action's key in the [keys] table of the settings.
type actionName string

// scope is where a key works. Each scope may use a key once.
type scope int

const (
	onRail scope = iota
	inDialog
	inSession
)

// action is one thing that a key does. The keys, the footer, the help and the docs all come from these.
type action struct {
	name actionName
	keys []string
	// label is for the footer, and help for the list of keys.
	label, help string
	// unless says why the action cannot be taken now, or nothing.
	unless func(*model) string
	// run is nil for the keys that tmux or each dialog reads for itself.
	run func(*model) tea.Cmd
}

func (a *action) scope() scope {
	switch {
	case a.name == config.ComeBack:
		return inSession
	case a.run == nil:
		return inDialog
	default:
		return onRail
	}
}

func (a *action) whyNot(m *model) string {
	if a.unless == nil {
		return ""
	}
	return a.unless(m)
}

// section is a heading in the help.
type section struct {
	title   string
	actions []*action
}

// keymap is the action table, with the person's keys in it.
type keymap struct {
	sections []section
	byName   map[actionName]*action
}

// newKeymap rebinds actions. A key that the person gives to one action is taken from any that had it by default.
func newKeymap(custom config.Keys, file string) (keymap, error) {
	k := keymap{sections: actionTable(), byName: map[actionName]*action{}}
	for _, s := range k.sections {
		for _, a := range s.actions {
			k.byName[a.name] = a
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
	a := k.byName[actionName(name)]
	if a == nil {
		return fmt.Errorf("there is no such action: use one of %s", strings.Trim(fmt.Sprint(slices.Sorted(maps.Keys(k.byName))), "[]"))
	}
	a.keys = custom[name]
	for _, name := range a.keys {
		if !isKey(name) {
			return fmt.Errorf("%q is not a key: use a character, or a name such as enter, space, f2, ctrl+n or alt+j", name)
		}
		for _, other := range k.byName {
			if other == a || other.scope() != a.scope() {
				continue
			}
			if slices.Contains(custom[string(other.name)], name) {
				return fmt.Errorf("%q is given to keys.%s too", name, other.name)
			}
			other.keys = slices.DeleteFunc(slices.Clone(other.keys), func(had string) bool { return had == name })
		}
	}
	return nil
}

func keyName(msg tea.KeyMsg) string { return strings.ReplaceAll(msg.String(), " ", "space") }

func isKey(name string) bool {
	name = strings.TrimPrefix(name, "alt+")
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if kind != tea.KeyRunes && name != "" && keyName(tea.KeyMsg{Type: kind}) == name {
			return true
		}
	}
	return utf8.RuneCountInString(name) == 1 && name != " "
}

func (k keymap) is(msg tea.KeyMsg, name actionName) bool {
	return !msg.Paste && slices.Contains(k.byName[name].keys, keyName(msg))
}

func (k keymap) find(msg tea.KeyMsg, where scope) (*action, bool) {
	for name, a := range k.byName {
		if a.scope() == where && k.is(msg, name) {
			return a, true
		}
	}
	return nil, false
}

var keySymbols = map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→"}

// shownKeys is an action's keys as the screen writes them.
func (a *action) shownKeys() []string {
	shown := slices.Clone(a.keys)
	for i, name := range shown {
		if symbol, ok := keySymbols[name]; ok {
			shown[i] = symbol
		}
	}
	return shown
}

// key is the first key of an action, for use in a sentence.
func (k keymap) key(name actionName) string {
	return append(k.byName[name].shownKeys(), "keys."+string(name))[0]
}

// hint is an action in the footer, under the given label. One that has no key is not shown.
func (k keymap) hint(name actionName, label string) key.Binding {
	return key.NewBinding(key.WithKeys(k.byName[name].keys...), key.WithHelp(k.key(name), label), func(b *key.Binding) {
		b.SetEnabled(len(b.Keys()) > 0)
	})
}
