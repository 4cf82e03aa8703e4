// Package alerts is the daemon's side of notifying. It notices the sessions that turn red, and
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
	// An alert waits burstGap for more sessions to turn red, at most maxBurstGaps times.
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
	group    *async.Group
	tracker  notify.Tracker

	dashboards subscribers
	// bystanders are the daemons of other machines.
	bystanders subscribers
}

// New takes the sessions that are red now for old news.
func New(l *ledger.Ledger, s *settings.Settings, inFocus InFocus) *Alerts {
	a := &Alerts{ledger: l, settings: s, inFocus: inFocus, group: async.NewGroup(context.Background())}
	a.tracker.Turned(redIn(l.Now()))
	return a
}

// Run raises one alert for each burst of sessions that turn red, until the context ends.
func (a *Alerts) Run(ctx context.Context) {
	defer a.group.Stop()
	for range a.ledger.States(ctx) {
		if red := a.gatherBurst(ctx); len(red) > 0 {
			a.raise(ctx, red)
		}
	}
}

// redIn has exact times, so that two turns within one second are told apart.
func redIn(state *ledger.State) []api.Session {
	var red []api.Session
	for _, s := range state.Snapshot().Sessions {
		if s.Attention == fleet.NeedsYou {
			s.Since = state.Sessions[s.ID].Since
			red = append(red, s)
		}
	}
	return red
}

// gatherBurst returns the sessions that turn red close together, and stay so.
func (a *Alerts) gatherBurst(ctx context.Context) []api.Session {
	turned := map[fleet.SessionID]bool{}
	for range maxBurstGaps {
		async.Sleep(ctx, burstGap)
		more := a.tracker.Turned(redIn(a.ledger.Now()))
		if len(more) == 0 {
			break
		}
		for _, s := range more {
			turned[s.ID] = true
		}
	}
	var red []api.Session
	for _, s := range a.ledger.Now().Snapshot().Sessions {
		if turned[s.ID] && s.Attention == fleet.NeedsYou {
			red = append(red, s)
		}
	}
	return red
}

func (a *Alerts) raise(ctx context.Context, red []api.Session) {
	ctx, cancel := context.WithTimeout(ctx, focusTimeout)
	defer cancel()
	ids := make([]fleet.SessionID, len(red))
	for i, s := range red {
		ids[i] = s.ID
	}
	alert := api.Alert{Sessions: red, Viewed: a.inFocus(ctx, ids)}
	a.bystanders.tell(alert)
	a.TellPerson(alert)
}

// TellPerson tells the dashboards, or with none open the desktop. It does not block.
func (a *Alerts) TellPerson(alert api.Alert) {
	alert.ID = ledger.NewID[api.AlertID]()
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
	unseen := slices.DeleteFunc(slices.Clone(alert.Sessions), func(s api.Session) bool { return slices.Contains(alert.Viewed, s.ID) })
	if len(unseen) == 0 {
		return
	}
	a.group.Go(func(ctx context.Context) {
		a.settings.Refresh()
		if err := notify.Send(ctx, a.settings.Config().Notify, os.Environ(), unseen); err != nil {
			slog.Warn("cannot notify", "error", err)
		}
	})
}
