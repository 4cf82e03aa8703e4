package api

import (
	"slices"
	"time"

	"director/fleet"
)

// SnapshotOf is the fleet as clients see it.
func SnapshotOf(f *fleet.Fleet, warnings ...string) Snapshot {
	snapshot := Snapshot{Sessions: make([]Session, 0, len(f.Sessions)), Missions: []Mission{}, Warnings: append([]string{}, warnings...)}
	slices.Sort(snapshot.Warnings)
	standings := f.Resolve()
	members := map[fleet.MissionID][]fleet.SessionID{}
	for _, s := range f.Roster() {
		view := sessionOf(f, s, standings[s.ID])
		snapshot.Sessions = append(snapshot.Sessions, view)
		members[view.Mission] = append(members[view.Mission], s.ID)
	}
	for _, m := range f.Agenda() {
		snapshot.Missions = append(snapshot.Missions, missionOf(f, m, members[m.ID]))
	}
	snapshot.Runs, snapshot.Landings, snapshot.Spending = RunSummaries(f, fleet.Stage.Open), landingsOf(f), spendingOf(f)
	return snapshot
}

func sessionOf(f *fleet.Fleet, s *fleet.Session, st fleet.Standing) Session {
	inbox := f.Inbox(s.ID)
	view := Session{
		ID: s.ID, Number: s.Number, Name: s.Name, Gist: s.Gist, Agent: s.Program.Agent, Model: s.Program.Model, Dir: s.Program.Dir, PID: s.Process.PID,
		State: s.State, BlockedOn: s.BlockedOn, Detail: s.Detail, Since: wholeSeconds(s.Since), ExitCode: s.ExitCode, Lost: s.Lost,
		Role: st.Role, DeclaredRole: s.Declared, DerivedRole: st.Derived, Badge: st.Role.Badge(),
		Attention: st.Attention, Unattended: st.Unattended, Orphaned: st.Orphaned,
		Explanation: st.Explanation, AttentionReason: st.AttentionReason,
		Supervisor: s.Supervisor, Parent: s.Parent,
		Unread: len(inbox.Unread), WakeLimited: inbox.Limited, Queued: len(f.Queued(s.ID)), Settled: f.Settled(s.ID),
		Snoozed: s.Snoozed, SnoozedUntil: wholeSeconds(s.SnoozedUntil), Work: workOf(f, s),
	}
	view.CutOff, view.Service, view.Trouble, view.Background = s.CutOff && !s.Continuing, s.Service, s.Trouble, s.Background
	view.OnBehalfOf, view.Need, view.NeedSince, view.HoldsUp, view.Notifies = st.OnBehalfOf, st.Need, NullTime{wholeSeconds(st.NeedSince)}, st.HoldsUp, st.Notifies
	if cause, until := s.PausedBy(); cause != "" {
		view.PausedBy, view.ResumesAt = cause, NullTime{wholeSeconds(until)}
	}
	if s.Pause.Holds && s.Live() {
		view.Trouble = fleet.TroubleUsageLimit
	}
	view.Usage, view.LastModel, view.Successor = ConsumptionOf(s.Usage), s.Context.Model, s.Successor
	view.Usage.ContextPercent, view.ContextNearlyFull = Null[float64]{s.Context.Percent, s.Context.Known}, s.Live() && s.Context.NearlyFull()
	view.QueueReason, view.QueueStuck = f.WhyQueued(s.ID)
	if s.Live() {
		view.TmuxPID, view.Raised = PID(s.Process.TmuxPID), s.Raise.Text
	}
	if m := f.Missions[s.Mission]; m != nil && m.State != fleet.Removed {
		view.Mission = m.ID
	}
	return view
}

func missionOf(f *fleet.Fleet, m *fleet.Mission, members []fleet.SessionID) Mission {
	view := Mission{ID: m.ID, Name: m.Name, Why: m.Why, State: m.State, Sessions: append([]fleet.SessionID{}, members...), Tasks: []Task{}}
	view.Usage, view.BudgetUSD, view.BudgetSpent = ConsumptionOf(m.Usage), Null[fleet.Dollars]{m.Budget.Limit, m.Budget.Limit > 0}, m.BudgetSpent()
	view.Decisions = decisionsOf(m)
	for _, t := range m.Tasks {
		view.Tasks = append(view.Tasks, TaskOf(f, m, t))
	}
	return view
}

// TaskOf is a task as clients see it.
func TaskOf(f *fleet.Fleet, m *fleet.Mission, t fleet.Task) Task {
	view := Task{Number: t.Number, Title: t.Title, State: t.State, NeedsAssignee: f.NeedsAssignee(t), After: append([]int{}, m.After[t.Number]...), WaitsFor: m.WaitsFor(t)}
	if f.Sessions[t.Assignee] != nil {
		view.Assignee = t.Assignee
	}
	return view
}

// wholeSeconds is a time as clients get it. Whole seconds are all that jq's dates can read.
func wholeSeconds(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

// TimelineOf is a mission's timeline as clients see it.
func TimelineOf(m *fleet.Mission) (entries []Entry) {
	for _, e := range m.Timeline {
		entries = append(entries, Entry{At: wholeSeconds(e.At), Session: e.Session, Name: e.Name, Deed: e.Deed, Text: e.Text})
	}
	return entries
}

// MailOf is an item of a session's inbox as clients see it.
func MailOf(to fleet.SessionID, m fleet.Mail, read bool) Mail {
	return Mail{ID: m.ID, From: m.From, FromName: m.FromName, To: to, Kind: m.Kind, Text: m.Text, At: wholeSeconds(m.At), Read: read}
}
