package tui

import (
	"errors"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
)

func railAlone(options *Options, _ *environment) { options.View = Rail }

func TestTheRailGroupsByMissionAndNestsBySupervisor(t *testing.T) {
	want := `
 ● 2 need you                  ◐ 2  ○ 3(1)
───────────────────────────────────────────
 ▾ Billing rewrite              1/3 ✓  ● 1
▌● A  1 design                 question 4m
 ◐ W  2 ├ invoice api              working
 ○ W  5 │ └ fixtures            waiting 1m
 ○ W  4 └ schema                  approval

 ▾ Flaky tests
 ◐ M  6 triage                     working
 ○ W  7 └ retry logic           waiting 2m

 ▾ No mission                          ● 1
 ●    3 fix readme             waiting 12m
 ◇    8 scratch                      ready
───────────────────────────────────────────
 enter open  tab next red  : more  ? help`
	if got := "\n" + billing(t, railAlone).resize(43, 17).text(); got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

func TestANarrowRailGivesUpTheNumberAndThenTheWord(t *testing.T) {
	r := billing(t)
	r.resize(36, 20).sees("● A design question 4m")
	r.resize(28, 20).sees("● A design question 4m", "● fix readme 12m", "○ W └ schema approval")
	r.resize(24, 8).sees("● 2 need you", "● A design question 4m", "◐ W ├ invoice api", "? help")
	r.hit("G").sees("◇ scratch").hit("r").sees("Architect", "None → Standalone", "esc cancel")
}

func TestRedIsForNeedsYouAlone(t *testing.T) {
	r := billing(t)
	r.fleet.End("scratch", fleet.Ending{}, noon)
	r.publish().status.fail(errors.New("it went wrong"))
	r.layout()
	r.draw()
	for y := 1; y < r.screen.Height(); y++ {
		row := r.screen.Row(y).Part(0, 0, railWidth(110), 1)
		for x := range row.Width() {
			if row.At(x, 0).Style.Fg == r.NeedsYou.Style.Fg && !strings.Contains(row.String(), "●") {
				t.Fatalf("red in %q", row)
			}
		}
	}
	if r.styleOf("waiting 12m").Fg != r.NeedsYou.Style.Fg || r.styleOf("waiting 1m").Fg != r.SubAgent.Style.Fg {
		t.Error("a waiting Standalone should be red, and a waiting Worker slate")
	}
}

func TestAnOrphanKeepsItsPlaceAndSaysWhomItLost(t *testing.T) {
	r := billing(t).resize(130, 26)
	r.add("steady", "triage", "", fleet.Status{State: fleet.Waiting}, 0)
	r.fleet.Declare("steady", fleet.Worker)
	_, before := r.publish().find("retry logic")
	r.fleet.End("triage", fleet.Ending{}, noon)
	r.publish().sees("● 7 ├ retry logic lost triage waiting 2m", "○ W 9 └ steady lost triage unattended", "✕ 1 crashed", "1 unattended")
	if _, after := r.find("retry logic"); after != before {
		t.Errorf("the row moved from %d to %d", before, after)
	}
	r.hit("/", "retry", "enter", "i").sees("Standalone", "Lost its Supervisor triage")
}

func TestASupervisorOnAnotherMissionIsNamed(t *testing.T) {
	r := billing(t)
	r.must(r.fleet.Supervise("scratch", "design", noon))
	r.publish().sees("◇ W 8 scratch ↑ design")
}

func TestTheSelectionFollowsItsSession(t *testing.T) {
	r := billing(t).hit("jjj").on("schema")
	r.must(r.fleet.Attach("schema", "Flaky tests", noon))
	r.publish().on("schema").hit("o").on("schema").hit("v").on("schema").hit("v")

	r.fleet.End("schema", fleet.Ending{}, noon)
	r.must(r.fleet.Remove("schema"))
	r.publish().on("triage")
}

func TestAFoldedGroupKeepsItsRedCount(t *testing.T) {
	r := billing(t).hit("j", "space").on("Billing rewrite").sees("▸ Billing rewrite 1/3 ✓ +4 ● 1").lacks("invoice api")
	r.hit("space").sees("invoice api")
}

func TestTheJumpKeyUndoesFoldsAndFilters(t *testing.T) {
	r := billing(t).hit("space", "/", "triage", "enter")
	r.tabsTo("design", "fix readme", "schema", "design")

	r = newRig(t).publish().hit("tab").sees("Nobody needs you.")
	r.hit("j").lacks("Nobody needs you.")
}

func TestTheFilter(t *testing.T) {
	r := billing(t).hit("/", "log", "enter").on("retry logic").sees("/log", "esc clear filter")
	r.hit("/", "read", "enter").on("fix readme").hit("/", "s", "backspace", "scratch", "enter").on("scratch")
	r.hit("/", "flaky", "enter").on("triage").lacks("design", "Billing")
	r.hit("/", "worker", "space", "waiting", "enter").sees("○ W 5 fixtures ↑ invoice api", "● 2 need you").lacks("schema")
	r.hit("/", "nobody", "enter").sees("Nothing matches").hit("r").sees("esc clears it")
	r.hit("esc").sees("design", "scratch")
	r.hit("/", "triage", "esc").sees("design").on("triage")
}

func TestAttentionOrder(t *testing.T) {
	r := billing(t, railAlone).resize(60, 30).hit("o")
	r.sees("▾ Needs you ● 2 ▌● A 1 design · Billing rewrite question 4m ● 3 fix readme waiting 12m ▾ Sub-agent")
}

func TestKeysInOneReadAreKeysAndAPasteIsNot(t *testing.T) {
	r := billing(t).hit("jjj").on("schema")
	for _, pasted := range []string{"jjj", "x", "q"} {
		if r.update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(pasted), Paste: true}) != nil || r.dialogs.Top() != nil {
			t.Errorf("pasting %q did something", pasted)
		}
	}
	r.on("schema").hit("x").deliver(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("y"), Paste: true}).sees("Stop schema?")
	r.deliver(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("k"), Alt: true}).lacks("Stop schema?").on("fixtures")
}

