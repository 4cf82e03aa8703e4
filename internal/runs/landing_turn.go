package runs

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/runs/worktree"
)

// maxMerges is how often a landing is merged and checked, if its target moves each time.
const maxMerges = 5

// carryOut takes a landing from wherever it stands to the move of its target. Only the move is
// never cut off by the context.
func (r *Runs) carryOut(ctx context.Context, git worktree.Git, j *fleet.LandingJob) error {
	route, err := r.routeOf(j)
	if err != nil {
		return err
	}
	settling, cancel := gitContext()
	defer cancel()
	if err := git.Settle(settling, j.GitDir); err != nil {
		return err
	}
	if j.State == fleet.LandingMoving {
		// The last daemon recorded the very commit that passed. Its process may still be about to land it.
		route.From, route.To = j.From, j.To
		if route.To == "" || git.Landed(settling, route) {
			return nil
		} else if err := r.move(git, route); err == nil || !git.Overtaken(ctx, route) {
			return err
		}
	}
	for range maxMerges {
		if again, err := r.mergeCheckAndMove(ctx, git, j, route); !again {
			return err
		}
	}
	return fmt.Errorf("%s moved during each of %d checks: land again", j.Target, maxMerges)
}

// mergeCheckAndMove is one try. A pass counts for this try's commit alone. Again means that the target has moved meanwhile.
func (r *Runs) mergeCheckAndMove(ctx context.Context, git worktree.Git, j *fleet.LandingJob, route worktree.Landing) (again bool, err error) {
	l, err := prepareLanding(ctx, git, j, route)
	if err != nil {
		return false, err
	}
	advance := func(state fleet.LandingState, from, to fleet.Commit) error {
		_, err := r.ledger.Change(func(f *fleet.Fleet) error { return f.AdvanceLanding(j.ID, state, from, to, time.Now()) })
		return err
	}
	if l.To == "" {
		return false, advance(fleet.LandingMoving, l.From, "")
	}
	check, err := r.checkFor(ctx, j)
	checked := len(check.Commands()) > 0
	if err == nil && checked {
		if err = advance(fleet.LandingChecking, "", ""); err == nil {
			err = git.RunCheck(ctx, worktree.Scratch(filepath.Join(r.scratchFolder(), string(ledger.NewID[fleet.LandingID]()))), l, check)
		}
		if err == nil && git.Overtaken(ctx, l) {
			return true, nil
		}
	}
	if err == nil {
		err = advance(fleet.LandingMoving, l.From, l.To)
	}
	if err != nil {
		return false, err
	}
	err = r.move(git, l)
	return err != nil && checked && git.Overtaken(ctx, l), err
}

// prepareLanding works out the commit that the target is to move to, or says why there can be none.
func prepareLanding(ctx context.Context, git worktree.Git, j *fleet.LandingJob, route worktree.Landing) (worktree.Landing, error) {
	working, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	l, err := git.Prepare(working, route.Worktree, j)
	l.Checkouts = route.Checkouts
	switch nothing := err == nil && l.To == ""; {
	case l.From == "":
	case nothing && j.Work == route.Worktree.Start && !j.Remove:
		err = fmt.Errorf("there is nothing to land, as %s has no commit of its own", j.Branch)
	case nothing:
	case j.Run != "" && !git.IsAt(working, route.Worktree, j.Work):
		err = errNotApproved(j)
	case err == nil:
		err = git.CheckTarget(working, l)
	}
	// A git that was cut off has answered no question.
	if working.Err() != nil {
		return l, working.Err()
	}
	return l, err
}

// move moves the target, in a process that finishes even if the daemon is killed.
func (r *Runs) move(git worktree.Git, l worktree.Landing) error {
	ctx, cancel := gitContext()
	defer cancel()
	if err := r.terminals.Installer.Install(); err != nil {
		return err
	}
	return git.LandApart(ctx, r.home.Executable(), l)
}

// removeLanded stops and removes the session of a landing. It leaves one running whose worktree could not go.
func (r *Runs) removeLanded(ctx context.Context, j *fleet.LandingJob) error {
	select {
	case <-r.terminals.CaughtUp():
	case <-ctx.Done():
		return ctx.Err()
	}
	state := r.ledger.Now()
	s, w := state.AuthorOf(j), state.Worktrees[j.Worktree]
	if s == nil {
		return nil
	}
	if s.Live() {
		itself := func(loss api.Loss) bool {
			return loss.Kind == api.LossSession && slices.Contains(loss.Names, string(s.ID))
		}
		if losses := slices.DeleteFunc(r.Survey(ctx, w).Losses, itself); len(losses) > 0 {
			return fmt.Errorf("its worktree has %s", api.DescribeLosses(losses))
		} else if err := r.terminals.Stop(ctx, s, "", "its work has landed"); err != nil {
			return err
		}
	}
	_, err := r.removeWorktree(w, false, s.ID)
	return err
}
