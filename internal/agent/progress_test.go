package agent

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"director/fleet"
	"director/internal/agent/desk"
)

// spins shows a Claude Code whose status line is renewed every two seconds.
func (w *watcher) spins(d time.Duration, line func(tick int) string) {
	rule := strings.Repeat("─", 40)
	for tick := range int(d / (2 * time.Second)) {
		lines := []string{string([]rune("✢✳✶")[tick%3]) + " " + line(tick), rule, "❯\u00a0", rule, "  esc to interrupt"}
		w.See(lines, nil)
		w.SeeProgress(lines, false, w.now)
		w.reduce()
		w.pass(2 * time.Second)
	}
}

func TestOnlyNewWordsAndLogsAreProgress(t *testing.T) {
	timer := func(tick int) string { return fmt.Sprintf("Musing… (%dm %ds)", tick/30, tick%30*2) }
	w := watch(t, "claude", working)
	w.StallAfter = 5 * time.Minute
	w.spins(6*time.Minute, func(tick int) string { return fmt.Sprintf("Musing… (↓ %d tokens)", tick) })
	w.spins(6*time.Minute, func(tick int) string {
		w.Read(Account{Notes: desk.Notes{Progressed: w.now}})
		return timer(tick)
	})
	w.spins(4*time.Minute, timer)
	w.hasTrouble("", "")
	w.spins(2*time.Minute, timer)
	w.hasTrouble(fleet.TroubleStalled, "has shown no progress for 5m")

	w.restart()
	w.spins(time.Minute, timer)
	w.SeeProgress([]string{"what a larger terminal shows"}, true, w.now)
	w.spins(time.Minute, timer)
	w.hasTrouble(fleet.TroubleStalled, "has shown no progress for 5m")
	w.spins(2*time.Second, func(int) string { return "Reading…" })
	w.hasTrouble("", "")

	retry := func(tick int) string {
		w.Read(Account{Notes: desk.Notes{Progressed: w.now}})
		if tick%4 == 3 {
			return timer(tick)
		}
		return fmt.Sprintf("529 Overloaded · retrying in 3s · attempt %d/99", tick)
	}
	w.spins(50*time.Second, retry)
	w.hasTrouble("", "")
	w.spins(20*time.Second, retry)
	w.hasTrouble(fleet.TroubleStalled, "has only retried for 1m")
	w.went()
}

func TestWaitForAResetIsNoStall(t *testing.T) {
	w := watch(t, "opencode", working)
	w.StallAfter = time.Minute
	w.notes(desk.Notes{State: working, Detail: "Spent", RetryAt: w.now.Add(time.Hour)})
	w.pass(time.Hour)
	w.hasTrouble(fleet.TroubleUsageLimit, "Spent")
	w.pass(time.Minute)
	w.hasTrouble(fleet.TroubleStalled, "has shown no progress for 1m")
}

func TestAnyOutputOfAPlainProgramIsProgress(t *testing.T) {
	w := watch(t, Command, starting)
	w.prints("\x1b]7501;state=working\a")
	w.pass(time.Hour)
	w.hasTrouble("", "")
	w.StallAfter = 2 * time.Hour
	w.pass(2 * time.Hour)
	w.hasTrouble(fleet.TroubleStalled, "has shown no progress for 2h")
	w.prints(".")
	w.hasTrouble("", "")

	// The daemon was suspended, and has yet to hear what was printed meanwhile.
	w.now = w.now.Add(9 * time.Hour)
	w.reduce()
	w.hasTrouble("", "")
	if w.prints("\x1b]7501;state=done\a"); !w.until.IsZero() {
		t.Errorf("an idle program is looked at again at %v", w.until)
	}
}
