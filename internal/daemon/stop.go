package daemon

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/system/proc"
	"director/internal/text"
)

const (
	stopGrace   = 3 * time.Second
	stopTimeout = 15 * time.Second
	maxReason   = 200
)

func (d *daemon) stopSession(c call, req api.StopRequest) (api.Session, error) {
	m, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Session{}, err
	}
	if req.Heir != "" {
		if _, err := d.changeSession(c, api.SessionChange{Session: string(s.ID), Heir: &req.Heir}); err != nil {
			return api.Session{}, err
		}
	}
	stopping := []*fleet.Session{s}
	if req.Team && req.Heir == "" {
		stopping = append(stopping, m.Team(s.ID)...)
	}
	for _, rank := range slices.Backward(m.Ranks(stopping)) {
		var ending sync.WaitGroup
		failures := make([]error, len(rank))
		for i, s := range rank {
			ending.Go(func() { failures[i] = d.end(c, s, text.Clip(text.Line(req.Reason), maxReason)) })
		}
		if ending.Wait(); cmp.Or(failures...) != nil {
			return api.Session{}, cmp.Or(failures...)
		}
	}
	return d.ledger.Now().SessionView(s.ID), nil
}

// end stops a session's processes, and returns once its end is recorded. It works on a full disk
// too, since the session may be what fills it.
func (d *daemon) end(c call, s *fleet.Session, reason string) error {
	same := func(f *fleet.Fleet) bool {
		return f.Sessions[s.ID] != nil && f.Sessions[s.ID].Process.Launch == s.Process.Launch
	}
	d.ledger.Record(func(f *fleet.Fleet) {
		if same(f) {
			f.RequestStop(s.ID, c.caller, reason)
		}
	})
	if err := d.endTree(s.Process.Launch, processOf(s.Process)); err != nil {
		return fmt.Errorf("session %s was not stopped: %w", s, err)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(c), stopTimeout)
	defer cancel()
	if t := d.trackerOf(s); t != nil {
		select {
		case <-t.life.Done():
		case <-time.After(time.Second):
		}
	}
	for m := range d.ledger.States(ctx) {
		if !same(m.Fleet) || !m.Sessions[s.ID].Live() {
			return nil
		}
	}
	return fmt.Errorf("session %s was stopped, but tmux has not confirmed it and may be suspended", s)
}

// endTree goes on whatever becomes of its caller, who may be in the tree.
func (d *daemon) endTree(launch fleet.LaunchID, root proc.Process) error {
	tree := proc.Tree{Root: root, Markers: []string{agent.Marker(launch)}, Spare: []int{os.Getpid(), d.tmux.Process().PID}}
	return tree.End(context.Background(), stopGrace)
}
