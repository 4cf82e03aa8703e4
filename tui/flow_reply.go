package tui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

// replyDialog is a dialog that replies to the previewed session, and so must not cover its screen.
type replyDialog interface{ keepsPreviewVisible() }

// replyEditor is an editor whose text goes to a session.
type replyEditor struct{ *ui.Editor }

func (replyEditor) keepsPreviewVisible() {}

func (f *flows) reply(s *session) tea.Cmd {
	if s.State == fleet.Blocked {
		return f.answer(s)
	}
	e := f.NewTextEditor("Prompt for "+s.Name, "", func(text string) tea.Cmd {
		if strings.TrimSpace(text) == "" {
			return nil
		}
		return call(f.requests, s.host, "Sending to "+s.Name, api.Prompt, api.PromptRequest{Session: string(s.ID), Text: text}, func(receipt api.Receipt) tea.Cmd {
			if receipt.Queued {
				f.status.inform("Queued for " + s.Name + ": " + receipt.Reason)
			}
			return nil
		})
	})
	e.Note, e.Verb = f.Muted.Span(s.Detail), "send"
	return f.open(replyEditor{e})
}

func (f *flows) interrupt(s *session) tea.Cmd {
	return call(f.requests, s.host, "Interrupting "+s.Name, api.Interrupt, s.ref(), nil)
}

func (f *flows) unqueue(s *session) tea.Cmd {
	return call(f.requests, s.host, "Taking the prompts back", api.Unqueue, s.ref(), nil)
}
