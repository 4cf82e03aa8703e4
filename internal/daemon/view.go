package daemon

import (
	"cmp"
	"slices"
	"time"

	"director/fleet"
	"director/internal/api"
)

// snapshotOf is the fleet as clients see it.
func snapshotOf(f *fleet.Fleet, warnings []string) api.Snapshot {
	slices.Sort(warnings)
	snapshot := api.Snapshot{Sessions: make([]api.Session, 0, len(f.Sessions)), Missions: []api.Mission{}, Warnings: warnings}
	standings := f.Resolve()
	crews := map[fleet.MissionID][]fleet.SessionID{}
	for _, s := range f.Roster() {
		view := sessionView(f, s, standings[s.ID])
		snapshot.Sessions = append(snapshot.Sessions, view)
		crews[view.Mission] = append(crews[view.Mission], s.ID)
	}
	for _, m := range f.Agenda() {
		snapshot.Missions = append(snapshot.Missions, missionView(f, m, crews[m.ID]))
	}
	snapshot.Runs = runSummaries(f, fleet.Stage.Open)
	return snapshot
}

func sessionView(f *fleet.Fleet, s *fleet.Session, st fleet.Standing) api.Session {
	inbox := f.Inbox(s.ID)
	view := api.Session{
		ID: s.ID, Number: s.Number, Name: s.Name, Agent: s.Program.Agent, Dir: s.Program.Dir, PID: s.Process.PID,
		State: s.State, BlockedOn: s.BlockedOn, Detail: s.Detail, Since: stamp(s.Since), ExitCode: s.ExitCode, Lost: s.Lost,
		Role: st.Role, DeclaredRole: s.Declared, DerivedRole: st.Derived, Badge: st.Role.Badge(),
		Attention: st.Attention, Unattended: st.Unattended, Orphaned: st.Orphaned,
		Explanation: st.Explanation, AttentionReason: st.AttentionReason,
		Supervisor: s.Supervisor, Parent: s.Parent,
		Unread: len(inbox.Unread), WakeLimited: inbox.Limited, Queued: len(f.Queued(s.ID)), Settled: f.Settled(s.ID),
		Snoozed: s.Snoozed, SnoozedUntil: stamp(s.SnoozedUntil), Work: workView(f, s),
	}
	if m := f.Missions[s.Mission]; m != nil && m.State != fleet.Removed {
		view.Mission = m.ID
	}
	return view
}

func missionView(f *fleet.Fleet, m *fleet.Mission, crew []fleet.SessionID) api.Mission {
	view := api.Mission{ID: m.ID, Name: m.Name, Why: m.Why, State: m.State, Sessions: append([]fleet.SessionID{}, crew...), Tasks: []api.Task{}}
	for _, t := range m.Tasks {
		view.Tasks = append(view.Tasks, taskView(f, t))
	}
	return view
}

func taskView(f *fleet.Fleet, t fleet.Task) api.Task {
	view := api.Task{Number: t.Number, Title: t.Title, State: t.State, NeedsAssignee: f.NeedsAssignee(t)}
	if f.Sessions[t.Assignee] != nil {
		view.Assignee = t.Assignee
	}
	return view
}

// stamp is a time as clients get it. Whole seconds are all that jq's dates can read.
func stamp(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

// session is the view of a session that is in this moment, or nothing.
func (m *moment) session(id fleet.SessionID) api.Session {
	s, views := m.Sessions[id], m.snapshot().Sessions
	if s == nil {
		return api.Session{}
	}
	i, _ := slices.BinarySearchFunc(views, s.Number, func(v api.Session, number int) int { return cmp.Compare(v.Number, number) })
	return views[i]
}

func (m *moment) sessions(all []*fleet.Session) []api.Session {
	views := []api.Session{}
	for _, s := range all {
		views = append(views, m.session(s.ID))
	}
	return views
}

// mission is the view of a mission that is in this moment.
func (m *moment) mission(id fleet.MissionID) api.Mission {
	views := m.snapshot().Missions
	return views[slices.IndexFunc(views, func(v api.Mission) bool { return v.ID == id })]
}
