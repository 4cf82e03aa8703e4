package tui

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/ui"
)

func TestTheRolePickerSaysWhatNoneWouldBe(t *testing.T) {
	billing(t).hit("r").sees("▌a Architect declared", "n None → Manager")
}

func TestTheSupervisorPickerOffersNoRing(t *testing.T) {
	r := billing(t).hit("j", "s")
	r.fleet.End("scratch", fleet.Ending{}, noon)
	var names []string
	for _, c := range r.hit("esc").publish().hit("s").dialogs.Top().(*ui.Picker).Choices {
		names = append(names, c.Label)
	}
	if got, want := joinNames(names[:5])+" "+names[5], "design, fix readme, schema, triage and retry logic None"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheMissionPickerFiltersOrNamesANewOne(t *testing.T) {
	r := billing(t).hit("m").sees("▌Billing rewrite", "Detach")
	r.hit("fla").sees("▌Flaky tests", "+ fla new mission").hit("ky", "space", "tests").lacks("new mission")
}

func TestFalloutSaysWhoTurnsRedAndWhen(t *testing.T) {
	got := falloutWarning([]api.Session{{Name: "a", State: fleet.Waiting}, {Name: "b", State: fleet.Working}, {Name: "c", State: fleet.Blocked}})
	if want := "a and c will turn red. b will turn red on needing input."; got != want {
		t.Errorf("got %q", got)
	}
}

func (r *rig) finish(cmd tea.Cmd) *rig { return r.deliver(cmd()) }

func TestARefusedDraftComesBackWithTheReason(t *testing.T) {
	r := billing(t)
	r.dialogs.Push(r.NewLineEditor("Name it", "", func(string) tea.Cmd {
		return r.requests.start("Naming", func(context.Context) error { return errors.New("that name is too long") }, nil)
	}))
	work := r.hit("typed").route(tea.KeyMsg{Type: tea.KeyEnter})().(tea.BatchMsg)
	timer, job := work[0], work[1]
	r.finish(timer).lacks("Name it").sees("Naming…")
	r.finish(job).sees("Name it", "typed", "that name is too long").lacks("Naming…")
	r.publish().sees("that name is too long").hit("!").sees("typed!").lacks("too long")
}

func TestTypingAtAnAgentsDialogApprovesNothing(t *testing.T) {
	r := billing(t).hit("jjj")
	open := func() *rig {
		asked := api.Dialog{ID: "1", Question: "Proceed?", Options: []api.Option{{Number: 1, Label: "Yes"}, {Number: 2, Label: "No"}}}
		r.dialogs.Push(r.flows.newAnswerMenu(r.outline.selectedSession(), asked, ""))
		return r
	}
	open().hit("enter", "just", "space", "do", "space", "step", "space", "1", "enter").sees("Proceed?", "make migrate", "1 Yes", "This is a dialog")
	if len(r.requests.pending) > 0 {
		t.Fatal("an answer was sent")
	}
	r.hit("down", "down", "enter").lacks("Proceed?")
	open().hit("1", "enter").lacks("Proceed?")
	if len(r.requests.pending) != 2 {
		t.Error("the arrows and a number should each answer")
	}
}

func TestAnOptionIsNeverCutShort(t *testing.T) {
	r := billing(t).hit("jjj").showScreen("what it wants to run")
	r.dialogs.Push(r.flows.newAnswerMenu(r.outline.selectedSession(), api.Dialog{Question: "Proceed?", Options: []api.Option{
		{Number: 1, Label: "Yes, and never ask again about any command in this folder"}, {Number: 2, Label: "No"},
	}}, ""))
	r.resize(110, 26).sees("what it wants to run", "folder")
	r.resize(24, 14).sees("Proceed?", "make migrate", "folder", "2 No").mouse("folder", tea.MouseButtonLeft)
	r.lacks("Proceed?")
	if len(r.requests.pending) != 1 {
		t.Error("a click on the option did not answer")
	}
}

func TestALargePasteIsKeptWhole(t *testing.T) {
	pasted := strings.Repeat("\tone of many lines\r", 12000)
	r := billing(t).hit("j", "p", "Read:").deliver(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(pasted), Paste: true}).hit("!")
	if got := r.sees("Read:[paste 1: 12000 lines]!").dialogs.Top().(replyEditor).Value(); got != "Read:"+strings.ReplaceAll(pasted, "\r", "\n")+"!" {
		t.Errorf("got %d bytes of %d", len(got), len(pasted))
	}
}

func TestKeysMeantForASessionThatIsOpeningAreNoCommands(t *testing.T) {
	billing(t).hit("enter", "fix").lacks("Stop design?", "It has a question")
}

func TestTheFormStartsFromTheSupervisor(t *testing.T) {
	r := billing(t).hit("N").sees("New session under design", "Folder ~/src/billing/", "Mission Billing rewrite from design")
	r.hit("one", "ctrl+j", "two").sees("Prompt one")
	_, first := r.find("Prompt")
	if _, second := r.find("two"); second != first+1 {
		t.Fatalf("the prompt should have two lines:\n%s", r.text())
	}
	r.hit("shift+tab", "space", "tab", "tab", "tri", "enter").sees("Supervisor ‹ triage ›", "Mission Flaky tests from triage")
}

func TestFolderCompletion(t *testing.T) {
	home := t.TempDir()
	for _, dir := range []string{"project-api/docs", "project-web", ".private"} {
		if err := os.MkdirAll(filepath.Join(home, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	r := billing(t, func(_ *Options, env *environment) { env.vars = append(env.vars, "HOME="+home) })
	r.hit("n", "tab", "tab").sees("/home/me/src/billing").hit("down").sees("Folder /home/me/src/billing")

	r.hit("ctrl+u", "~").finish(r.route(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("/")})).sees("~/project-api", "~/project-web").lacks(".private")
	r.hit("p", "tab").sees("Folder ~/project- ").hit("a").finish(r.route(tea.KeyMsg{Type: tea.KeyTab})).sees("Folder ~/project-api/ ", "~/project-api/docs")
	r.hit("tab").sees("▌Agent")
}

func TestNobodyApprovesACommitThatTheyWereNotShown(t *testing.T) {
	r := billing(t)
	inReview := func(commit fleet.Commit) snapshotMsg {
		msg := snapshotMsg{r.snapshot()}
		msg.snapshot.Runs = []api.Run{{ID: "run", Name: "fix", State: fleet.Reviewing, Commit: commit, Outlook: string(commit) + " is in review"}}
		return msg
	}
	r.deliver(inReview("first")).hit("w", "down", "enter").sees("first is in review").deliver(inReview("second")).hit("a")
	r.sees("second is in review", "Nothing was done")
	if len(r.requests.pending) > 0 {
		t.Error("it was approved")
	}
}

func TestDeletingAWordFromTheLastCharacter(t *testing.T) {
	altD := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("d"), Alt: true}
	r := billing(t).hit("e", "left").deliver(altD)
	if got := r.dialogs.Top().(*ui.Editor).Value(); got != "desig" {
		t.Errorf("got %q", got)
	}
}
