package api

import "director/fleet"

// Mission is a mission as every client sees it.
type Mission struct {
	ID       fleet.MissionID    `json:"id"`
	Name     string             `json:"name"`
	Why      string             `json:"why"`
	State    fleet.MissionState `json:"state"`
	Sessions []fleet.SessionID  `json:"sessions"`
	Tasks    []Task             `json:"tasks"`
}

// Task is one piece of a mission.
type Task struct {
	Number   int             `json:"number"`
	Title    string          `json:"title"`
	State    fleet.TaskState `json:"state"`
	Assignee fleet.SessionID `json:"assignee"`
}

// MissionRef names a mission in any way that a person can.
type MissionRef struct {
	Mission string `json:"mission"`
}

// MissionRequest asks for a new mission.
type MissionRequest struct {
	Name string `json:"name"`
	Why  string `json:"why,omitempty"`
}
