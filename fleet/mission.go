package fleet

import (
	"fmt"
	"time"
)

// MissionID names a mission for good. The empty id is "no mission".
type MissionID string

// MissionState says whether a mission is still being worked on.
type MissionState string

// The states of a mission.
const (
	Active   MissionState = "active"
	Complete MissionState = "complete"
	Removed  MissionState = "removed"
)

// Mission is an undertaking. It contains no sessions: they point to it. The tags are the stored format.
type Mission struct {
	ID       MissionID    `json:"id"`
	Name     string       `json:"name"`
	Why      string       `json:"why,omitempty"`
	State    MissionState `json:"state"`
	Created  time.Time    `json:"created"`
	Tasks    []Task       `json:"tasks,omitempty"`
	LastTask int          `json:"last_task,omitempty"`
	Timeline []Entry      `json:"timeline,omitempty"`
	// After has, for a task's number, those of the tasks that come before it.
	After map[int][]int `json:"after,omitempty"`

	Decisions []Decision `json:"decisions,omitempty"`
	// Usage is all that sessions spent while they were on it.
	Usage  Usage  `json:"usage,omitzero"`
	Budget Budget `json:"budget,omitzero"`
}

// CreateMission adds an active mission with nobody on it.
func (f *Fleet) CreateMission(id MissionID, name, why string, by SessionID, now time.Time) error {
	name, err := checkName("mission name", name)
	if err != nil {
		return err
	}
	if err := checkText("why", why); err != nil {
		return err
	}
	f.Missions[id] = &Mission{ID: id, Name: name, Why: why, State: Active, Created: now}
	f.log(id, f.Sessions[by], Created, "", now)
	return nil
}

// RenameMission gives a mission a new name.
func (f *Fleet) RenameMission(id MissionID, name string) error {
	name, err := checkName("mission name", name)
	if err == nil {
		edit(f.Missions, id).Name = name
	}
	return err
}

// SetWhy says what a mission is for.
func (f *Fleet) SetWhy(id MissionID, why string) error {
	err := checkText("why", why)
	if err == nil {
		edit(f.Missions, id).Why = why
	}
	return err
}

// MoveMission completes, removes or reopens a mission. Its sessions and tasks stay as they are.
func (f *Fleet) MoveMission(id MissionID, state MissionState, by SessionID, now time.Time) error {
	deed, known := map[MissionState]Deed{Active: Reopened, Complete: Completed, Removed: Dropped}[state]
	switch m := f.Missions[id]; {
	case !known:
		return fmt.Errorf("%q is not a mission's state: use active, complete or removed", state)
	case m.State == Removed && state == Complete:
		return m.checkActive()
	case m.State != state:
		edit(f.Missions, id).State = state
		f.log(id, f.Sessions[by], deed, "", now)
	}
	return nil
}

// Attach puts a session on an active mission, or on none if that id is empty, and so takes it off
// any other.
func (f *Fleet) Attach(id SessionID, mission MissionID, now time.Time) error {
	if mission != "" {
		if err := f.Missions[mission].checkActive(); err != nil {
			return err
		}
	}
	if s := f.Sessions[id]; s.Mission != mission {
		f.log(s.Mission, s, Left, "", now)
		f.log(mission, s, Joined, "", now)
		edit(f.Sessions, id).Mission = mission
	}
	return nil
}

func (m *Mission) checkActive() error {
	if m.State != Active {
		return fmt.Errorf("mission %q is %s: reopen it first", m.Name, m.State)
	}
	return nil
}
