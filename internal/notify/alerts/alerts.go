// Package alerts is the daemon's side of notifying. It notices what comes to want the person, and
// tells the dashboards, or with none open the desktop.
package alerts

import (
	"context"
	"log/slog"
	"os"
	"slices"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/notify"
	"director/internal/settings"
	"director/internal/system/async"
)

const (
	// An alert waits burstGap for more news, at most maxBurstGaps times.
	burstGap     = 200 * time.Millisecond
	maxBurstGaps = 10
	// focusTimeout is how long an alert waits for tmux to say who is being looked at.
	focusTimeout = 2 * time.Second
)

// InFocus returns those of the sessions that a person is looking at. In doubt it leaves one out.
type InFocus func(context.Context, []fleet.SessionID) []fleet.SessionID

// Alerts owns the subscribers. It is safe for concurrent use.
type Alerts struct {
	ledger   *ledger.Ledger
	settings *settings.Settings
	inFocus  InFocus
	overhear func(api.Alert)
	group    *async.Group
	tracker  tracker

	dashboards subscribers
	// bystanders are the daemons of other machines.
	bystanders subscribers
}

// New takes what wants the person now for old news. Overhear is given every alert for the person, and must not block.
func New(l *ledger.Ledger, s *settings.Settings, inFocus InFocus, overhear func(api.Alert)) *Alerts {
	a := &Alerts{ledger: l, settings: s, inFocus: inFocus, overhear: overhear, group: async.NewGroup(context.Background())}
	a.news()
	a.tracker.spentBudgets(l.Now().Snapshot())
	return a
}

// Run raises one alert for each burst of news, until the context ends.
func (a *Alerts) Run(ctx context.Context) {
	defer a.group.Stop()
	for range a.ledger.States(ctx) {
		if calls := a.gatherBurst(ctx); len(calls) > 0 {
			a.raise(ctx, calls)
		}
		for _, alert := range a.tracker.spentBudgets(a.ledger.Now().Snapshot()) {
			a.bystanders.tell(alert)
			a.TellPerson(alert)
		}
	}
}

func (a *Alerts) news() []fleet.SessionID {
	state := a.ledger.Now()
	return a.tracker.news(state.Fleet, state.Snapshot().Sessions, time.Now())
}

// gatherBurst returns the calls that begin close together, and last.
func (a *Alerts) gatherBurst(ctx context.Context) []notify.Call {
	fresh := map[fleet.SessionID]bool{}
	for range maxBurstGaps {
		async.Sleep(ctx, burstGap)
		more := a.news()
		if len(more) == 0 {
			break
		}
		for _, id := range more {
			fresh[id] = true
		}
	}
	return slices.DeleteFunc(callsIn(a.ledger.Now().Snapshot().Sessions), func(c notify.Call) bool { return !fresh[c.Cause.ID] })
}

func (a *Alerts) raise(ctx context.Context, calls []notify.Call) {
	ctx, cancel := context.WithTimeout(ctx, focusTimeout)
	defer cancel()
	ids := make([]fleet.SessionID, len(calls))
	for i, c := range calls {
		ids[i] = c.Cause.ID
	}
	focused := a.inFocus(ctx, ids)
	var alert api.Alert
	unseen := map[fleet.SessionID]bool{}
	for _, c := range calls {
		alert.Sessions, alert.Causes = append(alert.Sessions, c.Row), append(alert.Causes, c.Cause)
		unseen[c.Row.ID] = unseen[c.Row.ID] || !slices.Contains(focused, c.Cause.ID)
	}
	alert.Sessions = slices.Compact(alert.Sessions)
	for _, row := range alert.Sessions {
		if !unseen[row.ID] {
			alert.Viewed = append(alert.Viewed, row.ID)
		}
	}
	a.bystanders.tell(alert)
	a.TellPerson(alert)
}

// TellPerson tells the dashboards, or with none open the desktop. It does not block.
func (a *Alerts) TellPerson(alert api.Alert) {
	alert.ID = ledger.NewID[api.AlertID]()
	a.overhear(alert)
	if !a.dashboards.tell(alert) {
		a.tellDesktop(alert)
	}
}

// Follow sends an empty alert, and then each real one, until the context ends.
func (a *Alerts) Follow(ctx context.Context, req api.AlertRequest, send func(api.Alert) error) error {
	audience := &a.dashboards
	if req.Bystander {
		audience = &a.bystanders
	}
	alerts, leave := audience.join()
	defer leave()
	for alert := (api.Alert{}); ; {
		if err := send(alert); err != nil {
			return err
		}
		select {
		case alert = <-alerts:
		case <-ctx.Done():
			return nil
		}
	}
}

// Decline takes an alert back from a dashboard that nobody can see, or whose terminal shows no notifications.
func (a *Alerts) Decline(alert api.Alert) {
	if a.dashboards.decline(alert.ID) {
		a.tellDesktop(alert)
	}
}

func (a *Alerts) tellDesktop(alert api.Alert) {
	alert.Sessions = slices.DeleteFunc(slices.Clone(alert.Sessions), func(s api.Session) bool { return slices.Contains(alert.Viewed, s.ID) })
	if alert.IsEmpty() {
		return
	}
	a.group.Go(func(ctx context.Context) {
		a.settings.Refresh()
		if err := notify.Send(ctx, a.settings.Config().Notify, os.Environ(), alert); err != nil {
			slog.Warn("cannot notify", "error", err)
		}
	})
}
