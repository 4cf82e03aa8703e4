package tui

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/tui/internal/reviews"
	"director/tui/internal/ui"
)

// notebook is the dashboard's way to the notes of its reviews. A change counts at once, and is written in the background.
type notebook struct {
	folder reviews.Folder
	status *status
	// open has the notes of each session whose diff has been shown.
	open map[fleet.SessionID]*reviewNotes
	// written is closed when the latest change has been written.
	written chan struct{}
}

type reviewNotes struct {
	reviews.Notes
	session fleet.SessionID
	// unsaved means that a write has failed, so that the file lacks something.
	unsaved bool
	sending bool
}

// reader returns a function for a command, which reads a session's notes once every change so far is in them.
func (b *notebook) reader(s *session, predecessors []*session) func() reviews.Notes {
	written := b.written
	return func() reviews.Notes {
		if written != nil {
			<-written
		}
		for _, earlier := range predecessors {
			b.folder.Inherit(s.ID, earlier.ID)
		}
		return b.folder.Load(s.ID)
	}
}

// take returns a session's notes, given what its file has. Another dashboard may have added to that.
func (b *notebook) take(id fleet.SessionID, stored reviews.Notes) *reviewNotes {
	if b.open[id] == nil {
		b.open[id] = &reviewNotes{session: id}
	}
	if !b.open[id].unsaved {
		b.open[id].Notes = stored
	}
	return b.open[id]
}

func (b *notebook) change(n *reviewNotes, change func(*reviews.Notes)) tea.Cmd {
	change(&n.Notes)
	earlier, done := b.written, make(chan struct{})
	b.written = done
	return func() tea.Msg {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		err := b.folder.Change(n.session, change)
		if err == nil {
			return nil
		}
		return ui.Callback(func() tea.Cmd {
			n.unsaved = true
			b.status.fail(fmt.Errorf("this review lasts only until you quit, as it cannot be saved: %w", err))
			return nil
		})
	}
}
