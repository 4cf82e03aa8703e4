package fleet_test

import (
	"slices"
	"testing"

	"director/fleet"
)

// touches gives a session a worktree of its name, if it has none, and ends a turn that has changed some paths.
func (c crew) touches(id fleet.SessionID, paths ...string) *fleet.Worktree {
	w := fleet.WorktreeID(id)
	if c.Worktrees[w] == nil {
		c.Occupy(id, fleet.Worktree{ID: w, GitDir: "/repo"})
	}
	c.SetFootprint(w, fleet.Footprint{Paths: paths}, true)
	return c.Worktrees[w]
}

func (c crew) collide(a, b fleet.SessionID) {
	c.SetCollision(c.touches(a, "f").ID, c.touches(b, "f").ID, true, []string{"f"})
	c.Settle(noon)
}

func (c crew) collisions(id fleet.SessionID, with string, notices int) {
	c.t.Helper()
	c.Settle(noon)
	c.expect(c.CollidesWith(c.Sessions[id]).All(), with)
	got := 0
	for _, inbox := range c.Inboxes {
		got += len(slices.DeleteFunc(slices.Clone(inbox.Unread), func(m fleet.Mail) bool { return m.Kind != fleet.NoticeCollision }))
	}
	if got != notices {
		c.t.Fatalf("there are %d notices, want %d", got, notices)
	}
}

func TestOnlyWorktreesThatShareAPathAreCompared(t *testing.T) {
	c := newCrew(t).team("boss", "a", "b")
	c.touches("a", "d.go", "d/x", "f")
	for path, want := range map[string]int{"f": 1, "d": 1, "f/y": 1, "d/x/z": 1, "d/y": 0, "ff": 0, "d.g": 0} {
		w := c.touches("b", path)
		if c.Compared(w); w.ComparisonsDue != want {
			t.Errorf("%s makes %d comparisons due, want %d", path, w.ComparisonsDue, want)
		}
	}
	compared := c.touches("b", "f")
	c.touches("b", "f")
	c.Compared(compared)
	c.expect(c.Worktrees["b"].ComparisonsDue, "1")
}

func TestTheNearestCommonSupervisorHearsOfACollision(t *testing.T) {
	c := newCrew(t).team("top", "boss").team("boss", "a", "manager").team("manager", "b")
	c.collide("a", "b")
	c.unread("boss", "b collision The work of sessions \"a\" (3) and \"b\" (5) conflicts in:\nf")
	c.collide("manager", "b")
	c.unread("manager", "b collision The work of session \"b\" (5) conflicts with your own in:\nf")
	c.collide("b", "a")
	c.collisions("b", "[a manager]", 2)
}

func TestACollisionWaitsForASupervisorAndOutlastsARestart(t *testing.T) {
	c := newCrew(t).team("boss", "a").team("b")
	c.collide("a", "b")
	c.collisions("a", "[b]", 0)
	c.must(c.Supervise("b", "boss", noon))
	c.collisions("a", "[b]", 1)

	live := c.Sessions["b"]
	c.become("b", fleet.Exited)
	c.collisions("a", "[]", 1)
	c.collisions("b", "[]", 1)
	c.Sessions["b"] = live
	c.collisions("a", "[b]", 1)

	c.touches("b", "other")
	c.collisions("a", "[]", 1)
	c.collide("a", "b")
	c.collisions("a", "[b]", 2)
	c.ForgetWorktree("b")
	c.collisions("a", "[]", 2)
}
