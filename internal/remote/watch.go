package remote

import (
	"errors"
	"fmt"
	"time"

	"director/internal/api"
)

const (
	retryInterval = 500 * time.Millisecond
	// alertInterval keeps a broken host from flooding the desktop.
	alertInterval = 200 * time.Millisecond
	// maxSessions is far more than a daemon holds, and bounds what a broken one can make this one hold.
	maxSessions = 20_000
)

var errTooMany = fmt.Errorf("it tells of more than %d sessions: remove those that have ended", maxSessions)

// watch keeps a peer's fleet up to date, for as long as it is a host.
func (hs *Hosts) watch(p *peer) {
	for {
		// A daemon that was stopped there stays stopped, until somebody here looks at it.
		client := api.Through(crossing{peer: p, merged: true, passive: hs.onlookers.Load() == 0})
		heard := false
		err := api.Watch(p.life, client, func(snapshot api.Snapshot) error {
			if len(snapshot.Sessions) > maxSessions {
				return errTooMany
			}
			if !heard {
				heard = true
				go hs.listen(p, client)
			}
			p.hear(snapshot)
			hs.events.Changed()
			return nil
		})
		if p.lose(err) {
			hs.events.Changed()
		}
		select {
		case <-p.life.Done():
			return
		case <-p.retry:
		case <-time.After(retryInterval):
		}
	}
}

// listen passes a peer's alerts on. It ends when the watch does, with the link or the daemon there.
func (hs *Hosts) listen(p *peer, client *api.Client) {
	_ = api.Alerts.Follow(p.life, client, api.AlertRequest{Bystander: true}, func(alert api.Alert) error {
		for i := range alert.Sessions {
			alert.Sessions[i].Name += " @" + p.Name
		}
		if len(alert.Sessions) > 0 {
			hs.events.Alert(alert)
			time.Sleep(alertInterval)
		}
		return nil
	})
}

func (p *peer) hear(snapshot api.Snapshot) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.fleet.State != api.Connected {
		p.fleet.State, p.fleet.Since, p.fleet.Error, p.fleet.Version = api.Connected, now(), "", p.link.version
	}
	p.checking = false
	p.fleet.Snapshot, p.fleet.Sessions, p.fleet.Tally = snapshot, len(snapshot.Sessions), api.Count(snapshot.Sessions)
}

// lose keeps the last snapshot, and reports whether there is anything new to tell.
func (p *peer) lose(err error) bool {
	var away unreachable
	if errors.As(err, &away) {
		err = away.cause
	}
	if errors.Is(err, api.ErrDisconnected) || errors.Is(err, errDropped) {
		err = errDropped
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	news := p.checking || p.fleet.Error != err.Error()
	if p.fleet.State == api.Connected {
		p.fleet.Since = now()
	}
	p.fleet.State, p.fleet.Error, p.checking = api.Unreachable, err.Error(), false
	return news
}

// check has a host that is out of reach tried again at once.
func (p *peer) check() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.fleet.State != api.Connected {
		p.checking = true
		select {
		case p.retry <- struct{}{}:
		default:
		}
	}
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }
