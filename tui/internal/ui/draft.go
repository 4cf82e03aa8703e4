package ui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// EditText opens the text of a field in the person's own editor.
const EditText ActionName = "edit_text"

// Memory keeps typed text for longer than its dialog is open.
type Memory interface {
	Draft(topic string) string
	SetDraft(topic, text string)
	// History has the newest first.
	History() []string
	Remember(text string)
}

// recall is a walk through the history.
type recall struct {
	// texts begins with what the input had before, and at is the one that it shows.
	texts []string
	at    int
}

// keepAs makes the text the draft on a topic, and brings back any that there is. An input
// without a topic, such as one for a password, leaves nothing behind.
func (in *TextInput) keepAs(topic string) {
	if in.topic != "" || topic == "" {
		return
	}
	in.topic = topic
	if in.Value() != in.initial {
		in.saveDraft()
	} else if draft := in.memory.Draft(topic); draft != "" {
		in.setValue(draft)
		in.restored = true
	}
}

func (in *TextInput) saveDraft() {
	text := in.Value()
	if text == in.initial {
		text = ""
	}
	if in.topic != "" {
		in.memory.SetDraft(in.topic, text)
	}
}

// noteSent moves the text from the draft to the history.
func (in *TextInput) noteSent() {
	in.endRecall()
	if in.topic != "" {
		in.memory.SetDraft(in.topic, "")
		in.memory.Remember(in.Value())
	}
}

// recallOlder reports whether there was an older text to show.
func (in *TextInput) recallOlder() bool {
	if in.topic == "" {
		return false
	}
	if in.recall.at == 0 {
		in.recall.texts = append([]string{in.Value()}, in.memory.History()...)
	}
	if in.recall.at+1 == len(in.recall.texts) {
		return false
	}
	in.showRecalled(in.recall.at + 1)
	return true
}

func (in *TextInput) showRecalled(at int) {
	in.recall.at = at
	in.setValue(in.recall.texts[at])
}

// endRecall makes a recalled text the input's own. What that replaces can then be recalled in its turn.
func (in *TextInput) endRecall() {
	if in.recall.at > 0 {
		in.memory.Remember(in.recall.texts[0])
	}
	in.recall = recall{}
}

// pressKept is Press with the history, the person's editor and the draft.
func (in *TextInput) pressKept(msg tea.KeyMsg) tea.Cmd {
	switch recalling := in.recall.at > 0; {
	case in.keys.Is(msg, PreviousChoice) && (recalling || in.atTop()):
		in.recallOlder()
		return nil
	case in.keys.Is(msg, NextChoice) && recalling:
		in.showRecalled(in.recall.at - 1)
		return nil
	}
	in.endRecall()
	in.restored = false
	defer in.saveDraft()
	if in.keys.Is(msg, EditText) && in.topic != "" {
		return in.edit(in.Value(), func(edited string) {
			in.setValue(edited)
			in.saveDraft()
		})
	}
	in.Press(msg)
	return nil
}

// origin says where a text came from that was not typed just now.
func (in *TextInput) origin() string {
	switch {
	case in.recall.at > 0:
		return "recalled"
	case in.restored:
		return "draft"
	}
	return ""
}

func (in *TextInput) hints() []Hint {
	hints := []Hint{in.keys.Hint(NewLine, "new line")}
	if in.topic == "" {
		return hints
	}
	if len(in.memory.History()) > 0 {
		hints = append(hints, in.keys.Hint(PreviousChoice, "earlier"))
	}
	return append(hints, in.keys.Hint(EditText, "editor"))
}

// cancelHint does not say "cancel" where the text is kept.
func (in *TextInput) cancelHint() Hint {
	if in.topic != "" && in.memory.Draft(in.topic) != "" {
		return in.keys.Hint(Cancel, "keep draft")
	}
	return in.keys.Hint(Cancel, "cancel")
}

// maxShownText is the number of bytes above which a text area is too slow to type in.
const maxShownText = 8000

// setValue puts a token in place of what the text area would alter or be slow with, as for a paste.
func (in *TextInput) setValue(text string) {
	text, in.pastes = lineEnds.Replace(text), nil
	from, to := 0, 0
	if first := strings.IndexByte(text, '\t'); first >= 0 {
		last := strings.LastIndexByte(text, '\t')
		from, to = strings.LastIndexByte(text[:first], '\n')+1, last+strings.IndexByte(text[last:]+"\n", '\n')
	}
	if len(text)-(to-from) > maxShownText {
		from, to = 0, len(text)
	}
	if from < to {
		text = text[:from] + in.pastes.tokenFor(text[from:to]) + text[to:]
	}
	in.model.SetValue(text)
}
