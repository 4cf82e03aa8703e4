package tui

import (
	"image"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

const (
	// minChoices is the rows that the notes must leave.
	minChoices = 4
	maxChoices = 12
	// minRemark is the least of a remark that is worth showing.
	minRemark = 12
)

// choice is one entry of a picker.
type choice struct {
	// key picks it at once, in a picker that is not searched.
	key string
	// mark comes before the label, and remark after it.
	mark   span
	label  string
	remark span
	// pick may be nil, for the choice to do nothing.
	pick func() tea.Cmd
}

type checkbox struct {
	label string
	on    bool
}

// picker asks for one of several things: by its key, or by typing part of it.
type picker struct {
	*kit
	title string
	// notes are paragraphs above the choices.
	notes   []span
	choices []choice
	// query is nil in a picker that is not searched.
	query *lineInput
	// create makes a choice of what was typed, if that names nothing yet.
	create func(typed string) choice
	// live, if set, gives the choices as they are now, and keeps the picker open after each pick.
	live func() []choice
	// option, if set, is switched by the key that would go to the next field.
	option *checkbox
	// sent is what was in the query at the last pick.
	sent string

	cursor, first int
	areas         []image.Rectangle
}

func (k *kit) menu(title string, choices ...choice) *picker {
	return &picker{kit: k, title: title, choices: choices}
}

func (k *kit) search(title, placeholder string) *picker {
	return &picker{kit: k, title: title, query: k.newLineInput("", placeholder)}
}

// matches is the choices that fit what was typed, an exact one first.
func (p *picker) matches() []choice {
	if p.live != nil {
		p.choices = p.live()
	}
	if p.query == nil {
		return p.choices
	}
	typed := strings.TrimSpace(p.query.Value())
	words := strings.Fields(strings.ToLower(typed))
	var exact, others []choice
	for _, c := range p.choices {
		if strings.EqualFold(c.label, typed) {
			exact = append(exact, c)
		} else if containsAll(c.label, words) {
			others = append(others, c)
		}
	}
	if p.create != nil && typed != "" && len(exact) == 0 {
		others = append(others, p.create(typed))
	}
	return append(exact, others...)
}

func (p *picker) press(msg tea.KeyMsg) (tea.Cmd, bool) {
	switch keyed, letters := p.keyed(msg), p.query == nil; {
	case keyed >= 0:
		return p.pick(keyed)
	case p.keys.is(msg, confirm):
		return p.pick(p.cursor)
	case p.option != nil && p.keys.is(msg, nextField):
		p.option.on = !p.option.on
	case p.keys.is(msg, nextChoice), p.keys.is(msg, nextField), letters && p.keys.is(msg, moveDown):
		p.move(1)
	case p.keys.is(msg, priorChoice), p.keys.is(msg, previousField), letters && p.keys.is(msg, moveUp):
		p.move(-1)
	case !letters:
		p.query.press(msg)
		p.cursor = 0
	}
	return nil, false
}

// keyed returns the choice that a key picks at once, or -1.
func (p *picker) keyed(msg tea.KeyMsg) int {
	return slices.IndexFunc(p.choices, func(c choice) bool { return p.query == nil && c.key == keyName(msg) })
}

func (p *picker) move(by int) { p.cursor = clamp(p.cursor+by, 0, len(p.matches())-1) }

func (p *picker) pick(i int) (tea.Cmd, bool) {
	switch matches := p.matches(); {
	case i < 0 || i >= len(matches):
		return nil, false
	case matches[i].pick == nil:
		return nil, true
	case p.live != nil:
		p.sent = p.query.Value()
		p.query.set("")
		return matches[i].pick(), false
	default:
		return matches[i].pick(), true
	}
}

func (p *picker) revive() bool {
	if p.create != nil && p.query.Value() == "" {
		p.query.set(p.sent)
	}
	return p.create != nil
}

func (p *picker) point(at image.Point, wheel int, click bool) (tea.Cmd, bool) {
	if i := slices.IndexFunc(p.areas, at.In); click && i >= 0 {
		return p.pick(i)
	}
	if wheel != 0 {
		p.move(wheel)
	}
	return nil, false
}

func (p *picker) hints() []key.Binding {
	hints, leave := []key.Binding{p.keys.hint(confirm, "choose")}, "cancel"
	if p.option != nil {
		hints = append(hints, p.keys.hint(nextField, p.option.label))
	}
	if p.live != nil {
		leave = "close"
	}
	return append(hints, p.keys.hint(cancel, leave))
}
