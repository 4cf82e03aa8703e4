package tui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/tui/internal/ui"
)

// answerMenu shows the options of an agent's dialog. A person may mistake it for a prompt and keep
// typing, which must approve nothing. So no option starts out selected, a number answers only if a
// pause or the confirm key follows it, and once they have typed text, only the arrows choose.
type answerMenu struct {
	*ui.Picker
	addressee
	flows   *flows
	options []api.Option

	// number is the key that has just selected an option, or nil.
	number    *tea.KeyMsg
	typedText bool
}

func (f *flows) newAnswerMenu(s *session, dialog api.Dialog, typed string) *answerMenu {
	p := f.NewMenu("Answer " + nameInTeam(s))
	p.Cursor, p.Notes = -1, []ui.Span{f.Text.Span(dialogText(s, dialog))}
	write := func() tea.Cmd { return f.writeAnswer(s, dialog) }
	for _, o := range dialog.Options {
		number := strconv.Itoa(o.Number)
		pick := func() tea.Cmd { return f.sendAnswer(s, api.AnswerRequest{Dialog: dialog.ID, Choice: number}) }
		if o.FreeText {
			pick = write
		}
		p.Add(ui.Choice{Key: number, Label: o.Label, Detail: o.Detail, Pick: pick})
	}
	if dialog.FreeText {
		p.Add(ui.Choice{Key: "w", Label: "Write an answer", Pick: write})
	}
	menu := &answerMenu{Picker: p, addressee: addressee(s.ID), flows: f, options: dialog.Options}
	// A number that was typed before the options were shown only selects, and no pause confirms it.
	early := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(typed)}
	if i := p.IndexOfKey(early); i >= 0 && i < len(dialog.Options) {
		p.Cursor, menu.number = i, &early
	} else if typed != "" {
		menu.rejectText()
	}
	return menu
}

// dialogText is all that the agent shows. It adds what the agent has reported, if the screen does not have that.
func dialogText(s *session, dialog api.Dialog) string {
	letters := func(words string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, words)
	}
	shown := cmp.Or(dialog.Text, dialog.Question) // An older host sends no text.
	_, reported, named := strings.Cut(s.Detail, ": ")
	if !named {
		reported = s.Detail
	}
	if strings.Contains(letters(dialog.Question+shown), letters(reported)) {
		return shown
	}
	return shown + "\n\n" + s.Detail
}

func (a *answerMenu) TakesText() bool { return true }

func (a *answerMenu) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	keys, i, numbered := a.flows.Keys, a.IndexOfKey(msg), a.number != nil
	a.number = nil
	switch {
	case keys.Is(msg, ui.Confirm, ui.NextChoice, ui.PreviousChoice):
	case msg.Type == tea.KeyBackspace:
		a.Cursor = -1
	case a.typedText, numbered, isText(msg) && i < 0:
		a.rejectText()
		return nil, false
	case i >= 0 && i < len(a.options) && !a.options[i].FreeText:
		return a.pickAfterPause(&msg, i), false
	}
	return a.Picker.Press(msg)
}

func (a *answerMenu) pickAfterPause(number *tea.KeyMsg, i int) tea.Cmd {
	a.Cursor, a.number = i, number
	return a.flows.requests.runner.after(typingPause, func() tea.Cmd {
		if a.number != number || a.Cursor != i || a.flows.dialogs.Top() != a {
			return nil
		}
		a.flows.dialogs.Close(a)
		// The pause may have been one for thought.
		a.flows.guard.raise("Option "+a.Choices[i].Key+" was chosen.", 2*typingPause)
		return a.Choices[i].Pick()
	})
}

func (a *answerMenu) rejectText() {
	if f := a.flows; !a.typedText {
		a.Notes = slices.Insert(a.Notes, 0, f.Warning.Span("This is a dialog, and takes no text. Choose with "+f.Keys.Label(ui.NextChoice)+" and "+f.Keys.Label(ui.Confirm)+"."))
	}
	a.typedText, a.Cursor = true, -1
}
