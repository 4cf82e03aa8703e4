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

// TakesText reports whether the person may be typing into the dialog on top.
func (s *Stack) TakesText() bool {
	d, ok := s.Top().(TextTaker)
	return ok && d.TakesText()
}

// Push opens a dialog on top of the one whose key asked for it. One that comes later, with an answer
// of the daemon's, waits under any field that has been opened since.
func (s *Stack) Push(d Dialog) {
	if s.pressed == nil && s.TakesText() {
		s.dialogs = slices.Insert(s.dialogs, 0, d)
	} else {
		s.dialogs = append(s.dialogs, d)
	}
}

// Replace puts one dialog in the place of another, if that is still open.
func (s *Stack) Replace(old, d Dialog) {
	if i := slices.Index(s.dialogs, old); i >= 0 {
		s.dialogs[i] = d
	}
}

// Close removes a dialog, wherever it is in the stack.
func (s *Stack) Close(d Dialog) {
	s.dialogs = slices.DeleteFunc(s.dialogs, func(open Dialog) bool { return open == d })
}

// Reopen brings back a dialog that holds typed text, under any that were opened since. It ignores other dialogs.
func (s *Stack) Reopen(d Dialog) {
	typed, ok := d.(draft)
	if !ok {
		return
	}
	worthReopening := typed.restoreText()
	if worthReopening && !slices.Contains(s.dialogs, d) {
		s.dialogs = slices.Insert(s.dialogs, 0, d)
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
	handler, ok := d.(mouseHandler)
	if !ok {
		return nil
	}
	s.pressed = d
	cmd, done := handler.handleMouse(mouse)
	s.pressed = nil
	if done {
		s.Close(d)
	}
	return cmd
}
