package runs

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/runs/worktree"
	"director/internal/system/async"
)

// landingTries outlasts a git that a killed daemon has left at work on the same landing.
const landingTries = 5

// lockLandings waits for the turn of a run's repository, and returns the run as it is by then.
func (r *Runs) lockLandings(run *fleet.Run) (state *ledger.State, current *fleet.Run, unlock func()) {
	var repository string
	if w := r.ledger.Now().Worktrees[run.Worktree]; w != nil {
		repository = w.GitDir
	}
	entry, _ := r.landings.LoadOrStore(repository, new(sync.Mutex))
	lock := entry.(*sync.Mutex)
	lock.Lock()
	state = r.ledger.Now()
	return state, state.Runs[run.ID], lock.Unlock
}

// Land merges a run's approved commit for the person. It works the merge out first, so that a
// refusal changes nothing at all.
func (r *Runs) Land(ctx context.Context, run *fleet.Run, env []string) (api.Run, error) {
	state, run, unlock := r.lockLandings(run)
	defer unlock()
	if run.Reached == fleet.Landed {
		return api.RunOf(state.Fleet, run), nil
	}
	// The caller may have given up while another landing had the turn.
	if err := cmp.Or(ctx.Err(), state.CheckLand(run, "")); err != nil {
		return api.Run{}, err
	}
	ctx, cancel := gitContext()
	defer cancel()
	git := worktree.Git{Env: env}
	merge, err := prepareMerge(ctx, git, state, run)
	if err == nil {
		_, err = r.ledger.Change(func(f *fleet.Fleet) error { return f.BeginLanding(run.ID, run.Last().Commit, time.Now()) })
	}
	if err == nil {
		err = git.Land(ctx, merge)
		state = r.ledger.Record(func(f *fleet.Fleet) { f.EndLanding(run.ID, err, time.Now()) })
	}
	if err != nil {
		return api.Run{}, fmt.Errorf("nothing was landed: %w", err)
	}
	return api.RunOf(state.Fleet, state.Runs[run.ID]), nil
}

func prepareMerge(ctx context.Context, git worktree.Git, state *ledger.State, run *fleet.Run) (worktree.Merge, error) {
	return git.Prepare(ctx, state.Worktrees[run.Worktree], run.Last().Commit, fmt.Sprintf("Merge branch '%s'\n\n%s", run.Branch, run.Name))
}

// resumeLanding finishes a landing that the last daemon began. If the target has the commit
// already, that moves nothing.
func (r *Runs) resumeLanding(ctx context.Context, run *fleet.Run) {
	state, run, unlock := r.lockLandings(run)
	defer unlock()
	if run == nil || run.Reached != fleet.Landing {
		return
	}
	landing, cancel := gitContext()
	defer cancel()
	git := worktree.Git{Env: r.authorsEnv(state, run)}
	var err error
	for try := range landingTries {
		if !async.Sleep(ctx, time.Duration(try)*time.Second) {
			return
		}
		var merge worktree.Merge
		if merge, err = prepareMerge(landing, git, state, run); err == nil {
			err = git.Land(landing, merge)
		}
		if err == nil {
			break
		}
	}
	r.ledger.Record(func(f *fleet.Fleet) { f.EndLanding(run.ID, err, time.Now()) })
}
