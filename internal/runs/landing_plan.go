package runs

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"director/fleet"
	"director/internal/api"
	"director/internal/config"
	"director/internal/runs/worktree"
)

var errWorktreeGone = errors.New("its worktree has been removed")

// PlanLanding says what landing a session's work would do, and changes nothing.
func (r *Runs) PlanLanding(ctx context.Context, s *fleet.Session) (api.LandingPlan, error) {
	state, git := r.ledger.Now(), worktree.Git{}
	j, refusal := state.NewLanding(s, "")
	w := state.Worktrees[j.Worktree]
	if w == nil {
		return api.LandingPlan{}, refusal
	}
	work, err := git.WorkOf(ctx, w)
	switch {
	case work.Tip == "":
		return api.LandingPlan{}, err
	case refusal != nil:
	case err != nil:
		refusal = err
	case j.Run != "" && j.Work != work.Tip:
		refusal = errNotApproved(&j)
	default:
		refusal = r.checkWay(ctx, git, &j)
	}
	plan, err := git.Compare(ctx, w, work.Tip)
	check, _ := r.checkFor(ctx, &j)
	plan.Uncommitted, plan.Checks = len(work.Uncommitted), check.Commands()
	for _, other := range state.LandingsInOrder() {
		if other.State.Open() && other.Worktree == w.ID {
			break
		} else if other.State.Open() && other.GitDir == w.GitDir {
			plan.Queued++
		}
	}
	if refusal != nil {
		plan.Refusal = refusal.Error()
	}
	return plan, err
}

func errNotApproved(j *fleet.LandingJob) error {
	return fmt.Errorf("the work has new commits since %s was approved: submit it again", j.Work.Short())
}

// checkWay gives the reasons to refuse a landing that do not lie in the work itself.
func (r *Runs) checkWay(ctx context.Context, git worktree.Git, j *fleet.LandingJob) error {
	if _, err := r.checkFor(ctx, j); err != nil {
		return err
	}
	route, err := r.routeOf(j)
	if err != nil {
		return err
	}
	// While another landing moves the target's files, they look like changes.
	for _, other := range r.ledger.Now().Landings {
		if other.State.Open() && other.GitDir == j.GitDir {
			return nil
		}
	}
	return git.CheckTarget(ctx, route)
}

// routeOf is a landing with no commits yet. Its worktree has the job's target for a base.
func (r *Runs) routeOf(j *fleet.LandingJob) (l worktree.Landing, err error) {
	state := r.ledger.Now()
	if state.Worktrees[j.Worktree] == nil {
		return l, errWorktreeGone
	}
	w := *state.Worktrees[j.Worktree]
	w.Base, l.Worktree = "refs/heads/"+j.Target, &w
	for _, other := range state.Worktrees {
		l.Checkouts = append(l.Checkouts, other.Origin)
	}
	return l, nil
}

// checkFor is what a landing must pass. Whatever leaves that in doubt refuses the landing.
//
// The repository's settings are those of the person's checkout, which no branch of Director's can
// change until it has landed there.
func (r *Runs) checkFor(ctx context.Context, j *fleet.LandingJob) (worktree.Check, error) {
	state := r.ledger.Now()
	w := state.Worktrees[j.Worktree]
	if w == nil {
		return worktree.Check{}, errWorktreeGone
	}
	// A daemon that started with a mistake in this file has only the defaults, and those have no check.
	users, err := config.Load(r.home.ConfigFile())
	if err != nil {
		return worktree.Check{}, fmt.Errorf("the check is not known, as the settings cannot be read: %w", err)
	}
	check := worktree.Check{Home: state.HomeCheckout(w), Settings: []config.Worktrees{users.Worktrees}}
	file, trust := filepath.Join(check.Home, config.RepositoryFile), state.Trusted[w.GitDir]
	own, err := config.LoadRepository(check.Home)
	switch hadCheck := trust != nil && worktree.HadCheck(trust.Digest); {
	case err == nil && state.Trusts(w.GitDir, worktree.Digest(own)):
		check.Settings = append(check.Settings, own)
	case err != nil && (hadCheck || config.MayHaveCheck(check.Home)):
		return check, fmt.Errorf("the check is not known: %w", err)
	case own.Check != "":
		return check, fmt.Errorf("the check in %s is not trusted: the person reads that file, and runs `director worktree trust` there", file)
	case hadCheck:
		return check, fmt.Errorf("%s no longer has the check that was trusted: the person puts it back, or runs `director worktree trust --revoke` there", file)
	}
	// A file of settings is empty or absent for a moment, while an editor saves it.
	if j.NeedsCheck && len(check.Commands()) == 0 {
		return check, errors.New("the check has gone from the settings since the landing was asked for: land again")
	}
	if into := state.Worktrees[j.Into]; j.Sandboxed && (len(check.Commands()) > 0 || into == nil || worktree.Git{}.HasOwnHooks(ctx, into.Path)) {
		return check, fmt.Errorf("a landing here runs a check or a hook outside the sandbox, so %w", api.ErrSandboxed)
	}
	return check, nil
}
