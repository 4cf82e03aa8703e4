package daemon

import (
	"context"
	"fmt"
	"os"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/proc"
	"director/internal/text"
)

const (
	stopGrace   = 3 * time.Second
	stopTimeout = 15 * time.Second
	maxReason   = 200
)

func (d *daemon) stopSession(c call, req api.StopRequest) (api.Session, error) {
	_, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Session{}, err
	}
	m, err := d.end(c, s, text.Clip(text.Line(req.Reason), maxReason))
	if err != nil {
		return api.Session{}, err
	}
	return m.session(s.ID), nil
}

// end stops a session's processes, and returns a moment in which it has ended. It works on a full
// disk too, since the session may be what fills it.
func (d *daemon) end(ctx context.Context, s *fleet.Session, reason string) (*moment, error) {
	ended := func(f *fleet.Fleet) bool {
		now := f.Sessions[s.ID]
		return now == nil || !now.Live() || now.Process.Launch != s.Process.Launch
	}
	d.ledger.record(func(f *fleet.Fleet) {
		if !ended(f) {
			f.RequestStop(s.ID, reason)
		}
	})
	if err := d.endTree(s.Process.Launch, processOf(s.Process)); err != nil {
		return nil, fmt.Errorf("session %s was not stopped: %w", s, err)
	}
	ctx, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	if t := d.trackerOf(s); t != nil {
		select {
		case <-t.life.Done():
		case <-time.After(time.Second):
		}
	}
	for m := range d.ledger.moments(ctx) {
		if ended(m.Fleet) {
			return m, nil
		}
	}
	return nil, fmt.Errorf("session %s was stopped, but tmux has not confirmed it and may be suspended", s)
}

// endTree goes on whatever becomes of its caller, who may be in the tree.
func (d *daemon) endTree(launch fleet.LaunchID, root proc.Process) error {
	tree := proc.Tree{Root: root, Markers: []string{agent.Marker(launch)}, Spare: []int{os.Getpid(), d.tmux.Process().PID}}
	return tree.End(context.Background(), stopGrace)
}
