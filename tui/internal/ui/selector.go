package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
)

// Option is a value that a Selector offers.
type Option struct {
	Value, Label, Remark string
	// Keywords are searched too, and not shown.
	Keywords string
}

// Selector is a control that holds one of several options. The arrows step through them, and typing searches them.
type Selector struct {
	// Options must not be empty.
	Options []Option
	Value   string
	// OnChange may be nil.
	OnChange func() tea.Cmd

	widgets Widgets
	dialogs *Stack
	title   string

	// Layout sets these.
	area    grid.Grid
	focused bool
}

// NewSelector returns a selector that opens its search, with the given title, on the stack.
func (w Widgets) NewSelector(dialogs *Stack, title string, options ...Option) *Selector {
	return &Selector{Options: options, widgets: w, dialogs: dialogs, title: title}
}

// Index returns the position of the chosen option. That is the first if no option has the value.
func (s *Selector) Index() int {
	return max(slices.IndexFunc(s.Options, func(o Option) bool { return o.Value == s.Value }), 0)
}

func (s *Selector) choose(o Option) tea.Cmd {
	s.Value = o.Value
	if s.OnChange == nil {
		return nil
	}
	return s.OnChange()
}

func (s *Selector) height(bool) int { return 1 }

func (s *Selector) pressInForm(msg tea.KeyMsg) (tea.Cmd, bool) {
	n := len(s.Options)
	switch {
	case s.widgets.Keys.leavesField(msg):
		return nil, false
	case msg.Type == tea.KeyRight, msg.Type == tea.KeySpace:
		return s.choose(s.Options[(s.Index()+1)%n]), true
	case msg.Type == tea.KeyLeft:
		return s.choose(s.Options[(s.Index()+n-1)%n]), true
	case msg.Type == tea.KeyRunes:
		s.openSearch(msg)
		return nil, true
	default:
		return nil, false
	}
}

func (s *Selector) openSearch(firstKey tea.KeyMsg) {
	p := s.widgets.NewSearch(s.title, "")
	for _, o := range s.Options {
		p.Add(Choice{Label: o.Label, Keywords: o.Keywords, Remark: s.widgets.Faint.Span(o.Remark), Pick: func() tea.Cmd { return s.choose(o) }})
	}
	p.query.Press(firstKey)
	s.dialogs.Push(p)
}

// Layout implements Control.
func (s *Selector) Layout(area grid.Grid, focused bool) { s.area, s.focused = area, focused }

// Draw implements Control.
func (s *Selector) Draw() {
	t, o := s.widgets.Theme, s.Options[s.Index()]
	label := Line{t.Text.Span(o.Label)}
	if s.focused {
		label = Line{t.Accent.Span("‹ "), t.Text.Bold().Span(o.Label), t.Accent.Span(" ›")}
	}
	rest := s.area.After(Write(s.area, label...) + 2)
	if rest.Width() >= minRemarkWidth {
		Write(rest, t.Faint.Span(o.Remark))
	}
}
