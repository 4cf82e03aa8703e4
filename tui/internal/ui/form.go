package ui

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
)

const (
	formWidth     = 76
	maxLabelWidth = len("Supervisor  ")
)

// Field is one entry of a form.
type Field struct {
	Label   string
	Control Control
}

// Control holds a field's value. It is a LineInput, a TextInput, a FolderInput or a Selector.
type Control interface {
	Layout(area grid.Grid, focused bool)
	Draw()
	height(focused bool) int
	// pressInForm reports whether the control used the key. If not, the form gets it.
	pressInForm(tea.KeyMsg) (cmd tea.Cmd, used bool)
}

var _ = []Control{(*LineInput)(nil), (*TextInput)(nil), (*FolderInput)(nil), (*Selector)(nil)}

// Form is a dialog that asks for several things at once. The confirm key works in any field.
type Form struct {
	// Note is shown above the fields, as far as they leave room.
	Note Span

	theme       *Theme
	keys        Keys
	title, verb string
	fields      func() []Field
	submit      func() tea.Cmd
	// focused is not an index, since an answer of the daemon's can add fields above it.
	focused Control

	// Layout sets these.
	panel     panel
	noteLines []Line
	firstRow  int
	placed    []placedField
}

type placedField struct {
	Field
	area, labelArea grid.Grid
}

// NewForm returns a form. It calls fields each time that it needs them, so they may depend on what
// is chosen. The verb says in the footer what the confirm key does.
func (w Widgets) NewForm(title, verb string, fields func() []Field, submit func() tea.Cmd) *Form {
	return &Form{theme: w.Theme, keys: w.Keys, title: title, verb: verb, fields: fields, submit: submit}
}

// current returns the fields, and the index of the one with the focus.
func (f *Form) current() (fields []Field, focus int) {
	fields = f.fields()
	for _, field := range fields {
		if in, ok := field.Control.(*TextInput); ok {
			in.keepAs(f.title + ": " + field.Label)
		}
	}
	focus = max(slices.IndexFunc(fields, func(field Field) bool { return field.Control == f.focused }), 0)
	f.focused = fields[focus].Control
	return fields, focus
}

// eachText calls a function for each field for long text.
func (f *Form) eachText(do func(*TextInput)) {
	fields, _ := f.current()
	for _, field := range fields {
		if in, ok := field.Control.(*TextInput); ok {
			do(in)
		}
	}
}

func (f *Form) restoreText() bool {
	f.eachText((*TextInput).saveDraft)
	return true
}

// Focus goes to a field.
func (f *Form) Focus(c Control) { f.focused = c }

// TakesText implements TextTaker.
func (f *Form) TakesText() bool { return true }

// Press implements Dialog.
func (f *Form) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	if f.keys.Is(msg, Confirm) {
		f.eachText((*TextInput).noteSent)
		return f.submit(), true
	}
	fields, focus := f.current()
	cmd, used := f.focused.pressInForm(msg)
	switch {
	case used:
	case f.keys.Is(msg, NextField, NextChoice):
		f.focused = fields[(focus+1)%len(fields)].Control
	case f.keys.Is(msg, PreviousField, PreviousChoice):
		f.focused = fields[(focus+len(fields)-1)%len(fields)].Control
	}
	return cmd, false
}

// leavesField reports whether a key moves between the fields of a form.
func (k Keys) leavesField(msg tea.KeyMsg) bool {
	return k.Is(msg, NextField, PreviousField, NextChoice, PreviousChoice)
}

func (f *Form) handleMouse(mouse Mouse) (tea.Cmd, bool) {
	i := slices.IndexFunc(f.placed, func(field placedField) bool { return mouse.At.In(field.area.Visible()) })
	if mouse.Click && i >= 0 {
		f.focused = f.placed[i].Control
	}
	return nil, false
}

// Layout implements Dialog. It scrolls to the focused field.
func (f *Form) Layout(area grid.Grid) {
	fields, focus := f.current()
	tops := []int{0}
	for i, field := range fields {
		tops = append(tops, tops[i]+field.Control.height(i == focus))
	}
	total := tops[len(fields)]
	f.noteLines = Excerpt(f.Note, panelTextWidth(area, formWidth), area.Height()-2-total-1)
	if len(f.noteLines) > 0 {
		f.noteLines = append(f.noteLines, nil)
	}
	f.panel = placePanel(area, formWidth, len(f.noteLines)+total)
	g := f.panel.inside.Below(len(f.noteLines))
	f.firstRow = ScrollTo(f.firstRow, tops[focus], min(tops[focus+1], tops[focus]+g.Height())-1, g.Height(), total)
	labelWidth := min(maxLabelWidth, max(g.Width()*2/7, min(g.Width()/3, len("Worktree "))))
	f.placed = make([]placedField, len(fields))
	for i, field := range fields {
		part := g.Part(0, tops[i]-f.firstRow, g.Width()-1, min(tops[i+1]-tops[i], g.Height()))
		f.placed[i] = placedField{field, part, part.Part(1, 0, labelWidth-1, 1)}
		field.Control.Layout(part.After(labelWidth+1), i == focus)
	}
}

// Draw implements Dialog.
func (f *Form) Draw() {
	f.panel.draw(f.theme, f.title)
	WriteLines(f.panel.inside.Inset(1, 0), f.noteLines)
	for _, field := range f.placed {
		ink := f.theme.Muted
		if field.Control == f.focused {
			ink = f.theme.Text.Bold()
			field.area.Put(0, 0, f.theme.Accent.Style, "▌")
		}
		Write(field.labelArea, ink.Span(field.Label))
		field.Control.Draw()
	}
}

// Hints implements Dialog.
func (f *Form) Hints() []Hint {
	hints := []Hint{f.keys.Hint(Confirm, f.verb), f.keys.Hint(NextField, "next")}
	switch control := f.focused.(type) {
	case *Selector:
		hints = append(hints, key.NewBinding(key.WithKeys("left", "right"), key.WithHelp("← →", "change, or type to search")))
	case *FolderInput:
		hints = []Hint{hints[0], f.keys.Hint(NextField, "complete, or next"), f.keys.Hint(NextChoice, "choose")}
	case *TextInput:
		return append(append(hints, control.hints()...), control.cancelHint())
	}
	return append(hints, f.keys.Hint(Cancel, "cancel"))
}
