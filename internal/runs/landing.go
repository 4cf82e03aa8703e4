package runs

import (
	"cmp"
	"context"
	"fmt"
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
	unlock = r.landings.Take(repository)
	state = r.ledger.Now()
	return state, state.Runs[run.ID], unlock
}

// Land merges a run's approved commit for the person. It works the merge out first, so that a
// refusal changes nothing at all.
func (r *Runs) Land(ctx context.Context, run *fleet.Run, req api.LandRequest) (api.Run, error) {
	state, run, unlock := r.lockLandings(run)
	defer unlock()
	if err := run.CheckSeen(req.Commit); err != nil {
		return api.Run{}, err
	} else if run.Reached == fleet.Landed {
		return api.RunOf(state.Fleet, run), nil
	}
	// The caller may have given up while another landing had the turn.
	if err := cmp.Or(ctx.Err(), state.CheckLand(run, "")); err != nil {
		return api.Run{}, err
	}
	ctx, cancel := gitContext()
	defer cancel()
	git := worktree.Git{Env: req.Env}
	landing, err := prepareLanding(ctx, git, state, run)
	if err == nil {
		_, err = r.ledger.Change(func(f *fleet.Fleet) error { return f.BeginLanding(run.ID, run.Last().Commit, time.Now()) })
	}
	if err == nil {
		err = r.land(ctx, git, landing)
		state = r.ledger.Record(func(f *fleet.Fleet) { f.EndLanding(run.ID, err, time.Now()) })
	}
	if err != nil {
		return api.Run{}, fmt.Errorf("nothing was landed: %w", err)
	}
	return api.RunOf(state.Fleet, state.Runs[run.ID]), nil
}

// prepareLanding works out the landing of a run's approved commit, or says why there can be none.
func prepareLanding(ctx context.Context, git worktree.Git, state *ledger.State, run *fleet.Run) (worktree.Landing, error) {
	w, commit := state.Worktrees[run.Worktree], run.Last().Commit
	if err := git.Settle(ctx, w.GitDir); err != nil {
		return worktree.Landing{}, err
	}
	landing, err := git.Prepare(ctx, w, commit, fmt.Sprintf("Merge branch '%s'\n\n%s", run.Branch, run.Name))
	switch {
	case landing.From == "" || err == nil && landing.To == "":
	case !git.IsAt(ctx, w, commit):
		err = fmt.Errorf("the work has new commits since %s was approved: submit it again", commit.Short())
	case err == nil:
		for _, other := range state.Worktrees {
			landing.Checkouts = append(landing.Checkouts, other.Origin)
		}
		err = git.CheckTarget(ctx, landing)
	}
	return landing, err
}

// land carries out any landing that has been worked out. The caller has the repository's turn.
func (r *Runs) land(ctx context.Context, git worktree.Git, landing worktree.Landing) error {
	if landing.To == "" {
		return nil
	} else if err := r.terminals.Installer.Install(); err != nil {
		return err
	}
	return git.LandApart(ctx, r.home.Executable(), landing)
}

// resumeLanding finishes a landing that the last daemon began. If the target has the commit
// already, that moves nothing.
func (r *Runs) resumeLanding(ctx context.Context, run *fleet.Run) {
	state, run, unlock := r.lockLandings(run)
	defer unlock()
	if run == nil || run.Reached != fleet.Landing {
		return
	}
	working, cancel := gitContext()
	defer cancel()
	git := worktree.Git{Env: r.EnvOf(state.Sessions[run.Author])}
	var err error
	for try := range landingTries {
		if !async.Sleep(ctx, time.Duration(try)*time.Second) {
			return
		}
		var landing worktree.Landing
		if landing, err = prepareLanding(working, git, state, run); err == nil {
			err = r.land(working, git, landing)
		}
		if err == nil {
			break
		}
	}
	r.ledger.Record(func(f *fleet.Fleet) { f.EndLanding(run.ID, err, time.Now()) })
}
