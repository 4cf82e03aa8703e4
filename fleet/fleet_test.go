package fleet_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"director/fleet"
)

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

// crew is a fleet whose sessions have their names for ids.
type crew struct {
	*fleet.Fleet
	t testing.TB
}

func newCrew(t testing.TB) crew { return crew{fleet.New(), t} }

func (c crew) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c crew) refused(err error, words string) {
	c.t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		c.t.Fatalf("got error %v, want one that says %q", err, words)
	}
}

func (c crew) spawn(req fleet.Spawn) *fleet.Session {
	c.t.Helper()
	if req.Name == "" {
		req.Name = string(req.ID)
	}
	s, err := c.Spawn(req, noon)
	c.must(err)
	return s
}

// team spawns a Supervisor and its direct reports.
func (c crew) team(supervisor fleet.SessionID, reports ...fleet.SessionID) crew {
	if c.Sessions[supervisor] == nil {
		c.spawn(fleet.Spawn{ID: supervisor})
	}
	for _, id := range reports {
		c.spawn(fleet.Spawn{ID: id, Caller: supervisor})
	}
	return c
}

func (c crew) become(id fleet.SessionID, states ...fleet.State) {
	for _, state := range states {
		switch state {
		case fleet.Exited:
			c.End(id, fleet.Ending{Code: new(int)}, noon)
		case fleet.Crashed:
			c.End(id, fleet.Ending{}, noon)
		case fleet.Blocked:
			c.Observe(id, fleet.Status{State: state, BlockedOn: fleet.Question}, noon)
		default:
			c.Observe(id, fleet.Status{State: state}, noon)
		}
	}
}

func TestRoleCases(t *testing.T) {
	var cases []struct {
		Case     string
		Sessions []struct {
			Name, Supervisor, Parent fleet.SessionID
			State                    fleet.State
			Declared                 fleet.Role `json:"declared_role"`
			Expect                   struct {
				Role       fleet.Role
				Attention  fleet.Attention
				Unattended bool
			}
		}
	}
	data, err := os.ReadFile("testdata/role-cases.json")
	if err == nil {
		err = json.Unmarshal(data, &cases)
	}
	if err != nil || len(cases) == 0 {
		t.Fatal("no cases:", err)
	}
	for _, tc := range cases {
		t.Run(tc.Case, func(t *testing.T) {
			f := fleet.New()
			for _, s := range tc.Sessions {
				f.Sessions[s.Name] = &fleet.Session{
					ID: s.Name, Supervisor: s.Supervisor, Parent: s.Parent, Declared: s.Declared, Status: fleet.Status{State: s.State},
				}
			}
			standings := f.Resolve()
			for _, s := range tc.Sessions {
				if got := standings[s.Name]; got.Role != s.Expect.Role || got.Attention != s.Expect.Attention || got.Unattended != s.Expect.Unattended {
					t.Errorf("%s: got %+v, want %+v", s.Name, got, s.Expect)
				}
			}
		})
	}
}

func TestExplanationsNameTheSupervisor(t *testing.T) {
	c := newCrew(t).team("design", "schema")
	c.become("schema", fleet.Waiting)
	if got := c.Resolve()["schema"].Explanation; got != "Worker: supervised by design" {
		t.Error(got)
	}
	c.become("design", fleet.Crashed)
	if got := c.Resolve()["schema"].Explanation; got != "Standalone: lost its Supervisor design, which crashed" {
		t.Error(got)
	}
}

func TestSpawnTable(t *testing.T) {
	type links struct {
		supervisor, parent fleet.SessionID
		mission            fleet.MissionID
	}
	for name, tc := range map[string]struct {
		req  fleet.Spawn
		want links
	}{
		"a person":                     {fleet.Spawn{}, links{}},
		"a person, under x":            {fleet.Spawn{Supervisor: "x"}, links{"x", "", "mx"}},
		"a session":                    {fleet.Spawn{Caller: "s"}, links{"s", "s", "ms"}},
		"a session, under itself":      {fleet.Spawn{Caller: "s", Supervisor: "self"}, links{"s", "s", "ms"}},
		"a session, a peer":            {fleet.Spawn{Caller: "s", Supervisor: "none"}, links{"", "s", ""}},
		"a session, under x":           {fleet.Spawn{Caller: "s", Supervisor: "x"}, links{"x", "s", "mx"}},
		"a session, on another":        {fleet.Spawn{Caller: "s", Mission: "mx"}, links{"s", "s", "mx"}},
		"a session, on no mission":     {fleet.Spawn{Caller: "s", Mission: "None"}, links{"s", "s", ""}},
		"a peer, on its own by asking": {fleet.Spawn{Caller: "s", Supervisor: "none", Mission: "self"}, links{"", "s", "ms"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCrew(t)
			for _, id := range []string{"s", "x"} {
				c.must(c.CreateMission(fleet.MissionID("m"+id), "mission "+id, "", "", noon))
				c.spawn(fleet.Spawn{ID: fleet.SessionID(id), Mission: "m" + id})
			}
			tc.req.ID = "new"
			if s := c.spawn(tc.req); (links{s.Supervisor, s.Parent, s.Mission}) != tc.want {
				t.Errorf("got %+v, want %+v", s, tc.want)
			}
		})
	}
}

