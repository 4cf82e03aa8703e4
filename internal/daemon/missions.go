package daemon

import (
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
)

func (d *daemon) createMission(c call, req api.MissionRequest) (api.Mission, error) {
	id := ledger.NewID[fleet.MissionID]()
	state, err := d.ledger.Change(func(f *fleet.Fleet) error { return f.CreateMission(id, req.Name, req.Why, c.caller, time.Now()) })
	if err != nil {
		return api.Mission{}, err
	}
	return state.MissionView(id), nil
}

func (d *daemon) showMission(c call, req api.MissionRef) (api.Mission, error) {
	state := d.ledger.Now()
	mission, err := state.FindMission(req.Mission, c.caller)
	if err != nil {
		return api.Mission{}, err
	}
	view := state.MissionView(mission.ID)
	view.Timeline = api.TimelineOf(mission)
	return view, nil
}

// editMission is edit for a mission.
func (d *daemon) editMission(c call, ref string, apply func(*fleet.Fleet, fleet.MissionID) error) (api.Mission, error) {
	var id fleet.MissionID
	state, err := d.ledger.Change(func(f *fleet.Fleet) error {
		mission, err := f.FindMission(ref, c.caller)
		if err != nil {
			return err
		}
		id = mission.ID
		return apply(f, id)
	})
	if err != nil {
		return api.Mission{}, err
	}
	return state.MissionView(id), nil
}

func (d *daemon) changeMission(c call, req api.MissionChange) (api.Mission, error) {
	return d.editMission(c, req.Mission, func(f *fleet.Fleet, id fleet.MissionID) (err error) {
		if req.Name != nil {
			err = f.RenameMission(id, *req.Name)
		}
		if err == nil && req.Why != nil {
			err = f.SetWhy(id, *req.Why)
		}
		if err == nil && req.State == fleet.Removed {
			err = f.CheckBudget(id, d.sender(c), "remove it")
		}
		if err == nil && req.State != "" {
			err = f.MoveMission(id, req.State, c.caller, time.Now())
		}
		return err
	})
}

func (d *daemon) addTask(c call, req api.TaskRequest) (task api.Task, err error) {
	_, err = d.editMission(c, req.Mission, func(f *fleet.Fleet, id fleet.MissionID) error {
		number, err := f.AddTask(id, req.Title)
		if err == nil {
			task, err = changeTask(f, id, api.TaskChange{Number: number, Assignee: req.Assignee, After: &req.After}, c.caller)
		}
		return err
	})
	return task, err
}

func (d *daemon) changeTask(c call, req api.TaskChange) (task api.Task, err error) {
	_, err = d.editMission(c, req.Mission, func(f *fleet.Fleet, id fleet.MissionID) (err error) {
		task, err = changeTask(f, id, req, c.caller)
		return err
	})
	return task, err
}

func (d *daemon) editTask(c call, req api.TaskEdit) (task api.Task, err error) {
	_, err = d.editMission(c, req.Mission, func(f *fleet.Fleet, id fleet.MissionID) error {
		if req.Title != nil {
			if err := f.RenameTask(id, req.Number, *req.Title); err != nil {
				return err
			}
		}
		if err := f.ShiftTask(id, req.Number, req.Shift); err != nil {
			return err
		}
		edited, err := f.Missions[id].Task(req.Number)
		task = api.TaskOf(f, f.Missions[id], edited)
		return err
	})
	return task, err
}

func changeTask(f *fleet.Fleet, id fleet.MissionID, req api.TaskChange, caller fleet.SessionID) (api.Task, error) {
	was := f.Missions[id]
	if req.After != nil {
		if err := f.OrderTask(id, req.Number, *req.After); err != nil {
			return api.Task{}, err
		}
	}
	if req.Assignee != "" {
		assignee, err := f.FindSessionOrNone(req.Assignee, caller)
		if err == nil {
			err = f.AssignTask(id, req.Number, assignee)
		}
		if err != nil {
			return api.Task{}, err
		}
	}
	if req.State != "" {
		if err := f.MoveTask(id, req.Number, req.State, caller, time.Now()); err != nil {
			return api.Task{}, err
		}
	}
	task, err := f.Missions[id].Task(req.Number)
	if err == nil && req.Remove {
		err = f.RemoveTask(id, req.Number)
	}
	f.TellOfTasks(was, caller, time.Now())
	return api.TaskOf(f, f.Missions[id], task), err
}
