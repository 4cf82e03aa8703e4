package tui

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/conversation"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// subject is what a reader shows.
type subject struct {
	host  *host
	name  string
	agent fleet.AgentName
	// session is empty for a conversation that is no session's.
	session fleet.SessionID
	// id is empty until the session's conversation is known.
	id string
}

// reader is the page that shows a conversation, or the scrollback of a program that keeps none.
// Its keys only move the view. Sync then loads what the view has come near.
type reader struct {
	*flows
	subject
	// tracksSession means that it goes with the session into each new conversation.
	tracksSession bool
	// leftBehind means that the session is in a newer conversation than the one that is being read.
	leftBehind bool

	ctx   context.Context
	close context.CancelFunc
	loader
	transcript transcript
	view       blockView
	// find is nil while nothing is searched for.
	find *finder
	// seek, if set, is a move that waits for more of the conversation. It reports whether it has arrived.
	seek func() (arrived bool)

	// Layout sets these.
	titleArea, textArea grid.Grid
}

var _ ui.Page = (*reader)(nil)

func (f *flows) newReader(about subject) *reader {
	r := &reader{flows: f, subject: about, tracksSession: about.id == "", view: blockView{atEnd: true}}
	r.ctx, r.close = context.WithCancel(f.requests.runner.ctx)
	r.jumpTo(conversation.End)
	return r
}

func (f *flows) read(s *session) tea.Cmd {
	return f.open(f.newReader(subject{host: s.host, name: s.Name, agent: s.Agent, session: s.ID}))
}

func (r *reader) Cancel() { r.close() }

func (r *reader) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	a, found := r.keymap.find(msg, inReader)
	if !found {
		return nil, false
	}
	r.seek, r.problem = nil, nil
	return a.inReader(r), false
}

func (r *reader) HandleMouse(mouse ui.Mouse) tea.Cmd {
	v, area := &r.view, r.textArea.Visible()
	switch row := v.top + mouse.At.Y - area.Min.Y; {
	case mouse.Wheel != 0:
		r.seek = nil
		v.scrollBy(mouse.Wheel * ui.WheelLines)
	case mouse.Click && mouse.At.In(area) && row < v.totalRows():
		r.seek, v.selected, v.atEnd = nil, v.indexAt(row), false
		if row == v.current().top {
			r.unfold()
		}
	}
	return nil
}

func (r *reader) unfold() {
	if r.view.current().Kind == conversation.Tool {
		r.view.toggleFold()
	}
}

func (r *reader) goToTop() {
	if r.transcript.start > 0 || r.jump != nil {
		r.jumpTo(0)
	} else {
		r.view.scrollBy(-r.view.totalRows())
	}
}

func (r *reader) goToEnd() {
	if r.transcript.more || r.leftBehind || r.jump != nil {
		r.jumpTo(conversation.End)
	} else {
		r.view.atEnd = true
	}
}

// goToPrompt goes to the next (1) or the previous (-1), through as many pages as lie between.
func (r *reader) goToPrompt(direction int) {
	v := &r.view
	// The key may have come before the text.
	start := sync.OnceValue(func() blockID { return v.current().id })
	r.seek = func() bool {
		from := start()
		for i := v.indexOf(from); i >= 0 && i < len(v.blocks); i += direction {
			if b := v.blocks[i]; b.Kind == conversation.Prompt && b.id.compare(from) == direction {
				v.show(i, 0, 0)
				return true
			}
		}
		switch {
		case direction < 0 && r.transcript.start == 0:
			r.status.inform("There is no earlier prompt.")
			return true
		case direction > 0 && !r.transcript.more:
			v.atEnd = true
			return true
		}
		v.scrollBy(direction * v.totalRows())
		return false
	}
}

// copySelected copies an answer whole, though it may have been logged in parts.
func (r *reader) copySelected() tea.Cmd {
	v := &r.view
	b := v.current()
	words, what := b.Text, "the "+cmp.Or(string(b.Kind), "scrollback")
	switch b.Kind {
	case conversation.Tool:
		if words, what = b.Output, "the tool's output"; words == "" {
			words, what = b.Input, "the tool's input"
		}
	case conversation.Answer:
		first := v.selected
		for first > 0 && v.blocks[first-1].Kind == conversation.Answer {
			first--
		}
		var parts []string
		for _, part := range v.blocks[first:] {
			if part.Kind != conversation.Answer {
				break
			}
			parts = append(parts, part.Text)
		}
		words = strings.Join(parts, "\n\n")
	}
	if words == "" {
		r.status.inform("There is nothing to copy.")
		return nil
	}
	r.status.inform("Sent " + what + " to your terminal's clipboard.")
	return r.copyText(words)
}

// owner is nil if the conversation is no listed session's.
func (r *reader) owner() *session { return r.hosts.board.byID[r.session] }

// leaveForSession selects the conversation's session on the rail, or offers to start one.
func (r *reader) leaveForSession() tea.Cmd {
	if r.owner() == nil {
		return r.offerImport(r.subject)
	}
	r.dialogs.ClosePages()
	r.outline.show(r.session)
	return nil
}

func (r *reader) Hints() []ui.Hint {
	var hints []ui.Hint
	add := func(when bool, name ui.ActionName, label string) {
		if when {
			hints = append(hints, r.Keys.Hint(name, label))
		}
	}
	b := r.view.current()
	add(r.find != nil, nextMatch, "next")
	add(r.find != nil, previousMatch, "previous")
	add(b.Kind == conversation.Tool && !b.unfolded, unfoldCall, "unfold")
	add(b.unfolded, unfoldCall, "fold")
	add(r.owner() == nil, goToSession, "continue")
	add(true, findText, "find")
	add(true, copyText, "copy")
	add(!r.view.atEnd || r.leftBehind, ui.MoveBottom, "end")
	if slices.ContainsFunc(r.view.blocks, func(b *block) bool { return b.screen == nil }) {
		add(true, previousPrompt, "previous prompt")
		add(!r.view.atEnd, nextPrompt, "next prompt")
	}
	add(r.owner() != nil && !r.tracksSession, goToSession, "session")
	add(true, ui.Help, "help")
	return append(hints, r.Keys.Hint(ui.Cancel, "back"))
}