func TestLimitsAreNamed(t *testing.T) {
	c := newCrew(t).team("0")
	for depth := 1; depth <= 8; depth++ {
		c.team(fleet.SessionID(fmt.Sprint(depth-1)), fleet.SessionID(fmt.Sprint(depth)))
	}
	spawn := func(req fleet.Spawn) error {
		_, err := c.Spawn(req, noon)
		return err
	}
	c.refused(spawn(fleet.Spawn{ID: "deep", Name: "deep", Caller: "8", Supervisor: "none"}), "limits.depth")
	c.Policy.MaxSessions = 9
	c.refused(spawn(fleet.Spawn{ID: "more", Name: "more"}), "limits.sessions")
	c.become("8", fleet.Exited)
	c.must(spawn(fleet.Spawn{ID: "more", Name: strings.Repeat("名", 200)}))
	c.refused(c.Restart("8", "", fleet.Process{}, noon), "limits.sessions")
	c.refused(c.Rename("0", strings.Repeat("名", 201)), "200")
	c.refused(c.Rename("0", "two\nlines"), "one line")
	c.refused(c.CreateMission("m", "m", strings.Repeat("x", 64<<10+1), "", noon), "64 KiB")
	c.refused(c.Enqueue("0", "p", strings.Repeat("x", 1<<20+1)), "1 MiB")
}

func TestFindSession(t *testing.T) {
	c := newCrew(t)
	for _, s := range [][2]string{{"abc1", "2"}, {"abc2", "Docs"}, {"xyz3", "abc1"}, {"twin4", "twin"}, {"other5", "Twin"}, {"docs6", "six"}} {
		c.spawn(fleet.Spawn{ID: fleet.SessionID(s[0]), Name: s[1]})
	}
	for ref, want := range map[string]fleet.SessionID{"2": "abc2", "ABC1": "abc1", "docs": "abc2", "X": "xyz3", "Self": "docs6"} {
		if s, err := c.FindSession(ref, "docs6"); err != nil || s.ID != want {
			t.Errorf("%q: got %v, %v, want %s", ref, s, err, want)
		}
	}
	for ref, words := range map[string]string{"abc": "id abc2", "twin": "id other5", "": "no session", "7": "no session", "self": "not running inside"} {
		_, err := c.FindSession(ref, "")
		c.refused(err, words)
	}
}

func TestSnoozeEndsWithItsTimerOrTheNextTurn(t *testing.T) {
	c := newCrew(t).team("a")
	attention := func(want fleet.Attention) {
		t.Helper()
		if got := c.Resolve()["a"].Attention; got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	c.become("a", fleet.Working)
	c.must(c.Snooze("a", time.Time{}))
	c.become("a", fleet.Blocked, fleet.Working, fleet.Waiting)
	attention(fleet.AttentionSnoozed)
	c.become("a", fleet.Working, fleet.Waiting)
	attention(fleet.NeedsYou)

	c.must(c.Snooze("a", noon.Add(time.Minute)))
	c.Expire(c.NextExpiry().Add(-time.Second))
	attention(fleet.AttentionSnoozed)
	c.Expire(c.NextExpiry())
	attention(fleet.NeedsYou)
}

func TestHandOverToOneOfTheTeam(t *testing.T) {
	c := newCrew(t).team("top", "old").team("old", "a", "b").team("b", "heir")
	c.must(c.HandOver("old", "heir", noon))
	for id, want := range map[fleet.SessionID]fleet.SessionID{"heir": "top", "a": "heir", "b": "heir", "old": "top"} {
		if got := c.Sessions[id].Supervisor; got != want {
			t.Errorf("%s answers to %s, want %s", id, got, want)
		}
	}
}

func TestRecoverMakesNoRingAndNoTwinNumbers(t *testing.T) {
	c := newCrew(t).team("a", "b")
	c.Recover([]fleet.Session{
		{ID: "a", Number: 1, Supervisor: "b"},
		{ID: "c", Number: 2, Supervisor: "a", Mission: "gone"},
		{ID: "d", Number: 7, Supervisor: "gone"},
	}, noon)
	a, recovered, d := c.Sessions["a"], c.Sessions["c"], c.Sessions["d"]
	if a.Supervisor != "" || recovered.Supervisor != "a" || recovered.Mission != "" || recovered.Number != 8 || d.Supervisor != "" || c.LastNumber != 8 {
		t.Errorf("got %#v", []fleet.Session{*a, *recovered, *d})
	}
}

func BenchmarkResolve(b *testing.B) {
	for _, size := range []int{100, 1000, 10000} {
		f := fleet.New()
		for i := range size {
			id := fleet.SessionID(fmt.Sprint(i))
			f.Sessions[id] = &fleet.Session{ID: id, Supervisor: fleet.SessionID(fmt.Sprint(i - 1)), Status: fleet.Status{State: fleet.Waiting}}
		}
		b.Run(fmt.Sprint("a chain of ", size), func(b *testing.B) {
			for b.Loop() {
				f.Resolve()
			}
		})
	}
}
