package daemon

import (
	"cmp"
	"fmt"
	"time"

	"director/fleet"
	"director/internal/agent/guide"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/usage"
)

// find resolves a reference in the fleet as it is.
func (d *daemon) find(c call, ref string) (*ledger.State, *fleet.Session, error) {
	state := d.ledger.Now()
	s, err := state.FindSession(ref, c.caller)
	return state, s, err
}

// edit changes the session that a reference names at the moment of the change, and returns its view.
func (d *daemon) edit(c call, ref string, apply func(*fleet.Fleet, fleet.SessionID) error) (api.Session, error) {
	var id fleet.SessionID
	state, err := d.ledger.Change(func(f *fleet.Fleet) error {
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
	return state.SessionView(id), nil
}

func (d *daemon) showSession(c call, req api.SessionRef) (api.Session, error) {
	state, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Session{}, err
	}
	return state.SessionView(s.ID), nil
}

func (d *daemon) changeSession(c call, req api.SessionChange) (api.Session, error) {
	if req.Mission != nil {
		d.countBeforeMove(c, req.Session)
	}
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
			err = attach(f, id, cmp.Or(*req.Mission, "none"), req.WithChildren, d.sender(c))
		}
		if err == nil && req.Snoozed != nil {
			err = snooze(f, id, *req.Snoozed, req.SnoozeMinutes)
		}
		return err
	})
}

// countBeforeMove leaves what a session and its team have spent so far with the missions that they are on.
func (d *daemon) countBeforeMove(c call, ref string) {
	if state, s, err := d.find(c, ref); err == nil {
		ids := []fleet.SessionID{s.ID}
		for _, member := range state.Team(s.ID) {
			ids = append(ids, member.ID)
		}
		d.meters.CatchUp(usage.Timeout, ids...)
	}
}

func declare(f *fleet.Fleet, id fleet.SessionID, word string) error {
	role, err := fleet.ParseRole(word)
	if err != nil {
		return api.Usage(err)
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
		if err == nil && s.Mission != mission {
			err = f.CheckBudget(s.Mission, caller, "take a session off it")
		}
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
		return api.Usage(fmt.Errorf("a snooze may last up to %d minutes, which is a year", maxSnoozeMinutes))
	case minutes == 0:
		return f.Snooze(id, time.Time{})
	default:
		return f.Snooze(id, time.Now().Add(time.Duration(minutes*float64(time.Minute))))
	}
}

func (d *daemon) fallout(c call, req api.SessionRef) ([]api.Session, error) {
	state, s, err := d.find(c, req.Session)
	if err != nil {
		return nil, err
	}
	views := []api.Session{}
	for _, exposed := range state.Fallout(s.ID) {
		views = append(views, state.SessionView(exposed.ID))
	}
	return views, nil
}

func (d *daemon) explain(c call, req api.SessionRef) (api.Explanation, error) {
	state, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Explanation{}, err
	}
	e := api.Explanation{Session: state.SessionView(s.ID), Source: s.Source, Conversation: s.Program.Conversation}
	e.Signals, e.Options = d.terminals.Evidence(s)
	return e, nil
}

func (d *daemon) showGuide(c call, req api.SessionRef) (api.Guide, error) {
	state, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Guide{}, err
	}
	text, err := guide.For(state.Fleet, s.ID, d.settings.Agents().AgentNames())
	return api.Guide{Text: text}, err
}
