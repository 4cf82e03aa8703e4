package daemon

import (
	"fmt"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/tmux"
)

// find resolves a reference in the fleet as it is.
func (d *daemon) find(c call, ref string) (*moment, *fleet.Session, error) {
	m := d.ledger.now()
	s, err := m.FindSession(ref, c.caller)
	return m, s, err
}

// edit changes the session that a reference names at the moment of the change, and returns its view.
func (d *daemon) edit(c call, ref string, apply func(*fleet.Fleet, fleet.SessionID) error) (api.Session, error) {
	var id fleet.SessionID
	m, err := d.ledger.change(func(f *fleet.Fleet) error {
		s, err := f.FindSession(ref, c.caller)
		if err != nil {
			return err
		}
		id = s.ID
		return apply(f, id)
	})
	if err != nil {
		return api.Session{}, err
	}
	return m.session(id), nil
}

func (d *daemon) showSession(c call, req api.SessionRef) (api.Session, error) {
	m, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Session{}, err
	}
	return m.session(s.ID), nil
}

func (d *daemon) changeSession(c call, req api.SessionChange) (api.Session, error) {
	return d.edit(c, req.Session, func(f *fleet.Fleet, id fleet.SessionID) error {
		if req.Name != nil {
			if err := f.Rename(id, *req.Name); err != nil {
				return err
			}
		}
		if req.Role != nil {
			role, err := fleet.ParseRole(*req.Role)
			if err != nil {
				return usage(err)
			}
			f.Declare(id, role)
		}
		if req.Supervisor != nil {
			supervisor, err := f.FindSupervisor(*req.Supervisor, c.caller)
			if err != nil {
				return err
			}
			if err := f.Supervise(id, supervisor); err != nil {
				return err
			}
		}
		if req.Mission != nil {
			return moveToMission(f, id, *req.Mission, time.Now())
		}
		return nil
	})
}

func moveToMission(f *fleet.Fleet, id fleet.SessionID, ref string, _ time.Time) error {
	if ref == "" {
		f.Detach(id)
		return nil
	}
	mission, err := f.FindMission(ref)
	if err != nil {
		return err
	}
	return f.Attach(id, mission.ID)
}

func (d *daemon) fallout(c call, req api.SessionRef) ([]api.Session, error) {
	m, s, err := d.find(c, req.Session)
	if err != nil {
		return nil, err
	}
	return m.sessions(m.Fallout(s.ID)), nil
}

func (d *daemon) removeSession(c call, req api.SessionRef) (api.Session, error) {
	m, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Session{}, err
	}
	_, err = d.edit(c, string(s.ID), (*fleet.Fleet).Remove)
	return m.session(s.ID), err
}

func (d *daemon) findTerminal(c call, req api.SessionRef) (api.Terminal, error) {
	_, s, err := d.find(c, req.Session)
	switch {
	case err != nil:
		return api.Terminal{}, err
	case !s.Live():
		return api.Terminal{}, fmt.Errorf("session %s has ended: restart it, or read its last screen with `director session buffer %d`", s, s.Number)
	case s.ID == c.caller:
		return api.Terminal{}, fmt.Errorf("session %s cannot be shown inside itself: name another", s)
	}
	return api.Terminal{Socket: d.home.TmuxSocket(), Target: tmux.Target(s.Process.Launch)}, d.tmux.Start(c)
}
