package daemon

import (
	"context"
	"fmt"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/runs/worktree"
)

// landingTries outlasts a git that a killed daemon has left at work on the same landing.
const landingTries = 5

// land works the merge out first, so that a refusal changes nothing at all.
func (d *daemon) land(c call, req api.LandRequest) (api.Run, error) {
	d.landing.Lock()
	defer d.landing.Unlock()
	m, r, err := d.findRun(c, req.Run)
	if err != nil {
		return api.Run{}, err
	} else if r.Reached == fleet.Landed {
		return api.RunOf(m.Fleet, r), nil
	} else if err := m.CheckLand(r, c.caller); err != nil {
		return api.Run{}, err
	}
	ctx, cancel := d.gitContext()
	defer cancel()
	git := worktree.Git{Env: req.Env}
	merge, err := prepareMerge(ctx, git, m, r)
	if err == nil {
		_, err = d.ledger.Change(func(f *fleet.Fleet) error { return f.BeginLanding(r.ID, r.Last().Commit, time.Now()) })
	}
	if err == nil {
		err = git.Land(ctx, merge)
		m = d.ledger.Record(func(f *fleet.Fleet) { f.EndLanding(r.ID, err, time.Now()) })
	}
	if err != nil {
		return api.Run{}, fmt.Errorf("nothing was landed: %w", err)
	}
	return api.RunOf(m.Fleet, m.Runs[r.ID]), nil
}

func prepareMerge(ctx context.Context, git worktree.Git, m *ledger.State, r *fleet.Run) (worktree.Merge, error) {
	return git.Prepare(ctx, m.Worktrees[r.Worktree], r.Last().Commit, fmt.Sprintf("Merge branch '%s'\n\n%s", r.Branch, r.Name))
}

// resumeLanding finishes a landing that the last daemon began. If the target has the commit
// already, that moves nothing.
func (d *daemon) resumeLanding(id fleet.RunID) {
	d.landing.Lock()
	defer d.landing.Unlock()
	m := d.ledger.Now()
	r := m.Runs[id]
	if r == nil || r.Reached != fleet.Landing {
		return
	}
	ctx, cancel := d.gitContext()
	defer cancel()
	git := worktree.Git{Env: d.authorsEnv(m, r)}
	var err error
	for try := range landingTries {
		time.Sleep(time.Duration(try) * time.Second)
		var merge worktree.Merge
		if merge, err = prepareMerge(ctx, git, m, r); err == nil {
			err = git.Land(ctx, merge)
		}
		if err == nil {
			break
		}
	}
	d.ledger.Record(func(f *fleet.Fleet) { f.EndLanding(id, err, time.Now()) })
}
