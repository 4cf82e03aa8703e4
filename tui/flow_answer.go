package tui

import (
	"context"
	"errors"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/tui/internal/ui"
)

// answer opens an editor at once, so that no key meant for it reaches the rail. A menu replaces
// the editor if the agent's dialog turns out to have options.
func (f *flows) answer(s *session) tea.Cmd {
	var asked api.Dialog
	e := f.answerEditor(s, s.Detail, func(text string) tea.Cmd {
		if asked.ID != "" {
			return f.sendAnswer(s, asked, text)
		}
		return f.requests.start("Answering "+s.Name, func(ctx context.Context) error { return answerUnread(ctx, s, text) }, nil)
	})
	f.open(e)
	return ask(f.requests, s.host, api.ShowDialog, s.ref(), func(dialog api.Dialog) tea.Cmd {
		if f.dialogs.Top() != e {
			return nil
		}
		if len(dialog.Options) == 0 {
			asked, e.Note = dialog, f.Text.Span(dialog.Question)
			return nil
		}
		f.dialogs.Close(e)
		return f.open(f.newAnswerMenu(s, dialog, e.Value()))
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
	e := f.NewLineEditor("Answer "+s.Name, "", send)
	e.Note, e.Verb = f.Text.Span(question), "answer"
	return replyEditor{e}
}

func (f *flows) sendAnswer(s *session, dialog api.Dialog, choice string) tea.Cmd {
	return call(f.requests, s.host, "Answering "+s.Name, api.Answer, api.AnswerRequest{Session: string(s.ID), Choice: choice, Dialog: dialog.ID}, nil)
}

// answerMenu shows the options of an agent's dialog. A person may mistake it for a prompt and keep
// typing, which must approve nothing. So no option starts out selected, and once they have typed
// text, only the arrows choose.
type answerMenu struct {
	*ui.Picker
	// warning is shown once the person has typed text.
	warning   ui.Span
	typedText bool
}

func (f *flows) newAnswerMenu(s *session, dialog api.Dialog, typed string) *answerMenu {
	p := f.NewMenu("Answer " + s.Name)
	p.Cursor, p.Notes = -1, []ui.Span{f.Text.Bold().Span(dialog.Question)}
	if !strings.Contains(dialog.Question, s.Detail) {
		p.Notes = append(p.Notes, f.Text.Span(s.Detail))
	}
	for _, o := range dialog.Options {
		number := strconv.Itoa(o.Number)
		p.Add(ui.Choice{Key: number, Label: o.Label, Remark: f.Faint.Span(o.Detail), Pick: func() tea.Cmd { return f.sendAnswer(s, dialog, number) }})
	}
	if dialog.FreeText {
		p.Add(ui.Choice{Key: "w", Label: "Write an answer", Pick: func() tea.Cmd {
			return f.open(f.answerEditor(s, dialog.Question, func(text string) tea.Cmd { return f.sendAnswer(s, dialog, text) }))
		}})
	}
	warning := "This is a dialog, and takes no text. Choose with " + f.Keys.Label(ui.NextChoice) + " and " + f.Keys.Label(ui.Confirm) + "."
	menu := &answerMenu{Picker: p, warning: f.Warning.Span(warning)}
	if typed != "" {
		menu.rejectText()
	}
	return menu
}

func (a *answerMenu) keepsPreviewVisible() {}

func (a *answerMenu) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	isText := msg.Type == tea.KeyRunes || msg.Type == tea.KeySpace
	if isText && (a.typedText || a.IndexOfKey(msg) < 0) {
		a.rejectText()
		return nil, false
	}
	return a.Picker.Press(msg)
}

func (a *answerMenu) rejectText() {
	if !a.typedText {
		a.Notes = append(a.Notes, a.warning)
	}
	a.typedText, a.Cursor = true, -1
}
