package daemon

import (
	"cmp"
	"fmt"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/terminals/tmux"
)

// find resolves a reference in the fleet as it is.
func (d *daemon) find(c call, ref string) (*ledger.State, *fleet.Session, error) {
	m := d.ledger.Now()
	s, err := m.FindSession(ref, c.caller)
	return m, s, err
}

// edit changes the session that a reference names at the moment of the change, and returns its view.
func (d *daemon) edit(c call, ref string, apply func(*fleet.Fleet, fleet.SessionID) error) (api.Session, error) {
	var id fleet.SessionID
	m, err := d.ledger.Change(func(f *fleet.Fleet) error {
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
	return m.SessionView(id), nil
}

func (d *daemon) showSession(c call, req api.SessionRef) (api.Session, error) {
	m, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Session{}, err
	}
	return m.SessionView(s.ID), nil
}

func (d *daemon) changeSession(c call, req api.SessionChange) (api.Session, error) {
	return d.edit(c, req.Session, func(f *fleet.Fleet, id fleet.SessionID) (err error) {
		if req.Name != nil {
			err = f.Rename(id, *req.Name)
		}
		if err == nil && req.Role != nil {
			err = declare(f, id, *req.Role)
		}
		if err == nil && req.Supervisor != nil {
			err = relink(f, id, *req.Supervisor, c.caller, f.Supervise)
		}
		if err == nil && req.Heir != nil {
			err = relink(f, id, *req.Heir, c.caller, f.HandOver)
		}
		if err == nil && req.Mission != nil {
			err = attach(f, id, cmp.Or(*req.Mission, "none"), req.WithChildren, c.caller)
		}
		if err == nil && req.Snoozed != nil {
			err = snooze(f, id, *req.Snoozed, req.SnoozeMinutes)
		}
		return err
	})
}

func declare(f *fleet.Fleet, id fleet.SessionID, word string) error {
	role, err := fleet.ParseRole(word)
	if err != nil {
		return usage(err)
	}
	f.Declare(id, role)
	return nil
}

func relink(f *fleet.Fleet, id fleet.SessionID, ref string, caller fleet.SessionID, link func(id, to fleet.SessionID, now time.Time) error) error {
	to, err := f.FindSessionOrNone(ref, caller)
	if err != nil {
		return err
	}
	return link(id, to, time.Now())
}

func attach(f *fleet.Fleet, id fleet.SessionID, ref string, withTeam bool, caller fleet.SessionID) error {
	mission, err := f.FindMissionOrNone(ref, caller)
	moving := []*fleet.Session{f.Sessions[id]}
	if withTeam {
		moving = append(moving, f.Team(id)...)
	}
	for _, s := range moving {
		if err == nil {
			err = f.Attach(s.ID, mission, time.Now())
		}
	}
	return err
}

const maxSnoozeMinutes = 365 * 24 * 60

func snooze(f *fleet.Fleet, id fleet.SessionID, on bool, minutes float64) error {
	switch {
	case !on:
		f.Unsnooze(id)
		return nil
	case minutes < 0 || minutes > maxSnoozeMinutes:
		return usage(fmt.Errorf("a snooze may last up to %d minutes, which is a year", maxSnoozeMinutes))
	case minutes == 0:
		return f.Snooze(id, time.Time{})
	default:
		return f.Snooze(id, time.Now().Add(time.Duration(minutes*float64(time.Minute))))
	}
}

func (d *daemon) fallout(c call, req api.SessionRef) ([]api.Session, error) {
	m, s, err := d.find(c, req.Session)
	if err != nil {
		return nil, err
	}
	views := []api.Session{}
	for _, exposed := range m.Fallout(s.ID) {
		views = append(views, m.SessionView(exposed.ID))
	}
	return views, nil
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
	if err = d.tmux.Start(c); err == nil {
		err = d.tmux.BindBack(c, d.settings.Config().Keys.Back())
	}
	return api.Terminal{Socket: d.home.TmuxSocket(), Target: tmux.Target(s.Process.Launch)}, err
}
