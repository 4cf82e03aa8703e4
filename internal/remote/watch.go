package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"director/internal/api"
	"director/internal/system/async"
)

const (
	retryInterval = time.Second
	probeInterval = 5 * time.Second
	// alertInterval keeps a broken host from flooding the desktop.
	alertInterval = 200 * time.Millisecond
	// maxSessions is far more than a daemon holds, and bounds what a broken one can make this one hold.
	maxSessions = 20_000
)

var (
	errTooMany = fmt.Errorf("it tells of more than %d sessions: remove those that have ended", maxSessions)
	errSilent  = errors.New("its daemon does not answer, and may be suspended or short of memory")
)

// watch keeps a peer's fleet up to date, for as long as it is a host.
func (hs *Hosts) watch(p *peer) {
	for {
		if p.lose(hs.follow(p)) {
			hs.changed.Fire()
		}
		select {
		case <-p.ctx.Done():
			return
		case <-p.retry:
		case <-time.After(retryInterval):
		}
	}
}

// follow returns once what is known of the peer is no longer current, with the reason.
func (hs *Hosts) follow(p *peer) error {
	l, err := p.connection(p.ctx, false)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(p.ctx)
	defer stop(nil)
	// A daemon that was stopped there stays stopped, until somebody here looks at it.
	client := api.Through(crossing{peer: p, merged: true, passive: hs.onlookers.Load() == 0})
	hs.group.Go(func(context.Context) {
		// The timeout is past the link's own, so that a dead link is named as one.
		if api.AwaitSilence(ctx, api.Through(crossing{peer: p, passive: true}), probeInterval, quietLimit+pingTimeout+time.Second) {
			stop(errSilent)
		}
	})
	hs.group.Go(func(context.Context) { hs.followAlerts(ctx, p, client) })
	err = api.Watch(ctx, client, func(snapshot api.Snapshot) error {
		if len(snapshot.Sessions) > maxSessions {
			return errTooMany
		}
		p.hear(l.version, snapshot)
		hs.changed.Fire()
		return nil
	})
	if errors.Is(err, api.ErrDisconnected) {
		err = errDropped
	}
	return cmp.Or(context.Cause(ctx), context.Cause(l.ctx), err)
}

func (hs *Hosts) followAlerts(ctx context.Context, p *peer, client *api.Client) {
	// The fleet's own stream reports a broken link.
	_ = api.Alerts.Follow(ctx, client, api.AlertRequest{Bystander: true}, func(alert api.Alert) error {
		alert.Sessions, alert.Causes = withHostName(alert.Sessions, p.Name), withHostName(alert.Causes, p.Name)
		if !alert.IsEmpty() {
			hs.alert(alert)
			async.Sleep(ctx, alertInterval)
		}
		return nil
	})
}

// withHostName returns a copy of a host's sessions, named as a notification names them.
func withHostName(sessions []api.Session, host string) []api.Session {
	sessions = slices.Clone(sessions)
	for i := range sessions {
		sessions[i].Name += " @" + host
		if sessions[i].Gist != "" {
			sessions[i].Gist += " @" + host
		}
	}
	return sessions
}

func (p *peer) hear(version string, snapshot api.Snapshot) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.fleet.State != api.Connected {
		p.fleet.Since = now()
	}
	p.fleet.State, p.fleet.Error, p.fleet.Version, p.checking = api.Connected, "", version, false
	p.fleet.Snapshot, p.fleet.Sessions, p.fleet.Tally = snapshot, len(snapshot.Sessions), api.Count(snapshot.Sessions)
}

// lose keeps the last snapshot, and reports whether there is anything new to tell.
func (p *peer) lose(err error) bool {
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