func TestAnEmptyFleetSaysHowToStart(t *testing.T) {
	newRig(t).lacks("No sessions").publish().sees("No sessions yet", "n start a session", "director demo").
		hit("r").sees("There is no session yet: n starts one.")
}

func TestALostDaemonLeavesItsRowsStale(t *testing.T) {
	r := billing(t)
	r.deliver(linkErrorMsg{api.ErrDisconnected}).sees("Reconnecting to the daemon…", "design stale")
	r.publish().lacks("Reconnecting", "stale")
}

func TestTheTitleCountsTheRed(t *testing.T) {
	if got := billing(t).title(); got != "(2) Director" {
		t.Errorf("got %q", got)
	}
	if got := billing(t, func(o *Options, _ *environment) { o.Config.Notify.Title = false }).title(); got != "" {
		t.Errorf("got %q with the title turned off", got)
	}
}

func TestTheDaemonsWarningStaysUntilItIsDismissed(t *testing.T) {
	r := billing(t)
	warned := snapshotMsg{r.snapshot()}
	warned.snapshot.Warnings = []string{"Nothing can be saved."}
	r.deliver(warned).hit("j").sees("Nothing can be saved.", "esc dismiss").hit("esc").deliver(warned).lacks("Nothing can be saved.")
}

func TestTheRowTellsOfMailAndQueuedPrompts(t *testing.T) {
	r := billing(t, railAlone).resize(60, 20)
	msg := snapshotMsg{r.snapshot()}
	design, invoices := &msg.snapshot.Sessions[0], &msg.snapshot.Sessions[1]
	design.Unread, design.WakeLimited, invoices.Unread, invoices.Queued = 3, true, 1, 2
	r.deliver(msg).sees("design ✉ 3 wake limit", "invoice api ✉ 1 2 queued")
}
