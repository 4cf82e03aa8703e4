package tui

import (
	"image"
	"slices"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"director/internal/text/grid"
)

// dialog takes the keys from the rail until it is done. Dialogs sit on one stack.
type dialog interface {
	// press handles any key but the one that cancels.
	press(tea.KeyMsg) (cmd tea.Cmd, done bool)
	// draw may use as much of the area as it needs.
	draw(area grid.Grid)
	// hints is for the footer, which keeps the last if it has room for only one.
	hints() []key.Binding
}

// What a dialog may be as well.
type (
	// draft may hold what the person typed. If the daemon refuses that, revive says whether to come back.
	draft interface{ revive() bool }
	// replier may be a reply to the previewed session, whose screen it then leaves in sight.
	replier interface{ replies() bool }
	// undoer has something to undo when it is cancelled.
	undoer interface{ undo() }
	// pointable takes the mouse. wheel is -1, 0 or 1.
	pointable interface {
		point(at image.Point, wheel int, click bool) (cmd tea.Cmd, done bool)
	}
)

var _ = []pointable{(*picker)(nil), (*form)(nil), (*pager)(nil)}

const dialogWidth = 64

// dialog is the one on top, or nil.
func (m *model) dialog() dialog {
	if len(m.dialogs) == 0 {
		return nil
	}
	return m.dialogs[len(m.dialogs)-1]
}

// push returns no command, so that an action can end with it.
func (m *model) push(d dialog) tea.Cmd {
	m.dialogs = append(m.dialogs, d)
	return nil
}

func (m *model) close(d dialog) {
	m.dialogs = slices.DeleteFunc(m.dialogs, func(open dialog) bool { return open == d })
}

// reopen brings a draft back, under any dialog that the person has opened since.
func (m *model) reopen(d dialog) {
	if typed, ok := d.(draft); ok && typed.revive() && !slices.Contains(m.dialogs, d) {
		m.dialogs = slices.Insert(m.dialogs, 0, d)
	}
}

func (m *model) pressIn(d dialog, msg tea.KeyMsg) tea.Cmd {
	if m.keys.is(msg, cancel) {
		if u, ok := d.(undoer); ok {
			u.undo()
		}
		m.close(d)
		return nil
	}
	m.requests.origin = d
	cmd, done := d.press(msg)
	if m.requests.origin = nil; done {
		m.close(d)
	}
	return cmd
}

func (m *model) pointIn(d dialog, at image.Point, wheel int, click bool) tea.Cmd {
	p, ok := d.(pointable)
	if !ok {
		return nil
	}
	cmd, done := p.point(at, wheel, click)
	if done {
		m.close(d)
	}
	return cmd
}

func (m *model) drawDialog(l layout) {
	switch d := m.dialog().(type) {
	case nil:
	case *filterBar:
		d.draw(l.footer.Inset(1, 0))
	default:
		area := l.body
		if r, ok := d.(replier); ok && r.replies() && l.detail.Width() > 0 {
			area = l.list
		} else if l.topRule.Height() == 0 {
			area = m.screen.Part(0, 0, area.Width(), l.header.Height()+area.Height())
		}
		// What lies behind keeps its glyphs, and gives up its colours.
		area.Restyle(func(style *grid.Style) { *style = m.Rule.style })
		d.draw(area)
	}
}

// innerWidth is the room for text in a panel of at most the given width.
func innerWidth(area grid.Grid, width int) int { return min(width, area.Width()) - 4 }

// panel draws a dialog's box a little above the middle of the area, and returns its inside, which
// has a column of margin on either side and may have fewer rows than were asked for.
func (l *look) panel(area grid.Grid, title string, width, rows int) grid.Grid {
	padding := 0
	if area.Height() >= rows+4 && area.Height() >= minRuled {
		padding = 1
	}
	width, height := min(width, area.Width()), min(rows+2+2*padding, area.Height())
	frame := area.Part((area.Width()-width)/2, min(area.Height()/6, area.Height()-height), width, height)
	return box(frame, l.Faint, line{l.Text.bold().of(title)}, nil).Inset(0, padding)
}
