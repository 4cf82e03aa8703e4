package tui

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/tty"
	"director/tui/internal/ui"
)

// timed runs a test on a dashboard whose clock moves, and whose timers fire in pause.
func timed(t *testing.T, test func(r *timedRig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &timedRig{billing(t, func(o *Options, env *environment) { o.Client, env.now = api.Through(&silentDaemon{}), time.Now }), make(chan tea.Msg, 100)}
		r.runner.send = func(msg tea.Msg) { r.inbox <- msg }
		defer r.runner.stop()
		test(r)
	})
}

type timedRig struct {
	*rig
	inbox chan tea.Msg
}

func (r *timedRig) pause(length time.Duration) *timedRig {
	for end := time.After(length); ; {
		select {
		case msg := <-r.inbox:
			r.runner.start(r.update(msg))
		case <-end:
			r.draw()
			return r
		}
	}
}

// types presses a key for each character, at a person's pace.
func (r *timedRig) types(text string) *timedRig {
	for _, character := range text {
		name, named := map[rune]string{' ': "space", '\r': "enter", '\x1b': "esc"}[character]
		if !named {
			name = string(character)
		}
		r.runner.start(r.update(keyMsg(name)))
		r.pause(200 * time.Millisecond)
	}
	return r
}

func (r *rig) didNothing() {
	r.t.Helper()
	if len(r.requests.pending) > 0 || r.dialogs.Top() != nil || r.stage.opening {
		r.t.Fatalf("the text acted on the rail:\n%s", r.text())
	}
}

const sentence = "Run the next one, zap it\r"

func TestTextForAFieldThatDidNotOpenIsDropped(t *testing.T) {
	for _, key := range []string{"p", "\r", "N"} {
		timed(t, func(r *timedRig) {
			r.fleet.End("design", fleet.Ending{}, noon)
			r.publish()
			r.types(key+sentence).sees("design has ended", "is ignored").on("design").didNothing()
			r.pause(time.Second).types("j").pause(time.Second).on("invoice api")
			r.types("kj").on("invoice api").lacks("is ignored")
		})
	}
}

func TestTheGuardEndsWithEscapeOrWithTime(t *testing.T) {
	timed(t, func(r *timedRig) {
		r.types("gpxx\x1bj").on("design")
		r.types("gpxx").pause(guardTime).types("j").on("design")
	})
}

func TestTextForASessionThatWentAwayIsDropped(t *testing.T) {
	for want, change := range map[string]func(*api.Snapshot){
		"design has ended":     func(s *api.Snapshot) { s.Sessions = s.Sessions[1:] },
		"design was restarted": func(s *api.Snapshot) { s.Sessions[0].PID++ },
	} {
		timed(t, func(r *timedRig) {
			r.stage.showing = "design"
			snapshot := r.deliver(tea.BlurMsg{}).snapshot()
			change(&snapshot)
			r.deliver(snapshotMsg{snapshot})
			r.types(sentence).sees(want, "is ignored").didNothing()
		})
	}
}

func TestTextForASessionThatIsSlowToOpenIsDropped(t *testing.T) {
	timed(t, func(r *timedRig) {
		r.types("\r" + sentence).sees("not open yet").on("design").stage.opening = false
		r.didNothing()
	})
}

func TestTheSecondLineOfAnUnmarkedPasteIsDropped(t *testing.T) {
	r := billing(t).hit("j", "p", "first", "enter", "next", "enter").sees("Only the first line was sent")
	if len(r.requests.pending) != 1 || r.dialogs.Top() != nil {
		t.Errorf("it acted on the rail:\n%s", r.text())
	}
}

func TestANumberAnswersOnlyIfItStandsAlone(t *testing.T) {
	asked := api.Dialog{Question: "Proceed?", Options: []api.Option{{Number: 1, Label: "Yes"}, {Number: 2, Label: "Always"}}}
	for text, answers := range map[string]int{"2": 1, "2\r": 1, "2 things\r": 0, "21\r": 0, "1. Fix\r": 0, "2\x1b": 0, "do 1\r": 0} {
		timed(t, func(r *timedRig) {
			r.dialogs.Push(r.flows.newAnswerMenu(r.outline.selectedSession(), asked, ""))
			if got := len(r.types(text).pause(2 * typingPause).requests.pending); got != answers {
				t.Errorf("%q sent %d answers", text, got)
			}
		})
	}
}

