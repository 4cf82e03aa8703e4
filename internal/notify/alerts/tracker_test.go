package alerts

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
)

// story is a fleet of agents whose names are their ids, and a tracker that follows it.
type story struct {
	*fleet.Fleet
	t       *testing.T
	now     time.Time
	tracker tracker
}

// newStory takes sessions as "name" or "supervisor/name". All are at work.
func newStory(t *testing.T, sessions ...string) *story {
	s := &story{Fleet: fleet.New(), t: t, now: time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)}
	for _, path := range sessions {
		req := fleet.Spawn{Name: path, Process: fleet.Process{Agent: true}}
		if supervisor, name, found := strings.Cut(path, "/"); found {
			req.Name, req.Caller = name, fleet.SessionID(supervisor)
		}
		req.ID = fleet.SessionID(req.Name)
		_, err := s.Spawn(req, s.now)
		s.must(err)
		s.see(req.ID, working)
	}
	return s
}

var (
	working    = fleet.Status{State: fleet.Working}
	waiting    = fleet.Status{State: fleet.Waiting, Detail: "Shall I go on?"}
	permission = fleet.Status{State: fleet.Blocked, BlockedOn: fleet.Permission}
)

func (s *story) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *story) see(id fleet.SessionID, statuses ...fleet.Status) *story {
	for _, status := range statuses {
		s.now = s.now.Add(time.Millisecond)
		s.Observe(id, status, s.now)
	}
	return s
}

func (s *story) crash(id fleet.SessionID) *story {
	s.End(id, fleet.Ending{}, s.now)
	return s
}

func (s *story) tells(want ...string) {
	s.t.Helper()
	if got := s.tracker.news(s.Fleet, api.SnapshotOf(s.Fleet).Sessions, s.now); fmt.Sprint(got) != fmt.Sprint(want) {
		s.t.Errorf("told of %v, want %v", got, want)
	}
}

func TestEachTurnAndDialogIsToldOnce(t *testing.T) {
	s := newStory(t, "a")
	s.see("a", waiting).tells("a")
	s.tells()
	s.see("a", working, waiting).tells("a")
	s.must(s.Snooze("a", time.Time{}))
	s.tells()
	s.Unsnooze("a")
	s.tells("a")
	s.see("a", working, permission).tells("a")
	s.see("a", waiting).tells()
}

func TestARowRingsOnceForEachNeedOfAWorker(t *testing.T) {
	s := newStory(t, "lead", "lead/a", "lead/b")
	s.see("a", permission).tells("a")
	s.see("lead", waiting).tells()
	s.see("lead", working).tells()
	s.see("b", permission).tells("b")
	s.see("lead", permission).tells("lead")
	s.see("lead", working).tells()
	s.see("lead", waiting).tells()
	s.see("a", working).tells()
	s.see("b", working, permission).tells("b")
	s.see("b", working).tells("lead") // Its own question is all that is left.
}

func TestARaiseRingsOnceAcrossTurns(t *testing.T) {
	s := newStory(t, "a")
	s.must(s.RaiseHand("a", "Which key?", s.now))
	s.tells("a")
	s.see("a", waiting).tells()
	s.see("a", working).tells()
	s.see("a", permission).tells("a")
	s.see("a", working).tells()
	s.must(s.RaiseHand("a", "And which port?", s.now))
	s.tells("a")
}

func TestACrashIsToldOnlyIfNoSupervisorKnewOfIt(t *testing.T) {
	s := newStory(t, "lead", "lead/a", "lead/server")
	s.Sessions["server"].Service = true
	s.crash("a").tells()
	s.crash("server").tells("server")
	s.crash("lead").tells("lead")
	s.tells()
}

func TestAWorkersApprovedRunIsToldOnce(t *testing.T) {
	for _, escalate := range []bool{true, false} {
		s := newStory(t, "lead", "lead/author", "reviewer")
		s.Policy.Escalate = escalate
		s.Occupy("author", fleet.Worktree{ID: "tree", Path: "/tree", Branch: "work", Base: "refs/heads/main"})
		s.must(s.StartRun(fleet.Run{ID: "run", Task: "task", Author: "author", Review: &fleet.Review{Rounds: 1}}, s.now))
		s.must(s.Submit("run", "author", "abc", s.now))
		s.must(s.SeatReviewer("run", "reviewer", "abc", "", s.now))
		s.see("author", waiting).tells()
		s.must(s.Judge("run", "reviewer", fleet.Approve, "", s.now))
		s.tells("author")
		s.see("author", working).tells()
		s.see("author", waiting).tells()
	}
}

func TestOneLimitIsToldOnce(t *testing.T) {
	s := newStory(t, "a", "a/b", "c")
	limited := func(left time.Duration) fleet.Status {
		return fleet.Status{State: fleet.Waiting, Trouble: fleet.TroubleUsageLimit, LimitResets: s.now.Add(left)}
	}
	s.see("b", limited(time.Hour)).tells("b")
	s.now = s.now.Add(20 * time.Minute)
	s.see("a", limited(41*time.Minute)).tells()
	s.see("c", limited(72*time.Hour)).tells("c")
	s.now = s.now.Add(time.Hour)
	s.tells()
}
