package ui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
)

// Dialog is a widget that takes all keys until it is done.
type Dialog interface {
	// Press handles any key except the one that cancels.
	Press(tea.KeyMsg) (cmd tea.Cmd, done bool)
	// Layout places the dialog in as much of the area as it needs.
	Layout(area grid.Grid)
	// Draw draws the dialog where Layout placed it.
	Draw()
	// Hints is for the footer. If there is room for only one, that is the last.
	Hints() []Hint
}

// Canceller is a dialog that has something to undo when it is cancelled.
type Canceller interface{ Cancel() }

// TextTaker is a dialog into which the person may be typing.
type TextTaker interface{ TakesText() bool }

// Page is a dialog that takes the place of the rail, and stays in view behind the dialogs that it opens.
type Page interface {
	Dialog
	// Cancel ends the work that it has under way. It is called however the page is closed.
	Canceller
	// Sync starts the work that it needs now. It is called after each Layout.
	Sync() tea.Cmd
	HandleMouse(Mouse) tea.Cmd
}

// mouseHandler is a dialog that takes the mouse.
type mouseHandler interface {
	handleMouse(Mouse) (cmd tea.Cmd, done bool)
}

// draft is a dialog that may hold what the person typed.
type draft interface {
	// restoreText puts back any text that was cleared, and reports whether the dialog is worth reopening.
	restoreText() bool
}

var (
	_ = []mouseHandler{(*Picker)(nil), (*Form)(nil), (*Pager)(nil), (*Links)(nil)}
	_ = []draft{(*Picker)(nil), (*Form)(nil), (*Editor)(nil)}
	_ = []TextTaker{(*Picker)(nil), (*Form)(nil), (*Editor)(nil)}
)

// Stack holds the open dialogs. Only the top one is drawn and gets input.
type Stack struct {
	keys    Keys
	dialogs []Dialog
	pressed Dialog
}

// NewStack returns a stack with no dialog.
func (w Widgets) NewStack() *Stack { return &Stack{keys: w.Keys} }

// Top returns the dialog on top, or nil.
func (s *Stack) Top() Dialog {
	if len(s.dialogs) == 0 {
		return nil
	}
	return s.dialogs[len(s.dialogs)-1]
}

// Page returns the uppermost page, or nil.
func (s *Stack) Page() Page {
	for _, d := range slices.Backward(s.dialogs) {
		if p, ok := d.(Page); ok {
			return p
		}
	}
	return nil
}

// ClosePages goes back to the rail.
func (s *Stack) ClosePages() {
	for s.Page() != nil {
		s.Close(s.Page())
	}
}

// putUnder opens a dialog under the others, but over a page in which nobody types.
func (s *Stack) putUnder(d Dialog) {
	place := 0
	if _, takesText := s.Page().(TextTaker); !takesText {
		place = slices.Index(s.dialogs, Dialog(s.Page())) + 1
	}
	s.dialogs = slices.Insert(s.dialogs, place, d)
}

// TakesText reports whether the person may be typing into the dialog on top.
func (s *Stack) TakesText() bool {
	d, ok := s.Top().(TextTaker)
	return ok && d.TakesText()
}

// Push opens a dialog on top of the one whose key asked for it. One that comes later, with an answer
// of the daemon's, waits under any field that has been opened since.
func (s *Stack) Push(d Dialog) {
	if s.pressed == nil && s.TakesText() {
		s.putUnder(d)
	} else {
		s.dialogs = append(s.dialogs, d)
	}
}

// Has reports whether a dialog is open.
func (s *Stack) Has(d Dialog) bool { return slices.Contains(s.dialogs, d) }

// Replace puts one dialog in the place of another, if that is still open.
func (s *Stack) Replace(old, d Dialog) {
	if i := slices.Index(s.dialogs, old); i >= 0 {
		s.dialogs[i] = d
	}
}

// Close removes a dialog, wherever it is in the stack.
func (s *Stack) Close(d Dialog) {
	if p, ok := d.(Page); ok {
		p.Cancel()
	}
	s.dialogs = slices.DeleteFunc(s.dialogs, func(open Dialog) bool { return open == d })
}

// Reopen brings back a dialog that holds typed text, under any that were opened since. It ignores other dialogs.
func (s *Stack) Reopen(d Dialog) {
	typed, ok := d.(draft)
	if !ok {
		return
	}
	worthReopening := typed.restoreText()
	if worthReopening && !s.Has(d) {
		s.putUnder(d)
	}
}

// Pressed returns the dialog that is handling a key or a click at this moment, or nil.
func (s *Stack) Pressed() Dialog { return s.pressed }

// Press gives a key to the top dialog, and closes that if it is done or cancelled.
func (s *Stack) Press(msg tea.KeyMsg) tea.Cmd {
	d := s.Top()
	if s.keys.Is(msg, Cancel) {
		if c, ok := d.(Canceller); ok {
			c.Cancel()
		}
		s.Close(d)
		return nil
	}
	s.pressed = d
	cmd, done := d.Press(msg)
	s.pressed = nil
	if done {
		s.Close(d)
	}
	return cmd
}

// HandleMouse gives a mouse event to the top dialog, and closes that if it is done.
func (s *Stack) HandleMouse(mouse Mouse) tea.Cmd {
	d := s.Top()
	s.pressed = d
	defer func() { s.pressed = nil }()
	if p, ok := d.(Page); ok {
		return p.HandleMouse(mouse)
	}
	handler, ok := d.(mouseHandler)
	if !ok {
		return nil
	}
	cmd, done := handler.handleMouse(mouse)
	if done {
		s.Close(d)
	}
	return cmd
}
