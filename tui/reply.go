package tui

import (
	"context"
	"errors"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

// replyEditor is an editor whose text goes to a session.
type replyEditor struct{ *ui.Editor }

func (replyEditor) replies() {}

func (m *model) reply(s *session) tea.Cmd {
	if s.State == fleet.Blocked {
		return m.answer(s)
	}
	e := m.NewTextEditor("Prompt for "+s.Name, "", func(text string) tea.Cmd {
		if strings.TrimSpace(text) == "" {
			return nil
		}
		return call(m.requests, s.host, "Sending to "+s.Name, api.Prompt, api.PromptRequest{Session: string(s.ID), Text: text}, func(receipt api.Receipt) tea.Cmd {
			if receipt.Queued {
				m.status.inform("Queued for " + s.Name + ": " + receipt.Reason)
			}
			return nil
		})
	})
	e.Note, e.Verb = m.Muted.Span(s.Detail), "send"
	return m.push(replyEditor{e})
}

// answer opens at once, so that no key meant for it reaches the rail. It turns into a menu if the
// dialog proves to have options.
func (m *model) answer(s *session) tea.Cmd {
	var asked api.Dialog
	e := m.answerEditor(s, s.Detail, func(text string) tea.Cmd {
		if asked.ID != "" {
			return m.sendAnswer(s, asked, text)
		}
		return m.requests.start("Answering "+s.Name, func(ctx context.Context) error { return answerUnread(ctx, s, text) }, nil)
	})
	m.push(e)
	return ask(m.requests, s.host, api.ShowDialog, s.ref(), func(dialog api.Dialog) tea.Cmd {
		if m.dialog() != e {
			return nil
		}
		if len(dialog.Options) == 0 {
			asked, e.Note = dialog, m.Text.Span(dialog.Question)
			return nil
		}
		m.dialogs.Close(e)
		return m.push(m.newAnswerMenu(s, dialog, e.Value()))
	})
}

// answerUnread sends what was typed before the dialog had been read. That may never pick an option.
func answerUnread(ctx context.Context, s *session, text string) error {
	dialog, err := api.ShowDialog.Call(ctx, s.host.Client, s.ref())
	if err != nil {
		return err
	}
	if len(dialog.Options) > 0 || dialog.Question != s.Detail {
		return errors.New("nothing was answered, as the dialog had not been shown yet: look at it again")
	}
	_, err = api.Answer.Call(ctx, s.host.Client, api.AnswerRequest{Session: string(s.ID), Choice: text, Dialog: dialog.ID})
	return err
}

func (m *model) answerEditor(s *session, question string, send func(string) tea.Cmd) replyEditor {
	e := m.NewLineEditor("Answer "+s.Name, "", send)
	e.Note, e.Verb = m.Text.Span(question), "answer"
	return replyEditor{e}
}

func (m *model) sendAnswer(s *session, dialog api.Dialog, choice string) tea.Cmd {
	return call(m.requests, s.host, "Answering "+s.Name, api.Answer, api.AnswerRequest{Session: string(s.ID), Choice: choice, Dialog: dialog.ID}, nil)
}

// answerMenu is an agent's dialog. A person who takes it for a prompt and types on must approve
// nothing: so no option starts out selected, and after one stray letter only the arrows choose.
type answerMenu struct {
	*ui.Picker
	// warning is shown after a stray letter.
	warning ui.Span
	strayed bool
}

func (m *model) newAnswerMenu(s *session, dialog api.Dialog, typed string) *answerMenu {
	p := m.NewMenu("Answer " + s.Name)
	p.Cursor, p.Notes = -1, []ui.Span{m.Text.Bold().Span(dialog.Question)}
	if !strings.Contains(dialog.Question, s.Detail) {
		p.Notes = append(p.Notes, m.Text.Span(s.Detail))
	}
	for _, o := range dialog.Options {
		number := strconv.Itoa(o.Number)
		p.Add(ui.Choice{Key: number, Label: o.Label, Remark: m.Faint.Span(o.Detail), Pick: func() tea.Cmd { return m.sendAnswer(s, dialog, number) }})
	}
	if dialog.FreeText {
		p.Add(ui.Choice{Key: "w", Label: "Write an answer", Pick: func() tea.Cmd {
			return m.push(m.answerEditor(s, dialog.Question, func(text string) tea.Cmd { return m.sendAnswer(s, dialog, text) }))
		}})
	}
	menu := &answerMenu{Picker: p, warning: m.Warning.Span("This is a dialog, and takes no text. Choose with " + m.Keys.Label(ui.NextChoice) + " and " + m.Keys.Label(ui.Confirm) + ".")}
	if typed != "" {
		menu.stray()
	}
	return menu
}

func (a *answerMenu) replies() {}

func (a *answerMenu) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	text := msg.Type == tea.KeyRunes || msg.Type == tea.KeySpace
	if text && (a.strayed || a.IndexOfKey(msg) < 0) {
		a.stray()
		return nil, false
	}
	return a.Picker.Press(msg)
}

func (a *answerMenu) stray() {
	if !a.strayed {
		a.Notes = append(a.Notes, a.warning)
	}
	a.strayed, a.Cursor = true, -1
}

func (m *model) interrupt(s *session) tea.Cmd {
	return call(m.requests, s.host, "Interrupting "+s.Name, api.Interrupt, s.ref(), nil)
}

func (m *model) unqueue(s *session) tea.Cmd {
	return call(m.requests, s.host, "Taking the prompts back", api.Unqueue, s.ref(), nil)
}
