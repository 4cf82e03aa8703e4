package daemon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/standin"
)

func TestOnlyThePersonLiftsASpentBudgetAndHearsOfItOnce(t *testing.T) {
	f := newFleet(t)
	titles := filepath.Join(f.Dir, "titles")
	f.Configure(fmt.Sprintf("[notify]\ncommand = ['sh', '-c', %q]", `echo "$DIRECTOR_TITLE" >> `+titles))
	hears := func(want ...string) {
		t.Helper()
		sandbox.Eventually(t, func() error {
			if got, _ := os.ReadFile(titles); string(got) != strings.Join(want, "\n")+"\n" {
				return fmt.Errorf("the person has heard %q", got)
			}
			return nil
		})
	}
	f.Run("mission", "create", "shed")
	lead := f.Puppet("lead", "--mission", "shed")
	lead.Become(fleet.Working) // Left silent, it would turn red and notify.
	w := standin.NewSpender(f, "w", "--supervisor", "lead")
	w.Become(fleet.Working)
	w.Become(fleet.Waiting)
	if got := f.Try("mission", "budget", "shed", "0"); got.Status != 2 || !strings.Contains(got.Stderr, "is not a budget") {
		t.Errorf("a budget of 0 gives %+v", got)
	}
	f.Run("mission", "budget", "shed", "0.5")

	if s := w.Spend(standin.Answer{Dollars: 0.75}); s.Attention != fleet.AttentionPaused || s.PausedBy != fleet.ByBudget {
		t.Fatalf("the Worker is %+v", s)
	}
	hears("shed has spent its budget")
	for _, caller := range []fleet.SessionID{lead.ID, api.Stranger} {
		f.As(caller).Refused("only the person sets a budget", "mission", "budget", "shed", "none")
		f.As(caller).Refused("has spent its budget", "mission", "detach", "w")
		f.As(caller).Refused("has spent its budget", "mission", "remove", "shed")
		if receipt := sandbox.JSON[api.Receipt](f.As(caller), "session", "prompt", "w", "more"); !receipt.Queued {
			t.Errorf("the prompt of %s got %+v", caller, receipt)
		}
	}
	if got := f.Run("message", "inbox", "lead"); !strings.Contains(got, "Director wrote of the budget") {
		t.Errorf("the lead's mail is %q", got)
	}

	f.KillDaemon()
	if got := f.Run("digest", "--since", "1h"); !strings.Contains(got, "by its mission's budget") {
		t.Errorf("the digest is %q", got)
	}
	lead.Become(fleet.Blocked)
	hears("shed has spent its budget", "lead needs you")
	f.Run("mission", "budget", "shed", "none")
	if s := f.Session("w"); s.PausedBy != "" {
		t.Errorf("the Worker is %+v", s)
	}
}
