package ui

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// Choice is one entry of a Picker.
type Choice struct {
	// Key picks it at once, in a menu.
	Key string
	// Mark comes before the label, and Remark after it.
	Mark   Span
	Label  string
	Remark Span
	// Detail is shown in full below the label.
	Detail string
	// Name and Keywords are searched too, and not shown. Typing the whole name puts the choice first.
	Name, Keywords string
	// WhyNot, if set, says why it cannot be picked now.
	WhyNot string
	// Pick is nil for a choice that only closes the picker.
	Pick func() tea.Cmd
	// Shortcuts work while it is selected. ID then keeps it selected, wherever it moves among live choices.
	Shortcuts []Shortcut
	ID        string
}

// Shortcut is something else than picking that can be done to a choice.
type Shortcut struct {
	Action ActionName
	Label  string
	Run    func() tea.Cmd
}

// Checkbox is a switch above a picker's choices.
type Checkbox struct {
	Label string
	On    bool
}

// Picker is a dialog that asks for one of several things. In a menu each has a key, and in a
// search the person types part of its label.
type Picker struct {
	Title string
	// Notes are paragraphs above the choices. They scroll if they are long.
	Notes   []Span
	Choices []Choice
	// Cursor is the index of the selected choice among those that match, or -1 for none.
	Cursor int
	// Checkbox, if set, is switched by the key for the next field.
	Checkbox *Checkbox
	// Create, if set in a search, makes a choice of typed text that is no choice's label.
	Create func(typed string) Choice
	// LiveChoices, if set in a search, takes the place of Choices. The picker then stays open after a pick.
	LiveChoices func() []Choice

	theme *Theme
	keys  Keys
	// query is nil in a menu.
	query *LineInput
	// clearedQuery is the text that the last pick removed from the query.
	clearedQuery string
	// followed is the ID of the choice that the cursor stays on until the next key, or empty.
	followed string

	placed pickerLayout
	notes  notes
}

// NewMenu returns a picker whose choices are picked by their keys.
func (w Widgets) NewMenu(title string, choices ...Choice) *Picker {
	return &Picker{Title: title, Choices: choices, theme: w.Theme, keys: w.Keys}
}

// NewSearch returns a picker whose choices are filtered by typing.
func (w Widgets) NewSearch(title, placeholder string) *Picker {
	return &Picker{Title: title, theme: w.Theme, keys: w.Keys, query: w.NewLineInput("", placeholder)}
}

// Add appends choices.
func (p *Picker) Add(choices ...Choice) { p.Choices = append(p.Choices, choices...) }

func (p *Picker) isMenu() bool { return p.query == nil }

// matches returns the choices that fit what was typed, the best first.
func (p *Picker) matches() []Choice {
	choices := p.Choices
	if p.isMenu() {
		return choices
	}
	if p.LiveChoices != nil {
		choices = p.LiveChoices()
	}
	typed := strings.TrimSpace(p.query.Value())
	near, loose := rankChoices(choices, typed)
	// A new name must not be taken for a loose match of an old one.
	if p.Create != nil && typed != "" && (len(near) == 0 || !strings.EqualFold(near[0].Label, typed)) {
		near = append(near, p.Create(typed))
	}
	return append(near, loose...)
}

// TakesText implements TextTaker.
func (p *Picker) TakesText() bool { return !p.isMenu() }

// Press implements Dialog.
func (p *Picker) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	selected := p.selected()
	if i := slices.IndexFunc(selected.Shortcuts, func(s Shortcut) bool { return p.keys.Is(msg, s.Action) }); i >= 0 {
		p.followed, p.clearedQuery = selected.ID, ""
		p.query.setValue("")
		return selected.Shortcuts[i].Run(), false
	}
	p.followed = ""
	switch i := p.IndexOfKey(msg); {
	case i >= 0:
		return p.pick(i)
	case p.notes.overflows() && p.notes.press(msg):
	case p.keys.Is(msg, Confirm):
		return p.pick(p.Cursor)
	case p.Checkbox != nil && p.keys.Is(msg, NextField):
		p.Checkbox.On = !p.Checkbox.On
	case p.keys.Is(msg, NextChoice, NextField), p.isMenu() && p.keys.Is(msg, MoveDown):
		p.move(1)
	case p.keys.Is(msg, PreviousChoice, PreviousField), p.isMenu() && p.keys.Is(msg, MoveUp):
		p.move(-1)
	case !p.isMenu():
		p.query.Press(msg)
		p.Cursor = 0
	}
	return nil, false
}

// selected is the zero choice if there is none.
func (p *Picker) selected() Choice {
	if matches := p.matches(); p.Cursor >= 0 && p.Cursor < len(matches) {
		return matches[p.Cursor]
	}
	return Choice{}
}

// IndexOfKey returns the index of the choice that a key picks at once, or -1.
func (p *Picker) IndexOfKey(msg tea.KeyMsg) int {
	return slices.IndexFunc(p.Choices, func(c Choice) bool { return p.isMenu() && c.Key == KeyName(msg) })
}

func (p *Picker) move(by int) { p.Cursor = Clamp(p.Cursor+by, 0, len(p.matches())-1) }

func (p *Picker) pick(i int) (cmd tea.Cmd, done bool) {
	switch matches := p.matches(); {
	case i < 0 || i >= len(matches):
		return nil, false
	case matches[i].WhyNot != "":
		p.Cursor = i
		return nil, false
	case matches[i].Pick == nil:
		return nil, true
	case p.LiveChoices != nil:
		p.clearedQuery = p.query.Value()
		p.query.setValue("")
		return matches[i].Pick(), false
	default:
		return matches[i].Pick(), true
	}
}

func (p *Picker) restoreText() bool {
	if p.Create != nil && p.query.Value() == "" {
		p.query.setValue(p.clearedQuery)
	}
	return p.Create != nil
}

func (p *Picker) handleMouse(mouse Mouse) (tea.Cmd, bool) {
	i := slices.IndexFunc(p.placed.choices, func(c placedChoice) bool { return mouse.At.In(c.area.Visible()) })
	if mouse.Click && i >= 0 {
		return p.pick(i)
	}
	if p.notes.overflows() && !mouse.At.In(p.placed.list.Visible()) {
		p.notes.scrollBy(mouse.Wheel * WheelLines)
	} else if mouse.Wheel != 0 {
		p.followed = ""
		p.move(mouse.Wheel)
	}
	return nil, false
}

// Hints implements Dialog.
func (p *Picker) Hints() []Hint {
	hints := []Hint{p.keys.Hint(Confirm, "choose")}
	if p.Checkbox != nil {
		hints = append(hints, p.keys.Hint(NextField, p.Checkbox.Label))
	}
	for _, s := range p.selected().Shortcuts {
		hints = append(hints, p.keys.Hint(s.Action, s.Label))
	}
	if p.LiveChoices != nil {
		return append(hints, p.keys.Hint(Cancel, "close"))
	}
	return append(hints, p.keys.Hint(Cancel, "cancel"))
}
