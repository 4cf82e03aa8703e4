package daemon

import (
	"context"
	"time"

	"director/internal/api"
	"director/internal/runs"
	"director/internal/system/async"
)

// lastWait is how long a daemon that stops lets a caller wait on for a landing.
const lastWait = 2 * time.Second

// untilStopped is for a wait that may outlast the daemon.
func (d *daemon) untilStopped(c call) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(c)
	forget := context.AfterFunc(d.router.stopping, func() {
		async.Sleep(ctx, lastWait)
		cancel(runs.ErrStopping)
	})
	return ctx, func() {
		forget()
		cancel(nil)
	}
}

func (d *daemon) planLanding(c call, req api.SessionRef) (api.LandingPlan, error) {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return api.LandingPlan{}, err
	}
	return d.runs.PlanLanding(c, s)
}

func (d *daemon) landWork(c call, req api.LandWorkRequest) ([]api.Landing, error) {
	ctx, done := d.untilStopped(c)
	defer done()
	return d.runs.LandWork(ctx, req)
}

func (d *daemon) teamLand(c call, req api.TeamLandRequest) (api.Landing, error) {
	ctx, done := d.untilStopped(c)
	defer done()
	return d.runs.TeamLand(ctx, c.caller, c.sandboxed(), req)
}

func (d *daemon) listLandings(call, api.None) ([]api.Landing, error) {
	state, views := d.ledger.Now(), []api.Landing{}
	for _, j := range state.LandingsInOrder() {
		views = append(views, api.LandingOf(state.Fleet, j))
	}
	return views, nil
}

func (d *daemon) cancelLanding(c call, req api.SessionRef) (api.Landing, error) {
	return d.runs.CancelLanding(c, c.caller, req.Session)
}
