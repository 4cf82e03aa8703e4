package tui

import (
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
	"director/tui/internal/ui"
)

const (
	takeBackKey = "x"
	// maxPromptExcerpt is how many characters of a queued prompt its list shows.
	maxPromptExcerpt = 100
)

// promptsMenu lists a session's queued prompts. It stays open under the editor of one.
type promptsMenu struct {
	*ui.Picker
	addressee
	f *flows
	// session is as it was when the prompts were last asked for.
	session *session
	prompts []api.QueuedPrompt
	// asked counts the requests for the list, so that only the answer to the latest is shown.
	asked int
}

func (f *flows) openPrompts(s *session) tea.Cmd {
	p := &promptsMenu{Picker: f.NewMenu("Queued for " + s.Name), addressee: addressee(s.ID), f: f, session: s}
	p.show(nil)
	f.open(p)
	return p.load()
}

// sync follows the queue, which gets shorter as the prompts go in.
func (p *promptsMenu) sync() tea.Cmd {
	now := p.f.hosts.board.byID[p.session.ID]
	if now == nil || now.Queued == p.session.Queued && now.QueueReason == p.session.QueueReason {
		return nil
	}
	p.session = now
	return p.load()
}

func (p *promptsMenu) load() tea.Cmd {
	p.asked++
	asked := p.asked
	return askQuietly(p.f.requests, p.session.host, api.ListPrompts, p.session.ref(), func(prompts []api.QueuedPrompt, err error) {
		if asked != p.asked {
			return
		}
		if p.show(prompts); err != nil {
			p.Notes = append(p.Notes, p.f.Warning.Span(asSentence(err.Error())))
		} else if len(prompts) == 0 {
			p.Notes, p.Choices = []ui.Span{p.f.Muted.Span("Nothing is queued any more.")}, nil
		}
	})
}

// show keeps the cursor on its prompt. If that has gone, nothing is selected, so that a key meant for it takes no other.
func (p *promptsMenu) show(prompts []api.QueuedPrompt) {
	f := p.f
	if was, ok := p.selected(); ok {
		p.Cursor = slices.IndexFunc(prompts, func(now api.QueuedPrompt) bool { return now.ID == was.ID })
	} else if len(p.prompts) > 0 {
		p.Cursor = -1
	}
	p.prompts, p.Choices, p.Notes = prompts, nil, nil
	say(p.Picker, p.session.QueueReason != "", f.Muted, "They wait, as %s.", text.Line(p.session.QueueReason))
	for _, prompt := range prompts {
		choice := ui.Choice{Mark: f.Faint.Span("•"), Label: text.Clip(text.Line(prompt.Text), maxPromptExcerpt), Pick: func() tea.Cmd { return p.edit(prompt) }}
		if from := f.hosts.board.byID[prompt.From]; from != nil {
			choice.Detail = "from " + from.Name
		}
		p.Add(choice)
	}
	if len(prompts) != 1 {
		p.Add(ui.Choice{Key: "a", Label: "Take them all back", Pick: p.takeAllBack})
	}
}

func (p *promptsMenu) selected() (prompt api.QueuedPrompt, ok bool) {
	if p.Cursor < 0 || p.Cursor >= len(p.prompts) {
		return prompt, false
	}
	return p.prompts[p.Cursor], true
}

func (p *promptsMenu) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	if prompt, ok := p.selected(); ok && !msg.Paste && ui.KeyName(msg) == takeBackKey {
		return p.takeBack(prompt.ID), false
	}
	// Until the list has come, the cursor is on the choice that takes all back.
	if len(p.prompts) == 0 && p.f.Keys.Is(msg, ui.Confirm) {
		return nil, false
	}
	cmd, _ := p.Picker.Press(msg)
	return cmd, false
}

func (p *promptsMenu) Hints() []ui.Hint {
	var hints []ui.Hint
	if _, ok := p.selected(); ok {
		hints = []ui.Hint{p.f.Keys.Hint(ui.Confirm, "edit"), ui.FixedHint(takeBackKey, "take back")}
	}
	return append(hints, p.f.Keys.Hint(ui.Cancel, "close"))
}

func (p *promptsMenu) edit(prompt api.QueuedPrompt) tea.Cmd {
	f, s := p.f, p.session
	e := f.NewTextEditor("Queued prompt for "+s.Name, prompt.Text, func(words string) tea.Cmd {
		if strings.TrimSpace(words) == "" {
			return p.takeBack(prompt.ID)
		}
		change := api.PromptChange{Session: string(s.ID), Prompt: prompt.ID, Text: words}
		return call(f.requests, s.host, "Changing the prompt", api.EditPrompt, change, func([]api.QueuedPrompt) tea.Cmd { return p.load() })
	})
	e.Topic = fmt.Sprintf("queued %s %s", s.ID, prompt.ID)
	return f.open(replyEditor{e, p.addressee})
}

func (p *promptsMenu) takeBack(id fleet.PromptID) tea.Cmd {
	return call(p.f.requests, p.session.host, "Taking the prompt back", api.TakePromptBack, api.PromptRef{Session: string(p.session.ID), Prompt: id}, p.showTaken)
}

func (p *promptsMenu) takeAllBack() tea.Cmd {
	return call(p.f.requests, p.session.host, "Taking the prompts back", api.Unqueue, p.session.ref(), p.showTaken)
}

// showTaken puts the texts in the history, and recalls the last in a reply box. So closing that leaves no draft.
func (p *promptsMenu) showTaken(taken api.TakenBack) tea.Cmd {
	f := p.f
	for _, words := range taken.Cancelled {
		f.Memory.Remember(words)
	}
	if len(taken.Cancelled) == 0 {
		f.status.inform("Nothing was left to take back.")
		return nil
	}
	f.status.inform(fmt.Sprintf("Took %s back, which %s recalls.", ui.Plural(len(taken.Cancelled), "prompt"), f.Keys.Label(ui.PreviousChoice)))
	if f.dialogs.Top() != p {
		return nil
	}
	if taken.Queued == 0 {
		f.dialogs.Close(p)
	}
	// The answer may be ahead of the snapshot.
	now := *p.session
	now.QueueStuck, now.QueueReason = taken.QueueStuck, taken.QueueReason
	e, cmd := f.openPrompt(&now)
	e.Recall()
	return cmd
}