func TestANumberTypedBeforeTheOptionsCameOnlySelects(t *testing.T) {
	asked := api.Dialog{Question: "Proceed?", Options: []api.Option{{Number: 1, Label: "Yes"}, {Number: 2, Label: "Always"}}}
	for text, answers := range map[[2]string]int{{"2", "\r"}: 1, {"2", ""}: 0, {"2", " things\r"}: 0, {"2", "1\r"}: 0, {"21", "\r"}: 0, {"3", "\r"}: 0, {"do ", "1\r"}: 0} {
		timed(t, func(r *timedRig) {
			r.dialogs.Push(r.flows.newAnswerMenu(r.outline.selectedSession(), asked, text[0]))
			if got := len(r.types(text[1]).pause(2 * typingPause).requests.pending); got != answers {
				t.Errorf("%q sent %d answers", text, got)
			}
		})
	}
	r := billing(t)
	r.dialogs.Push(r.flows.newAnswerMenu(r.outline.selectedSession(), asked, "2"))
	r.publish().sees("▌2 Always").lacks("takes no text")
}

func TestTextAfterANumberHasAnsweredIsDropped(t *testing.T) {
	timed(t, func(r *timedRig) {
		r.dialogs.Push(r.flows.newAnswerMenu(r.outline.selectedSession(), api.Dialog{Options: []api.Option{{Number: 1, Label: "Yes"}}}, ""))
		r.types("1").pause(time.Second).types(" more").sees("Option 1 was chosen", "is ignored").lacks("Mission of")
	})
}

func TestTheOptionForOnesOwnWordsOpensAField(t *testing.T) {
	r := billing(t)
	asked := api.Dialog{Question: "Colour?", Options: []api.Option{{Number: 1, Label: "Red"}, {Number: 2, Label: "Type something", FreeText: true}}}
	r.dialogs.Push(r.flows.newAnswerMenu(r.outline.selectedSession(), asked, ""))
	if got := r.hit("2teal").dialogs.Top().(replyEditor).Value(); got != "teal" || len(r.requests.pending) > 0 {
		t.Errorf("the field holds %q", got)
	}
}

func TestALateDialogWaitsUnderAField(t *testing.T) {
	r := billing(t).hit("j", "p", "a qu")
	r.flows.showEvents("Inbox", nil)
	r.hit("estion").sees("a question").hit("esc").sees("Inbox")
}

func TestTheFocusStaysInItsFieldWhenTheFormGrows(t *testing.T) {
	r := billing(t)
	name, prompt := r.NewLineInput("", ""), r.NewLineInput("", "")
	fields := []ui.Field{{Label: "Prompt", Control: prompt}}
	r.dialogs.Push(r.NewForm("Form", "go", func() []ui.Field { return fields }, nil))
	r.hit("one")
	fields = append([]ui.Field{{Label: "Name", Control: name}}, fields...)
	r.hit("two").sees("Prompt onetwo")
}

func TestWordKeysAtTheStartOfAField(t *testing.T) {
	back := tea.KeyMsg{Type: tea.KeyLeft, Alt: true}
	for before, want := range map[string]string{"": "!", "  ": "!  ", "\n a": "!\n a", "a b c": "a !b c"} {
		r := billing(t).hit("j", "p").deliver(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(before), Paste: true})
		if got := r.deliver(back).deliver(back).hit("!").dialogs.Top().(replyEditor).Value(); got != want {
			t.Errorf("%q became %q", before, got)
		}
	}
}

func TestABurstOfTextBecomesOnePaste(t *testing.T) {
	text := strings.Repeat("x", 100_000)
	if got := billing(t).deliver(tty.BurstMsg("p" + text)).sees("[paste 1: 1 line]").dialogs.Top().(replyEditor).Value(); got != text {
		t.Errorf("got %d bytes", len(got))
	}
}
