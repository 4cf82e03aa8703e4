package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/runs/worktree"
)

// ErrStopping is the cause with which a daemon that stops ends the wait for a landing.
var ErrStopping = errors.New("the daemon is stopping, and the next one goes on with the landing: see `director landing list`")

// LandWork lands sessions' work for the person, and returns once each landing has ended. One that
// is refused before it joins its queue has no id.
func (r *Runs) LandWork(ctx context.Context, req api.LandWorkRequest) ([]api.Landing, error) {
	if len(req.Sessions) == 0 {
		return nil, api.Usage(errors.New("name a session to land"))
	} else if req.Message != "" && (strings.TrimSpace(req.Message) == "" || strings.ContainsRune(req.Message, 0)) {
		return nil, api.Usage(errors.New("--commit needs a message in plain text"))
	}
	var sessions []*fleet.Session
	for _, ref := range req.Sessions {
		s, err := r.ledger.Now().FindSession(ref, "")
		if err != nil {
			return nil, err
		}
		sessions = append(sessions, s)
	}
	requests := make([]*landingRequest, len(sessions))
	for i, s := range sessions {
		j, err := r.ledger.Now().NewLanding(s, "")
		j.Squash, j.Remove, j.Message = req.Squash, req.Remove, req.Message
		if err == nil {
			err = r.takeWork(ctx, &j, req.Env)
		}
		if err == nil {
			err = r.complete(ctx, &j, req.Env)
		}
		requests[i] = &landingRequest{job: j, refusal: err}
	}
	// None starts until all have been read, as one may land on the branch of the next.
	r.queueAll(req.Env, requests...)
	views := make([]api.Landing, len(requests))
	for i, request := range requests {
		if j := request.job; request.refusal == nil {
			views[i].ID = request.id
		} else {
			j.ID, j.State, j.Since, j.Reason = "", fleet.LandingRefused, time.Now(), request.refusal.Error()
			views[i] = api.LandingOf(r.ledger.Now().Fleet, &j)
		}
	}
	return views, r.awaitLandings(ctx, views)
}

// TeamLand lands a Worker's commits on its Supervisor's branch. That needs nobody's approval, so
// the environment is that of the Supervisor's launch.
func (r *Runs) TeamLand(ctx context.Context, caller fleet.SessionID, sandboxed bool, req api.TeamLandRequest) (api.Landing, error) {
	state := r.ledger.Now()
	s, err := state.FindSession(req.Session, caller)
	if err = cmp.Or(state.CheckLead(caller), err); err != nil {
		return api.Landing{}, err
	}
	j, err := state.NewLanding(s, caller)
	j.Squash, j.Sandboxed = req.Squash, sandboxed
	views, env := make([]api.Landing, 1), r.EnvOf(state.Sessions[caller]).Outside()
	if err == nil {
		err = r.takeWork(ctx, &j, env)
	}
	if err == nil {
		views[0].ID, err = r.queue(ctx, j, env)
	}
	if err != nil {
		return api.Landing{}, fmt.Errorf("nothing was landed: %w", err)
	}
	if err = r.awaitLandings(ctx, views); err == nil && ctx.Err() == nil {
		r.ledger.Record(func(f *fleet.Fleet) { f.AnswerLanding(views[0].ID) })
	}
	return views[0], err
}

// Land lands a run's approved commit for the person.
func (r *Runs) Land(ctx context.Context, run *fleet.Run, req api.LandRequest) (api.Run, error) {
	state := r.ledger.Now()
	if err := run.CheckSeen(req.Commit); err != nil {
		return api.Run{}, err
	} else if run.Reached == fleet.Landed {
		return api.RunOf(state.Fleet, run), nil
	} else if err := state.CheckLand(run, ""); err != nil && run.Reached != fleet.Landing {
		return api.Run{}, err
	}
	views := make([]api.Landing, 1)
	j, err := state.LandingOfRun(run)
	if was := state.LandingOf(run.Worktree); was != nil && was.State.Open() && was.Run == run.ID {
		views[0].ID = was.ID
	} else if err == nil {
		views[0].ID, err = r.queue(ctx, j, req.Env)
	}
	if err != nil {
		return api.Run{}, fmt.Errorf("nothing was landed: %w", err)
	} else if err := r.awaitLandings(ctx, views); err != nil {
		return api.Run{}, err
	} else if views[0].State != fleet.LandingDone {
		advice := ""
		if views[0].Output != "" {
			advice = ": its author has been told, and must submit again"
		}
		return api.Run{}, fmt.Errorf("nothing was landed: %s%s", views[0].Reason, advice)
	}
	state = r.ledger.Now()
	return api.RunOf(state.Fleet, cmp.Or(state.Runs[run.ID], run)), nil
}

