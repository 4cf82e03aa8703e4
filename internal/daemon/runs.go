package daemon

import (
	"cmp"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/runs/worktree"
)

func (d *daemon) findRun(c call, ref string) (*ledger.State, *fleet.Run, error) {
	state := d.ledger.Now()
	r, err := state.FindRun(cmp.Or(ref, "self"), c.caller)
	return state, r, err
}

// editRun changes the run that a reference names, and returns its view.
func (d *daemon) editRun(c call, ref string, apply func(*fleet.Fleet, fleet.RunID) error) (view api.Run, err error) {
	_, err = d.ledger.Change(func(f *fleet.Fleet) error {
		r, err := f.FindRun(cmp.Or(ref, "self"), c.caller)
		if err == nil {
			err = apply(f, r.ID)
		}
		if err == nil {
			view = api.RunOf(f, f.Runs[r.ID])
		}
		return err
	})
	return view, err
}

func (d *daemon) listRuns(call, api.None) ([]api.Run, error) {
	return api.RunSummaries(d.ledger.Now().Fleet, func(fleet.Stage) bool { return true }), nil
}

func (d *daemon) showRun(c call, req api.RunRef) (api.Run, error) {
	state, r, err := d.findRun(c, req.Run)
	if err != nil {
		return api.Run{}, err
	}
	return api.RunOf(state.Fleet, r), nil
}

func (d *daemon) submitRun(c call, req api.RunRef) (api.Run, error) {
	state, r, err := d.findRun(c, req.Run)
	if err == nil {
		err = state.CheckSubmit(r, c.caller)
	}
	if err != nil {
		return api.Run{}, err
	}
	commit, err := worktree.Git{}.Submission(c, state.Worktrees[r.Worktree])
	if err != nil {
		return api.Run{}, err
	}
	return d.editRun(c, string(r.ID), func(f *fleet.Fleet, id fleet.RunID) error { return f.Submit(id, c.caller, commit, time.Now()) })
}

// judge serves one of the two verdicts.
func (d *daemon) judge(verdict fleet.Verdict) func(call, api.Judgement) (api.Run, error) {
	return func(c call, req api.Judgement) (api.Run, error) {
		if err := api.CheckCommitName(req.Commit); err != nil {
			return api.Run{}, err
		}
		return d.editRun(c, req.Run, func(f *fleet.Fleet, id fleet.RunID) error {
			if err := f.Runs[id].CheckSeen(req.Commit); err != nil {
				return err
			}
			return f.Judge(id, c.caller, verdict, req.Notes, time.Now())
		})
	}
}

func (d *daemon) cancelRun(c call, req api.RunRef) (api.Run, error) {
	return d.editRun(c, req.Run, func(f *fleet.Fleet, id fleet.RunID) error { return f.CancelRun(id, c.caller, time.Now()) })
}

func (d *daemon) startRun(c call, req api.RunRequest) (api.Run, error) {
	return d.runs.Start(c, c.caller, req)
}

func (d *daemon) land(c call, req api.LandRequest) (api.Run, error) {
	_, r, err := d.findRun(c, req.Run)
	if err = cmp.Or(api.CheckCommitName(req.Commit), err); err != nil {
		return api.Run{}, err
	}
	ctx, done := d.untilStopped(c)
	defer done()
	return d.runs.Land(ctx, r, req)
}
