package fleet_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"director/fleet"
)

// TestMain fixes the seed. Give -rapid.seed for other histories.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "300")
	_ = flag.Set("rapid.steps", "60")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

// plain is a session in a naive statement of the rules, which shares no code with the real one.
type plain struct {
	supervisor, parent, mission, declared, state    string
	permission, hadTurn, inTurn, snoozed, succeeded bool
}

type naive map[string]*plain

func (n naive) live(id string) bool {
	return n[id] != nil && n[id].state != "exited" && n[id].state != "crashed"
}

func (n naive) role(id string) string {
	if n[id].declared != "" {
		return n[id].declared
	}
	if n.live(n[id].supervisor) {
		return "worker"
	}
	for other, s := range n {
		if s.supervisor == id && n.live(other) {
			return "manager"
		}
	}
	return "standalone"
}

func (n naive) attention(id string, p fleet.Policy) string {
	s := n[id]
	switch {
	case !n.live(id):
		return s.state
	case s.state == "starting" || s.state == "working":
		return "working"
	case s.snoozed:
		return "snoozed"
	case s.state == "ready":
		return "ready"
	case n.role(id) != "worker":
		return "needs-you"
	case p.RedWhenUnattended && !n.live(s.supervisor), p.RedOnWorkerPermission && s.state == "blocked" && s.permission:
		return "needs-you"
	}
	return "sub-agent"
}

func (n naive) under(id, ancestor string) bool {
	return id == ancestor || n[id] != nil && n.under(n[id].supervisor, ancestor)
}

// history does each random step to both, and checks that they agree on whether it is allowed.
type history struct {
	real  *fleet.Fleet
	naive naive
	made  int
}

func (h *history) pick(t *rapid.T, others ...string) string {
	all := append(slices.Sorted(maps.Keys(h.naive)), others...)
	if len(all) == 0 {
		t.Skip("no sessions yet")
	}
	return rapid.SampledFrom(all).Draw(t, "session")
}

func encoded(f *fleet.Fleet) string {
	data, _ := json.Marshal(f)
	return string(data)
}

func (h *history) try(t *rapid.T, allowed bool, step func(*fleet.Fleet) error) bool {
	old := h.real
	before := encoded(old)
	h.real = old.Clone()
	if err := step(h.real); (err == nil) != allowed {
		t.Fatalf("allowed is %v, and the error is %v", allowed, err)
	}
	if encoded(old) != before {
		t.Fatal("a step changed the fleet that it was cloned from")
	}
	if !allowed && encoded(h.real) != before {
		t.Fatal("a refused step changed something")
	}
	return allowed
}

func (h *history) do(t *rapid.T, step func(*fleet.Fleet)) {
	h.try(t, true, func(f *fleet.Fleet) error {
		step(f)
		return nil
	})
}

var declarations = rapid.SampledFrom([]string{"", "", "", "standalone", "architect", "manager", "worker"})

func (h *history) Spawn(t *rapid.T) {
	h.made++
	id, caller, flag := fmt.Sprint("s", h.made), h.pick(t, ""), h.pick(t, "", "", "none")
	missionFlag := rapid.SampledFrom([]string{"", "", "none", "m1", "m2"}).Draw(t, "mission")
	s := &plain{parent: caller, supervisor: caller, state: "starting", declared: declarations.Draw(t, "role")}
	if flag == "none" {
		s.supervisor = ""
	} else if flag != "" {
		s.supervisor = flag
	}
	if missionFlag == "" && s.supervisor != "" {
		s.mission = h.naive[s.supervisor].mission
	} else if missionFlag != "none" {
		s.mission = missionFlag
	}
	if h.try(t, s.supervisor == "" || h.naive.live(s.supervisor), func(f *fleet.Fleet) error {
		_, err := f.Spawn(fleet.Spawn{
			ID: fleet.SessionID(id), Name: id, Declared: fleet.Role(s.declared), Caller: fleet.SessionID(caller), Supervisor: flag, Mission: missionFlag,
		}, noon)
		return err
	}) {
		h.naive[id] = s
	}
}

func (h *history) Observe(t *rapid.T) {
	id, seen := h.pick(t), fleet.Status{State: rapid.SampledFrom([]fleet.State{"ready", "working", "waiting", "blocked"}).Draw(t, "state")}
	if seen.State == fleet.Blocked {
		seen.BlockedOn = rapid.SampledFrom([]fleet.Dialog{"permission", "question", "auth"}).Draw(t, "dialog")
	}
	h.do(t, func(f *fleet.Fleet) { f.Observe(fleet.SessionID(id), seen, noon) })
	if s := h.naive[id]; h.naive.live(id) {
		s.snoozed = s.snoozed && (seen.State != "working" || s.inTurn || s.state == "starting")
		s.state, s.permission = string(seen.State), seen.BlockedOn == "permission"
		if s.state == "ready" && s.hadTurn {
			s.state = "waiting"
		}
		s.hadTurn = s.hadTurn || s.state == "working" || s.state == "waiting"
		s.inTurn = s.state == "working" || s.state == "blocked" && s.inTurn
	}
}

func (h *history) End(t *rapid.T) {
	id, code, asked := h.pick(t), rapid.IntRange(0, 1).Draw(t, "status"), rapid.Bool().Draw(t, "asked")
	h.do(t, func(f *fleet.Fleet) {
		if asked {
			f.RequestStop(fleet.SessionID(id), "", "")
		}
		f.End(fleet.SessionID(id), fleet.Ending{Code: &code}, noon)
	})
	if s := h.naive[id]; h.naive.live(id) {
		if s.state = "crashed"; code == 0 || asked {
			s.state = "exited"
		}
	}
}

