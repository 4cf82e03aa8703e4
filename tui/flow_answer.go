package tui

import (
	"context"
	"errors"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
)

// answer opens an editor at once, so that no key meant for it reaches the rail. A menu replaces
// the editor if the agent's dialog turns out to have options.
func (f *flows) answer(s *session) tea.Cmd {
	var asked api.Dialog
	e := f.answerEditor(s, s.Detail, func(text string) tea.Cmd {
		if asked.ID != "" {
			return f.sendAnswer(s, api.AnswerRequest{Dialog: asked.ID, Choice: text})
		}
		return f.requests.start("Answering "+s.Name, func(ctx context.Context) error { return answerUnread(ctx, s, text) }, nil)
	})
	f.open(e)
	return ask(f.requests, s.host, api.ShowDialog, s.ref(), func(dialog api.Dialog) tea.Cmd {
		if len(dialog.Options) == 0 {
			asked, e.Note, e.Topic = dialog, f.Text.Span(dialogText(s, dialog)), answerTopic(s, dialog)
		} else {
			f.dialogs.Replace(e, f.newAnswerMenu(s, dialog, e.Value()))
		}
		return nil
	})
}

// answerUnread sends text that was typed before the agent's dialog was fetched. It must never pick an option.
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

func (f *flows) answerEditor(s *session, question string, send func(string) tea.Cmd) replyEditor {
	e := f.NewReplyEditor("Answer "+nameInTeam(s), "", func(words string) tea.Cmd { return send(strings.ReplaceAll(words, "\n", " ")) })
	e.Note, e.Verb, e.Topic = f.Text.Span(question), "answer", ""
	return replyEditor{e, addressee(s.ID)}
}

// answerTopic keeps only the answer to a question. Any other may be a password.
func answerTopic(s *session, dialog api.Dialog) string {
	if dialog.Kind != fleet.Question {
		return ""
	}
	return "answer " + string(s.ID) + " " + dialog.ID
}

func (f *flows) sendAnswer(s *session, answer api.AnswerRequest) tea.Cmd {
	answer.Session = string(s.ID)
	return call(f.requests, s.host, "Answering "+s.Name, api.Answer, answer, nil)
}

// writeAnswer asks for an answer in the person's own words.
func (f *flows) writeAnswer(s *session, dialog api.Dialog) tea.Cmd {
	e := f.answerEditor(s, dialogText(s, dialog), func(text string) tea.Cmd {
		if strings.TrimSpace(text) == "" {
			return nil
		}
		return f.sendAnswer(s, api.AnswerRequest{Dialog: dialog.ID, Choice: text, OwnWords: true})
	})
	e.Topic = answerTopic(s, dialog)
	return f.open(e)
}
