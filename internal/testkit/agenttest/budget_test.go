//go:build agents

package agenttest

import (
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/modelstub"
	"director/internal/testkit/sandbox"
)

func pausedBy(cause fleet.PauseCause) func(api.Session) bool {
	return func(s api.Session) bool { return s.Attention == fleet.AttentionPaused && s.PausedBy == cause }
}

func TestASpentBudgetHoldsATeamAndARaisedOneReleasesIt(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Configure("[usage.prices.stub-model]\ninput = 3\noutput = 15")
	r.Run("mission", "create", "shed")
	lead := r.Puppet("lead", "--mission", "shed")
	workers := []*session{
		r.spawn(Claude, "--supervisor", "lead", "--prompt", r.stub.On("FIRST_WALL")),
		r.spawn(Codex, "--supervisor", "lead", "--prompt", r.stub.On("FIRST_ROOF")),
	}
	for _, w := range workers {
		r.Await(w.ref(), func(s api.Session) bool { return s.State == waiting && s.Settled && s.Usage.CostUSD.Value > 0 })
	}

	// The budget runs out in the middle of a turn.
	set := modelstub.NewGate()
	turn := r.stub.On("SPEND_IT", modelstub.Shell("true").After(set), modelstub.Shell("true"), modelstub.Say("The roof is on."))
	r.As(lead.ID).Run("team", "prompt", workers[1].ref(), turn)
	r.asked(turn)
	spent := sandbox.JSON[api.Mission](r.Fleet, "mission", "show", "shed").Usage.CostUSD.Value
	r.Run("mission", "budget", "shed", (spent + 0.01).String())
	set.Open()
	r.Await(workers[1].ref(), func(s api.Session) bool { return pausedBy(fleet.ByBudget)(s) && s.Detail == "The roof is on." })
	r.Await(workers[0].ref(), pausedBy(fleet.ByBudget))

	held, woken := r.stub.On("HELD_BACK"), r.stub.On("you have mail")
	r.As(lead.ID).Run("team", "prompt", workers[0].ref(), held)
	r.As(lead.ID).Run("message", "send", workers[1].ref(), "More to do")
	r.As(lead.ID).Refused("spent its budget", "team", "spawn", "--agent", "claude", "--prompt", "Paint it")
	r.Run("session", "prompt", workers[0].ref(), r.stub.On("MY_OWN", modelstub.Say("As you wish.")))
	r.Await(workers[0].ref(), func(s api.Session) bool {
		return pausedBy(fleet.ByBudget)(s) && s.Detail == "As you wish." && s.Queued == 1
	})
	if len(r.stub.Requests(held))+len(r.stub.Requests(woken)) > 0 {
		t.Error("a paused Worker has had a turn")
	}

	r.Run("mission", "budget", "shed", "100")
	r.asked(held)
	r.asked(woken)
}

func TestAnAllowancePausesWorkersAndNotTheirArchitect(t *testing.T) {
	t.Parallel()
	r := newRigFor(t, Account{Subscribed: true})
	r.Configure("[usage]\nreserve_percent = 80")
	reset := time.Now().Add(time.Hour).Truncate(time.Second)
	allow := func(percent float64) {
		r.stub.Allow(fleet.Allowance{UsedPercent: percent, Resets: reset}, fleet.Allowance{UsedPercent: 10, Resets: reset.Add(48 * time.Hour)})
	}
	allow(50)
	design := r.spawn(Claude, "--name", "design", "--role", "architect")
	w := r.spawn(Claude, "--supervisor", "design", "--prompt", r.stub.On("FIRST_WALL"))
	r.Await(w.ref(), func(s api.Session) bool { return s.Usage.Estimate && s.State == waiting })

	// The Worker is idle, so only its Architect hears that the allowance is nearly used.
	allow(85)
	r.Run("session", "prompt", design.ref(), r.stub.On("PLAN_MORE"))
	if s := r.Await(w.ref(), pausedBy(fleet.ByReserve)); !s.ResumesAt.Equal(reset) {
		t.Errorf("it resumes at %s, and the reset is at %s", s.ResumesAt, reset)
	}
	held := r.stub.On("HELD_BACK")
	r.As(design.id).Run("team", "prompt", w.ref(), held)
	r.Run("session", "prompt", design.ref(), r.stub.On("STILL_PLANS", modelstub.Say("Planned.")))
	r.Await(design.ref(), func(s api.Session) bool { return s.Detail == "Planned." && s.PausedBy == "" })
	if len(r.stub.Requests(held)) > 0 {
		t.Error("a paused Worker has had a turn")
	}

	allow(5)
	r.Run("session", "prompt", design.ref(), r.stub.On("AFTER_RESET"))
	r.asked(held)
}