func (h *history) Restart(t *rapid.T) {
	id := h.pick(t)
	h.try(t, true, func(f *fleet.Fleet) error { return f.Restart(fleet.SessionID(id), "", fleet.Process{}, noon) })
	s := h.naive[id]
	s.state, s.inTurn, s.snoozed, s.succeeded = "starting", false, false, false
}

func (h *history) Remove(t *rapid.T) {
	if id := h.pick(t); h.try(t, !h.naive.live(id), func(f *fleet.Fleet) error { return f.Remove(fleet.SessionID(id)) }) {
		delete(h.naive, id)
		for _, s := range h.naive {
			if s.supervisor == id {
				s.supervisor = ""
			}
		}
	}
}

func (h *history) Supervise(t *rapid.T) {
	id, to := h.pick(t), h.pick(t, "")
	if h.try(t, to == "" || h.naive.live(to) && !h.naive.under(to, id), func(f *fleet.Fleet) error {
		return f.Supervise(fleet.SessionID(id), fleet.SessionID(to), noon)
	}) {
		h.naive[id].supervisor = to
	}
}

func (h *history) Declare(t *rapid.T) {
	id, role := h.pick(t), declarations.Draw(t, "role")
	h.do(t, func(f *fleet.Fleet) { f.Declare(fleet.SessionID(id), fleet.Role(role)) })
	h.naive[id].declared = role
}

func (h *history) Attach(t *rapid.T) {
	id, mission := h.pick(t), rapid.SampledFrom([]string{"", "m1", "m2"}).Draw(t, "mission")
	h.try(t, true, func(f *fleet.Fleet) error { return f.Attach(fleet.SessionID(id), fleet.MissionID(mission), noon) })
	h.naive[id].mission = mission
}

func (h *history) Snooze(t *rapid.T) {
	if id := h.pick(t); h.try(t, h.naive.live(id), func(f *fleet.Fleet) error { return f.Snooze(fleet.SessionID(id), time.Time{}) }) {
		h.naive[id].snoozed = true
	}
}

// Succeed replaces a session, or tries to with a successor that fails.
func (h *history) Succeed(t *rapid.T) {
	h.made++
	old, id, works := h.pick(t), fmt.Sprint("s", h.made), rapid.Bool().Draw(t, "works")
	was, from, to := h.naive[old], fleet.SessionID(old), fleet.SessionID(id)
	if !h.try(t, !was.succeeded, func(f *fleet.Fleet) error { return f.BeginSuccession(from, "", "", noon) }) {
		return
	}
	h.try(t, true, func(f *fleet.Fleet) error {
		_, err := f.Spawn(fleet.Spawn{ID: to, Succeeds: from}, noon)
		f.Observe(to, fleet.Status{State: fleet.Working}, noon)
		f.Observe(to, fleet.Status{State: fleet.Waiting}, noon)
		if !works {
			f.End(to, fleet.Ending{}, noon)
		}
		return err
	})
	if !h.try(t, works, func(f *fleet.Fleet) error { return f.Succeed(to, noon) }) {
		h.do(t, func(f *fleet.Fleet) { f.CallOffSuccession(from, "it failed", noon) })
		h.try(t, true, func(f *fleet.Fleet) error { return f.Remove(to) })
		return
	}
	h.do(t, func(f *fleet.Fleet) { f.End(from, fleet.Ending{}, noon) })
	s := &plain{supervisor: was.supervisor, parent: was.parent, mission: was.mission, declared: was.declared, state: "working", hadTurn: true, inTurn: true}
	for _, other := range h.naive {
		if other.supervisor == old {
			other.supervisor = id
		}
	}
	h.naive[id], h.naive[old] = s, &plain{parent: was.parent, state: "exited", hadTurn: was.hadTurn, succeeded: true}
	// Its first turn of work, after which the other rules hold for it again.
	h.do(t, func(f *fleet.Fleet) { f.Observe(to, fleet.Status{State: fleet.Working}, noon) })
}

func (h *history) Check(t *rapid.T) {
	standings := h.real.Resolve()
	if len(standings) != len(h.naive) {
		t.Fatalf("got %d sessions, want %d", len(standings), len(h.naive))
	}
	for id, want := range h.naive {
		s, st := h.real.Sessions[fleet.SessionID(id)], standings[fleet.SessionID(id)]
		got := fmt.Sprintln(s.State, s.Supervisor, s.Parent, s.Mission, st.Role, st.Attention, st.Unattended)
		unattended := want.declared == "worker" && (want.state == "waiting" || want.state == "blocked") && !h.naive.live(want.supervisor)
		if want := fmt.Sprintln(want.state, want.supervisor, want.parent, want.mission,
			h.naive.role(id), h.naive.attention(id, h.real.Policy), unattended); got != want {
			t.Fatalf("%s: got %swant %s", id, got, want)
		}
	}
}

func TestRandomHistoriesAgreeWithTheNaiveRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := &history{real: fleet.New(), naive: naive{}}
		h.real.Policy.MaxDepth = 1000
		h.real.Policy.RedWhenUnattended = rapid.Bool().Draw(t, "red when unattended")
		h.real.Policy.RedOnWorkerPermission = rapid.Bool().Draw(t, "red on a permission")
		for _, id := range []fleet.MissionID{"m1", "m2"} {
			h.try(t, true, func(f *fleet.Fleet) error { return f.CreateMission(id, string(id), "", "", noon) })
		}
		t.Repeat(rapid.StateMachineActions(h))
	})
}
