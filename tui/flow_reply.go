package tui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

// replyDialog is a dialog that replies to a session. The preview shows that session, and stays uncovered.
type replyDialog interface{ repliesTo() fleet.SessionID }

// addressee makes a dialog a replyDialog.
type addressee fleet.SessionID

func (a addressee) repliesTo() fleet.SessionID { return fleet.SessionID(a) }

// replyEditor is an editor whose text goes to a session.
type replyEditor struct {
	*ui.Editor
	addressee
}

// reply deals with what a row waits for, which may be a Worker's need.
func (f *flows) reply(row *session) tea.Cmd {
	switch s := row.blocker(); {
	case s.State == fleet.Blocked:
		return f.answer(s)
	case s != row && s.Raised == "" && s.runWaits() && s.run != nil:
		return f.openRun(s.run)
	default:
		return f.prompt(s)
	}
}

// nameInTeam says whose Worker a session is, if the person may have come to it from another row.
func nameInTeam(s *session) string {
	if s.spokenFor && s.supervisor != nil {
		return s.Name + ", " + s.supervisor.Name + "'s Worker"
	}
	return s.Name
}

func (f *flows) prompt(s *session) tea.Cmd {
	_, cmd := f.openPrompt(s)
	return cmd
}

func (f *flows) openPrompt(s *session) (*ui.Editor, tea.Cmd) {
	send := func(text string) tea.Cmd {
		if strings.TrimSpace(text) == "" {
			return f.offerToLower(s)
		}
		return call(f.requests, s.host, "Sending to "+s.Name, api.Prompt, api.PromptRequest{Session: string(s.ID), Text: text}, func(receipt api.Receipt) tea.Cmd {
			if receipt.Queued {
				f.status.inform("Queued for " + s.Name + ": " + receipt.Reason)
			}
			return nil
		})
	}
	title, placeholder := "Prompt for ", ""
	if s.Raised != "" {
		title, placeholder = "Reply to ", "leave empty to dismiss it"
	}
	e := f.NewReplyEditor(title+nameInTeam(s), placeholder, send)
	e.Topic = "prompt " + string(s.ID)
	f.open(replyEditor{e, addressee(s.ID)})
	switch {
	case s.Raised != "":
		e.Note = f.Text.Span("It asks: " + s.Raised)
	case s.QueueStuck:
		e.Note = f.Warning.Span("A prompt is held, as " + s.QueueReason + ".")
	case s.Detail != "":
		return e, f.quoteAnswer(e, s)
	}
	return e, nil
}

// quoteAnswer quotes the session's detail at once, and then the whole answer if the detail is the start of that.
func (f *flows) quoteAnswer(e *ui.Editor, s *session) tea.Cmd {
	e.Quote(f.Muted.Span(s.Detail))
	return askQuietly(f.requests, s.host, api.ShowOutput, s.ref(), func(answer api.Output, _ error) {
		if strings.HasPrefix(text.Line(answer.Text), strings.TrimSuffix(s.Detail, "…")) {
			e.Quote(f.Muted.Span(answer.Text))
		}
	})
}

// offerToLower does nothing for a session that has raised nothing.
func (f *flows) offerToLower(s *session) tea.Cmd {
	if s.Raised == "" {
		return nil
	}
	p := f.NewMenu("Dismiss what "+s.Name+" asks?", cancelChoice, ui.Choice{Key: "y", Label: "Dismiss it, with no reply", Pick: func() tea.Cmd {
		return call(f.requests, s.host, "Dismissing", api.Lower, s.ref(), nil)
	}})
	p.Notes = []ui.Span{f.Muted.Span(s.Raised)}
	return f.open(p)
}

func (f *flows) interrupt(s *session) tea.Cmd {
	return call(f.requests, s.host, "Interrupting "+s.Name, api.Interrupt, s.ref(), nil)
}
