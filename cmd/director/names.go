package main

import (
	"strings"

	"director/fleet"
	"director/internal/api"
)

// names turns the ids in an answer into words.
type names struct {
	sessions map[fleet.SessionID]api.Session
	missions map[fleet.MissionID]api.Mission
}

func namesIn(snapshot api.Snapshot) names {
	n := names{map[fleet.SessionID]api.Session{}, map[fleet.MissionID]api.Mission{}}
	for _, s := range snapshot.Sessions {
		n.sessions[s.ID] = s
	}
	for _, m := range snapshot.Missions {
		n.missions[m.ID] = m
	}
	return n
}

// names asks the daemon. If that fails, ids stand for themselves.
func (a *app) names() names {
	snapshot, _ := ask(a, api.Fleet, api.None{})
	return namesIn(snapshot)
}

func (n names) session(id fleet.SessionID) string {
	if s, known := n.sessions[id]; known {
		return label(s)
	}
	return orDash(id)
}

func (n names) sessionList(ids fleet.SessionIDs) string {
	var labels []string
	for _, id := range ids.All() {
		labels = append(labels, n.session(id))
	}
	return strings.Join(labels, ", ")
}

func (n names) mission(id fleet.MissionID) string {
	if m, known := n.missions[id]; known {
		return m.Name
	}
	return orDash(id)
}

func orDash[S ~string](s S) string {
	if s == "" {
		return "-"
	}
	return string(s)
}
