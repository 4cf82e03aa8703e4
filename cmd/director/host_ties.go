package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"director/internal/api"
)

// searchTimeout is how long a refusal waits for other hosts, only to be worded better.
const searchTimeout = 2 * time.Second

// tie is a reference by which a request would join something to a Supervisor or a mission.
type tie struct {
	ref       *string
	toMission bool
	// rule is why both ends must be on one host.
	rule string
}

func tiesOf[Request any](request Request) []tie {
	supervisor := func(ref *string) tie { return tie{ref, false, "a Supervisor must be on the same host as its sessions"} }
	const crewRule = "a mission must be on the same host as its sessions"
	switch r := any(request).(type) {
	case api.SpawnRequest:
		return []tie{supervisor(&r.Supervisor), {&r.Mission, true, crewRule}}
	case api.SessionChange:
		switch {
		case r.Mission != nil:
			return []tie{{r.Mission, true, crewRule}, {&r.Session, false, crewRule}}
		case r.Supervisor != nil, r.Heir != nil:
			return []tie{supervisor(cmp.Or(r.Supervisor, r.Heir)), supervisor(&r.Session)}
		}
	case api.RunRequest:
		return tiesOf(r.SpawnRequest)
	case api.ForkRequest:
		return tiesOf(r.SpawnRequest)
	case api.ImportRequest:
		return tiesOf(r.SpawnRequest)
	case api.StopRequest:
		return []tie{supervisor(&r.Heir)}
	case api.TaskRequest:
		return []tie{{&r.Assignee, false, crewRule}}
	case api.TaskChange:
		return []tie{{&r.Assignee, false, crewRule}}
	}
	return nil
}

// explainTies says so when a daemon refused a reference because it means something on another host.
func (a *app) explainTies(err error, ties []tie) error {
	var refusal *api.Error
	if len(ties) == 0 || !errors.As(err, &refusal) || refusal.Unreachable {
		return err
	}
	hosts, _ := a.hosts()
	places := map[string]*api.Client{"": a.client}
	for _, h := range hosts {
		if h.State == api.Connected {
			places[strings.ToLower(h.Name)] = a.client.On(h.Name)
		}
	}
	target := strings.ToLower(a.host)
	if len(places) == 1 || places[target] == nil {
		return err
	}
	ctx, cancel := context.WithTimeout(a.ctx, searchTimeout)
	defer cancel()
	for _, t := range ties {
		if *t.ref == "" || strings.EqualFold(*t.ref, "none") || !t.missing(ctx, places[target]) {
			continue
		}
		for name, client := range places {
			if t.find(ctx, client) == nil {
				return fmt.Errorf("%q is on %s, not on %s, and %s: name one that is", *t.ref, place(name), place(target), t.rule)
			}
		}
	}
	return err
}

func (t tie) find(ctx context.Context, client *api.Client) (err error) {
	if t.toMission {
		_, err = api.ShowMission.Call(ctx, client, api.MissionRef{Mission: *t.ref})
	} else {
		_, err = api.ShowSession.Call(ctx, client, api.SessionRef{Session: *t.ref})
	}
	return err
}

// missing is false for a reference that is only ambiguous, as its own refusal says more.
func (t tie) missing(ctx context.Context, client *api.Client) bool {
	err := t.find(ctx, client)
	return err != nil && !strings.Contains(err.Error(), "ambiguous")
}

func place(host string) string {
	if host == "" {
		return "this machine"
	}
	return "host " + host
}
