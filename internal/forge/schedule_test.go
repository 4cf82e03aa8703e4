package forge

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"director/fleet"
)

var start = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func pushed(count int) *fleet.Fleet {
	f := fleet.New()
	for i := range count {
		id := fleet.WorktreeID(fmt.Sprint(i))
		f.Worktrees[id] = &fleet.Worktree{ID: id}
		f.NotePush(id, "c", fleet.ForgeRepository{Host: "forge.invalid", Owner: "acme", Name: "shop"}, "acme", start)
	}
	return f
}

// play follows a fleet for a span, against a forge that always says the same. It returns the size of each query.
func play(f *fleet.Fleet, span time.Duration, pull fleet.Pull, left allowance, err error) (sizes []int) {
	s := newSchedule()
	for now := start; now.Before(start.Add(span)); {
		var branches []branch
		for _, w := range f.Worktrees {
			if w.Push.Followed {
				branches = append(branches, branch{w, "me"})
			}
		}
		if len(branches) == 0 {
			break
		}
		var batch []*fleet.Worktree
		if batch, now = s.next(branches, now); len(batch) == 0 {
			continue
		}
		sizes = append(sizes, len(batch))
		s.note("me", batch, left, err, now)
		for _, w := range batch {
			if err == nil {
				f.NotePull(w.ID, pull, now)
			} else {
				f.NotePullFailure(w.ID, err.Error(), false, now)
			}
		}
	}
	return sizes
}

func TestHowOftenTheForgeIsAsked(t *testing.T) {
	open, low := fleet.Pull{Number: 1, State: fleet.PullOpen}, allowance{5000, 2000, start.Add(time.Hour)}
	for name, c := range map[string]struct {
		branches    int
		span        time.Duration
		pull        fleet.Pull
		left        allowance
		err         error
		least, most int
		followed    bool
	}{
		"an open one, in its first hour": {1, time.Hour, open, allowance{}, nil, 15, 25, true},
		"an open one, in a day":          {1, 24 * time.Hour, open, allowance{}, nil, 100, 120, true},
		"fifty, in their first hour":     {50, time.Hour, open, allowance{}, nil, 30, 50, true},
		"running checks":                 {1, time.Hour, fleet.Pull{Number: 1, State: fleet.PullOpen, Checks: fleet.ChecksPending}, allowance{}, nil, 40, 60, true},
		"merged":                         {1, time.Hour, fleet.Pull{Number: 1, State: fleet.PullMerged}, allowance{}, nil, 1, 1, false},
		"never opened":                   {1, 24 * time.Hour, fleet.Pull{}, allowance{}, nil, 15, 26, false},
		"at the reserve":                 {50, time.Hour, open, low, nil, 1, 1, true},
		"failing":                        {50, time.Hour, open, allowance{}, errors.New("403"), 5, 8, true},
	} {
		f := pushed(c.branches)
		sizes := play(f, c.span, c.pull, c.left, c.err)
		if len(sizes) < c.least || len(sizes) > c.most || f.Worktrees["0"].Push.Followed != c.followed {
			t.Errorf("%s: %d queries, and then %+v", name, len(sizes), f.Worktrees["0"].Push)
		}
		for _, size := range sizes {
			if size != min(c.branches, 25) {
				t.Errorf("%s: a query had %d branches", name, size)
			}
		}
	}
}

func TestAccountsAreAskedApart(t *testing.T) {
	f, s := pushed(2), newSchedule()
	branches := []branch{{f.Worktrees["0"], "work"}, {f.Worktrees["1"], "home"}}
	first, _ := s.next(branches, start)
	s.note(branches[0].account, first, allowance{}, errors.New("403"), start)
	if second, _ := s.next(branches, start); len(first) != 1 || len(second) != 1 || first[0] == second[0] {
		t.Errorf("the batches were %v and %v", first, second)
	}
}

func TestATurnRenewsTheSearchUnlessItIsOver(t *testing.T) {
	f, later := pushed(2), start.Add(2*time.Hour)
	f.NotePull("0", fleet.Pull{}, later)
	f.NotePull("1", fleet.Pull{Number: 1, State: fleet.PullMerged}, later)
	f.ExpectPullNews("0", later)
	f.ExpectPullNews("1", later)
	if searching, merged := f.Worktrees["0"].Push, f.Worktrees["1"].Push; !searching.Followed || merged.Followed {
		t.Errorf("got %+v and %+v", searching, merged)
	}
}