// takeWork gives a landing all the work that its worktree has now. It commits what is uncommitted only when
// nothing else is known to be in the way.
func (r *Runs) takeWork(ctx context.Context, j *fleet.LandingJob, env agent.Env) error {
	state, git := r.ledger.Now(), worktree.Git{Env: env}
	w := state.Worktrees[j.Worktree]
	if w == nil {
		return errWorktreeGone
	}
	work, err := git.WorkOf(ctx, w)
	if err != nil {
		return err
	}
	if unfinished := work.Unfinished(); unfinished != nil {
		switch was := state.LandingOf(w.ID); {
		case j.Run != "":
			return fmt.Errorf("%w, which was not reviewed: have it committed and submitted, or land just the approved commit with `director workflow land %s`", unfinished, j.Run)
		case j.Into != "":
			return fmt.Errorf("%w: have it commit that first", unfinished)
		case j.Message == "":
			return fmt.Errorf("%w: commit that, or use --commit MESSAGE", unfinished)
		case was != nil && was.Busy():
			return fmt.Errorf("%w, and is in the queue already: wait for that, or run `director landing cancel`", unfinished)
		}
		if err := r.checkWay(ctx, git, j); err != nil {
			return err
		}
		committing, cancel := gitContext()
		defer cancel()
		if work.Tip, err = git.CommitAll(committing, w, work, j.Message); err != nil {
			return err
		}
	}
	j.Work = cmp.Or(j.Work, work.Tip)
	return nil
}

// complete adds what a later daemon could not find out: the asker's identity, and whether they counted on a check.
func (r *Runs) complete(ctx context.Context, j *fleet.LandingJob, env agent.Env) error {
	w := r.ledger.Now().Worktrees[j.Worktree]
	if w == nil {
		return errWorktreeGone
	}
	check, err := r.checkFor(ctx, j)
	if err != nil {
		return err
	}
	j.ID, j.NeedsCheck = ledger.NewID[fleet.LandingID](), len(check.Commands()) > 0
	j.Identity, err = worktree.Git{Env: env}.Identity(ctx, w)
	return err
}

// landingRequest is a landing on its way to a queue. It ends with an id or a refusal.
type landingRequest struct {
	job     fleet.LandingJob
	id      fleet.LandingID
	refusal error
}

func (r *Runs) queue(ctx context.Context, j fleet.LandingJob, env agent.Env) (fleet.LandingID, error) {
	request := &landingRequest{job: j}
	request.refusal = r.complete(ctx, &request.job, env)
	r.queueAll(env, request)
	return request.id, request.refusal
}

// queueAll queues, in one change, those that have not been refused. It keeps the environment in
// memory, for as long as each landing lasts.
func (r *Runs) queueAll(env agent.Env, requests ...*landingRequest) {
	requests = slices.DeleteFunc(slices.Clone(requests), func(request *landingRequest) bool { return request.refusal != nil })
	for _, request := range requests {
		r.queues.envs.Store(request.job.ID, env)
	}
	_, err := r.ledger.Change(func(f *fleet.Fleet) error {
		for _, request := range requests {
			request.id, request.refusal = f.QueueLanding(request.job, time.Now())
		}
		return nil
	})
	for _, request := range requests {
		if request.refusal = cmp.Or(request.refusal, err); request.refusal != nil || request.id != request.job.ID {
			r.queues.envs.Delete(request.job.ID)
		}
	}
}

// awaitLandings fills in each view that has an id, once nothing is left to do for that landing.
// The landings go on if the context ends first.
func (r *Runs) awaitLandings(ctx context.Context, views []api.Landing) error {
	for state := range r.ledger.States(ctx) {
		busy := false
		for i, view := range views {
			if j := state.Landings[view.ID]; j != nil {
				views[i], busy = api.LandingOf(state.Fleet, j), busy || j.Busy()
			}
		}
		if !busy {
			return nil
		}
	}
	return context.Cause(ctx)
}

// CancelLanding returns once the landing's check has ended too.
func (r *Runs) CancelLanding(ctx context.Context, caller fleet.SessionID, ref string) (view api.Landing, err error) {
	_, err = r.ledger.Change(func(f *fleet.Fleet) error {
		j, err := f.FindLanding(ref, caller)
		if err == nil {
			err = f.CancelLanding(j.ID, caller, time.Now())
		}
		if err == nil {
			view = api.LandingOf(f, f.Landings[j.ID])
		}
		return err
	})
	if err != nil {
		return api.Landing{}, err
	}
	r.queues.envs.Delete(view.ID)
	if over, running := r.queues.running.Load(view.ID); running {
		select {
		case <-over.(chan struct{}):
		case <-ctx.Done():
		}
	}
	return view, nil
}
