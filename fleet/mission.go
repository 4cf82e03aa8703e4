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
	ID      MissionID    `json:"id"`
	Name    string       `json:"name"`
	Why     string       `json:"why,omitempty"`
	State   MissionState `json:"state"`
	Created time.Time    `json:"created"`
	Tasks   []Task       `json:"tasks,omitempty"`
}

// CreateMission adds an active mission with nobody on it.
func (f *Fleet) CreateMission(id MissionID, name, why string, now time.Time) error {
	name, err := checkName("mission name", name)
	if err != nil {
		return err
	}
	if err := checkText("why", why); err != nil {
		return err
	}
	f.Missions[id] = &Mission{ID: id, Name: name, Why: why, State: Active, Created: now}
	return nil
}

// Attach puts a session on a mission, and so takes it off any other.
func (f *Fleet) Attach(id SessionID, mission MissionID) error {
	if err := f.Missions[mission].checkActive(); err != nil {
		return err
	}
	edit(f.Sessions, id).Mission = mission
	return nil
}

// Detach takes a session off its mission.
func (f *Fleet) Detach(id SessionID) { edit(f.Sessions, id).Mission = "" }

func (m *Mission) checkActive() error {
	if m.State != Active {
		return fmt.Errorf("mission %q is %s: reopen it first", m.Name, m.State)
	}
	return nil
}
