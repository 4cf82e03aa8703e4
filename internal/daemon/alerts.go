package daemon

import (
	"context"
	"log/slog"
	"os"
	"slices"
	"sync"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/notify"
)

const (
	// lull is how long an alert waits for more sessions to turn red, at most maxLulls times.
	lull     = 200 * time.Millisecond
	maxLulls = 10
	// focusPatience is how long an alert waits for tmux to say who is being looked at.
	focusPatience = 2 * time.Second
	recentAlerts  = 64
)

// dashboards is the clients that follow alerts.
type dashboards struct {
	mu   sync.Mutex
	open []chan api.Alert
	// owing counts, for each recent alert, the dashboards that were told and have not declined it.
	owing map[api.AlertID]int
}

// tell reports whether there was a dashboard to tell. One that has stopped reading is skipped.
func (ds *dashboards) tell(alert api.Alert) bool {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	if ds.owing == nil || len(ds.owing) > recentAlerts {
		ds.owing = map[api.AlertID]int{}
	}
	for _, dashboard := range ds.open {
		select {
		case dashboard <- alert:
			ds.owing[alert.ID]++
		default:
		}
	}
	return ds.owing[alert.ID] > 0
}

// decline reports whether this was the last dashboard that could have told the person.
func (ds *dashboards) decline(id api.AlertID) bool {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	if ds.owing[id] == 0 {
		return false
	}
	ds.owing[id]--
	return ds.owing[id] == 0
}

func (ds *dashboards) join() (alerts <-chan api.Alert, leave func()) {
	ds.mu.Lock()
	defer ds.mu.Unlock()
	dashboard := make(chan api.Alert, 4)
	ds.open = append(ds.open, dashboard)
	return dashboard, func() {
		ds.mu.Lock()
		defer ds.mu.Unlock()
		ds.open = slices.DeleteFunc(ds.open, func(other chan api.Alert) bool { return other == dashboard })
	}
}

func (d *daemon) alerts(c call, req api.AlertRequest, send func(api.Alert) error) error {
	audience := &d.dashboards
	if req.Bystander {
		audience = &d.bystanders
	}
	alerts, leave := audience.join()
	defer leave()
	for alert := (api.Alert{}); ; {
		if err := send(alert); err != nil {
			return err
		}
		select {
		case alert = <-alerts:
		case <-c.Done():
			return nil
		}
	}
}

// announce raises one alert for each burst of sessions that turn red after the given moment.
func (d *daemon) announce(start *moment) {
	var tracker notify.Tracker
	tracker.Turned(start.red())
	for range d.ledger.moments(d.life) {
		if red := d.gather(&tracker); len(red) > 0 {
			d.raise(red)
		}
	}
}

// red has exact times, so that two turns within one second are told apart.
func (m *moment) red() []api.Session {
	var red []api.Session
	for _, s := range m.snapshot().Sessions {
		if s.Attention == fleet.NeedsYou {
			s.Since = m.Sessions[s.ID].Since
			red = append(red, s)
		}
	}
	return red
}

// gather returns the sessions that turn red before a lull, and stay so.
func (d *daemon) gather(tracker *notify.Tracker) []api.Session {
	turned := map[fleet.SessionID]bool{}
	for range maxLulls {
		pause(d.life, lull)
		more := tracker.Turned(d.ledger.now().red())
		if len(more) == 0 {
			break
		}
		for _, s := range more {
			turned[s.ID] = true
		}
	}
	var red []api.Session
	for _, s := range d.ledger.now().snapshot().Sessions {
		if turned[s.ID] && s.Attention == fleet.NeedsYou {
			red = append(red, s)
		}
	}
	return red
}

func (d *daemon) raise(red []api.Session) {
	ctx, cancel := context.WithTimeout(d.life, focusPatience)
	defer cancel()
	inFocus, _ := d.tmux.InFocus(ctx) // In doubt, the person is told.
	alert, now := api.Alert{Sessions: red}, d.ledger.now()
	for _, s := range red {
		if record := now.Sessions[s.ID]; record != nil && inFocus[record.Process.Launch] {
			alert.Viewed = append(alert.Viewed, s.ID)
		}
	}
	d.bystanders.tell(alert)
	d.tellPerson(alert)
}

// tellPerson tells the dashboards, or with none open the desktop.
func (d *daemon) tellPerson(alert api.Alert) {
	if alert.ID = newID[api.AlertID](); !d.dashboards.tell(alert) {
		d.tellDesktop(alert)
	}
}

func (d *daemon) decline(_ call, alert api.Alert) (api.None, error) {
	if d.dashboards.decline(alert.ID) {
		d.tellDesktop(alert)
	}
	return api.None{}, nil
}

func (d *daemon) tellDesktop(alert api.Alert) {
	unseen := slices.DeleteFunc(slices.Clone(alert.Sessions), func(s api.Session) bool { return slices.Contains(alert.Viewed, s.ID) })
	if len(unseen) == 0 {
		return
	}
	d.refreshSettings()
	go func() {
		if err := notify.Send(d.life, d.config().Notify, os.Environ(), unseen); err != nil {
			slog.Warn("cannot notify", "error", err)
		}
	}()
}
