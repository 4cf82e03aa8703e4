package tui

import (
	"image"
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
)

const (
	formWidth  = 76
	labelWidth = len("Supervisor  ")
)

// field is one entry of a form.
type field struct {
	label   string
	control control
}

// control is how a field is filled in.
type control interface {
	// press reports whether the key meant something to the control. If not, the form takes it.
	press(tea.KeyMsg) (cmd tea.Cmd, used bool)
	rows(focused bool) int
	draw(g grid.Grid, focused bool)
}

// form asks for several things at once. Its confirm key works from any field.
type form struct {
	*kit
	title, verb string
	// fields may change with what is chosen.
	fields func() []field
	submit func() tea.Cmd

	focus, first int
	areas        []image.Rectangle
}

func (f *form) revive() bool { return true }

func (f *form) press(msg tea.KeyMsg) (tea.Cmd, bool) {
	if f.keys.is(msg, confirm) {
		return f.submit(), true
	}
	fields := f.fields()
	f.focus = min(f.focus, len(fields)-1)
	cmd, used := fields[f.focus].control.press(msg)
	switch {
	case used:
	case f.keys.is(msg, nextField), f.keys.is(msg, nextChoice):
		f.focus = (f.focus + 1) % len(fields)
	case f.keys.is(msg, previousField), f.keys.is(msg, priorChoice):
		f.focus = (f.focus + len(fields) - 1) % len(fields)
	}
	return cmd, false
}

func (f *form) point(at image.Point, _ int, click bool) (tea.Cmd, bool) {
	if i := slices.IndexFunc(f.areas, at.In); click && i >= 0 {
		f.focus = i
	}
	return nil, false
}

func (f *form) draw(area grid.Grid) {
	fields, tops := f.fields(), []int{0}
	f.focus = min(f.focus, len(fields)-1)
	for i, field := range fields {
		tops = append(tops, tops[i]+field.control.rows(i == f.focus))
	}
	total := tops[len(fields)]
	g := f.panel(area, f.title, formWidth, total)
	f.first = reveal(f.first, tops[f.focus], min(tops[f.focus+1], tops[f.focus]+g.Height())-1, g.Height(), total)
	f.areas = f.areas[:0]
	labels := min(labelWidth, g.Width()*2/7)
	for i, field := range fields {
		part, ink := g.Part(0, tops[i]-f.first, g.Width()-1, min(tops[i+1]-tops[i], g.Height())), f.Muted
		if i == f.focus {
			ink = f.Text.bold()
			part.Put(0, 0, f.Accent.style, "▌")
		}
		write(part.Part(1, 0, labels-1, 1), ink.of(field.label))
		field.control.draw(part.After(labels+1), i == f.focus)
		f.areas = append(f.areas, part.Visible())
	}
}

func (f *form) hints() []key.Binding {
	hints := []key.Binding{f.keys.hint(confirm, f.verb), f.keys.hint(nextField, "next")}
	switch fields := f.fields(); fields[min(f.focus, len(fields)-1)].control.(type) {
	case *selector:
		hints = append(hints, key.NewBinding(key.WithKeys("left", "right"), key.WithHelp("← →", "change, or type to search")))
	case *folderControl:
		hints = []key.Binding{hints[0], f.keys.hint(nextField, "complete, or next"), f.keys.hint(nextChoice, "choose")}
	case textControl:
		hints = append(hints, f.keys.hint(newLine, "new line"))
	}
	return append(hints, f.keys.hint(cancel, "cancel"))
}

// leavesField reports whether a key moves between the fields of a form.
func (k keymap) leavesField(msg tea.KeyMsg) bool {
	return k.is(msg, nextField) || k.is(msg, previousField) || k.is(msg, nextChoice) || k.is(msg, priorChoice)
}

type lineControl struct {
	*lineInput
	keys keymap
}

func (c lineControl) rows(bool) int { return 1 }

func (c lineControl) press(msg tea.KeyMsg) (tea.Cmd, bool) {
	if c.keys.leavesField(msg) {
		return nil, false
	}
	c.lineInput.press(msg)
	return nil, true
}

type textControl struct{ *textInput }

func (c textControl) rows(bool) int { return 4 }

func (c textControl) press(msg tea.KeyMsg) (tea.Cmd, bool) {
	atTop := c.Line() == 0 && c.LineInfo().RowOffset == 0
	if c.keys.is(msg, nextField) || c.keys.is(msg, previousField) || atTop && c.keys.is(msg, priorChoice) {
		return nil, false
	}
	c.textInput.press(msg)
	return nil, true
}

// option is a value that a selector offers.
type option struct{ value, label, remark string }

// selector holds one of several options. The arrows step through them, and typing searches them.
type selector struct {
	*kit
	title   string
	options []option
	value   string
	// open puts the search on top of the form.
	open func(dialog) tea.Cmd
	// changed may be nil.
	changed func() tea.Cmd
}

func (s *selector) index() int {
	return max(slices.IndexFunc(s.options, func(o option) bool { return o.value == s.value }), 0)
}

func (s *selector) choose(o option) tea.Cmd {
	if s.value = o.value; s.changed != nil {
		return s.changed()
	}
	return nil
}

func (s *selector) rows(bool) int { return 1 }

func (s *selector) press(msg tea.KeyMsg) (tea.Cmd, bool) {
	n := len(s.options)
	switch {
	case s.keys.leavesField(msg):
		return nil, false
	case msg.Type == tea.KeyRight, msg.Type == tea.KeySpace:
		return s.choose(s.options[(s.index()+1)%n]), true
	case msg.Type == tea.KeyLeft:
		return s.choose(s.options[(s.index()+n-1)%n]), true
	case msg.Type == tea.KeyRunes:
		p := s.search(s.title, "")
		for _, o := range s.options {
			p.choices = append(p.choices, choice{label: o.label, remark: s.Faint.of(o.remark), pick: func() tea.Cmd { return s.choose(o) }})
		}
		p.query.press(msg)
		return s.open(p), true
	default:
		return nil, false
	}
}

func (s *selector) draw(g grid.Grid, focused bool) {
	o := s.options[s.index()]
	shown := line{s.Text.of(o.label)}
	if focused {
		shown = line{s.Accent.of("‹ "), s.Text.bold().of(o.label), s.Accent.of(" ›")}
	}
	if rest := g.After(write(g, shown...) + 2); rest.Width() >= minRemark {
		write(rest, s.Faint.of(o.remark))
	}
}
