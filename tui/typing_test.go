package tui

import (
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
)

func TestADraftSurvivesEscape(t *testing.T) {
	for name, open := range map[string][]string{"prompt": {"P"}, "decision": {"!"}, "why": {"M", "w"}, "form": {"M", "n", "tab"}} {
		t.Run(name, func(t *testing.T) {
			r := billing(t).hit(open...).hit("half a thought").sees("keep draft").hit("esc").lacks("half a thought")
			r.hit(open...).hit("!").sees("half a thought!").hit("enter")
			r.hit(open...).lacks("half a thought")
		})
	}
	billing(t).hit("P", "for design", "esc", "j", "P").lacks("for design")
}

func TestUpRecallsEarlierPromptsAndLosesNoDraft(t *testing.T) {
	r := billing(t)
	for _, prompt := range []string{"first one", "second one"} {
		r.hit("P", prompt, "enter").guard.lower()
	}
	r.hit("P", "unsent")
	r.hit("up").sees("second one", "recalled").hit("up", "up").sees("first one").hit("down", "down").sees("unsent")
	r.hit("up", "esc", "P").sees("unsent").lacks("second one")
	r.hit("up", "!").sees("second one!").hit("up").sees("unsent")
}

func TestADraftKeepsItsTabsAndItsSize(t *testing.T) {
	for _, pasted := range []string{"a\tb\n\tc", strings.Repeat("line\n", 20000)} {
		r := billing(t).hit("P", "see", "ctrl+j").deliver(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(pasted), Paste: true}).hit("esc", "P", "!")
		if got := r.dialogs.Top().(replyEditor).Value(); got != "see\n"+pasted+"!" {
			t.Errorf("the draft came back as %.40q", got)
		}
	}
}

func TestAnAnswerThatMayBeAPasswordIsNotKept(t *testing.T) {
	r := billing(t).hit("p", "hunter2", "esc", "p").lacks("hunter2").hit("hunter2", "enter")
	if r.typing.store.Unsaved() {
		t.Errorf("it was kept: %q", r.typing.store.History())
	}
}

func TestAllOfALongDialogCanBeRead(t *testing.T) {
	var command []string
	for i := range 40 {
		command = append(command, fmt.Sprintf("rm -rf ./build/output/of/a/step/that/has/a/long/name && echo step-%02d", i))
	}
	dialog := api.Dialog{Text: strings.Join(command, "\n"), Options: []api.Option{
		{Number: 1, Label: "Yes"}, {Number: 2, Label: "Yes, and never ask again for", Detail: "any command at all, in every folder"},
	}}
	for _, size := range [][2]int{{80, 24}, {30, 24}, {30, 12}} {
		r := billing(t).resize(size[0], size[1])
		r.dialogs.Push(r.flows.newAnswerMenu(r.outline.selectedSession(), dialog, ""))
		r.hit("down", "down").sees("more pgdown", "folder")
		pages := []string{r.text()}
		for strings.Contains(r.text(), "pgdown") {
			pages = append(pages, r.hit("pgdown").text())
		}
		seen := strings.Join(pages, "\n")
		for i := range command {
			if !strings.Contains(seen, fmt.Sprintf("step-%02d", i)) {
				t.Fatalf("at %v, line %d was never shown", size, i)
			}
		}
	}
}

func TestTheReplyBoxQuotesTheEnd(t *testing.T) {
	r := billing(t).resize(30, 24)
	r.fleet.Sessions["fix readme"].Detail = "At first " + strings.Repeat("much was done. ", 60) + "Merge?"
	r.publish().flows.prompt(r.hosts.board.byID["fix readme"])
	r.hit("x").sees("Merge?", "more pgup").lacks("At first").hit("pgup", "pgup", "pgup", "pgup", "pgup").sees("At first")
}
