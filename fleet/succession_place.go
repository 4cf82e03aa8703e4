package fleet

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Succeed gives a successor the whole place of the session that it was started for, and marks that one to be stopped.
func (f *Fleet) Succeed(id SessionID, now time.Time) error {
	if s := f.Sessions[id]; s == nil || !s.Live() || s.Stopping {
		return errors.New("its successor has ended")
	}
	old := f.Sessions[f.Sessions[id].Succession.Of]
	if old == nil || !old.Succession.Leaving {
		return ErrCalledOff
	}
	unfinished := f.unfinished(old)
	s := edit(f.Sessions, id)
	s.takePlace(old, unfinished || old.Live() && old.HadTurn)
	if old.Aside == "" && (!old.Live() || old.State == Blocked || old.Trouble != "") {
		f.addToLastNotice(old, fmt.Sprintf("Session %d has since taken its place.", s.Number))
	}
	f.moveMail(old.ID, id)
	f.movePrompts(old.ID, id)
	f.moveLinks(old.ID, id)
	f.retire(old, s, now)
	f.log(s.Mission, s, Succeeded, fmt.Sprintf("session %d", old.Number), now)
	if s.State == Blocked {
		f.notify(s, now)
	}
	if unfinished {
		f.tellToGoOn(s, "Director: you have taken over. Check what had been done, and continue where the work was left off.", now)
	}
	// It does not turn red on the way to a prompt that was held for it.
	s.Continuing = !s.InTurn && f.Queues[id] != nil
	return nil
}

// takePlace copies what is a session's place, and how it stands with those above it. Without a turn to its name it stays ready.
func (s *Session) takePlace(old *Session, hadTurn bool) {
	s.Succession = Succession{}
	s.Name, s.Declared, s.Supervisor, s.Parent, s.Depth, s.Mission = old.Name, old.Declared, old.Supervisor, old.Parent, old.Depth, old.Mission
	s.Unnamed, s.Gist = old.Unnamed, old.Gist
	s.Run, s.Seat, s.Worktree, s.Changes = old.Run, old.Seat, old.Worktree, old.Changes
	s.Raise, s.Snoozed, s.SnoozedUntil, s.Update = old.Raise, old.Snoozed, old.SnoozedUntil, old.Update
	switch {
	case s.InTurn: // It has set to work without being told.
		s.Aside, s.HadTurn = "", true
	case hadTurn:
		s.Aside, s.HadTurn, s.State, s.Since, s.EndedOn, s.Untold = asideOver, true, Waiting, old.Since, old.EndedOn, old.Untold
	default:
		s.Aside = asideOver
	}
}

// retire leaves a session with nothing but its conversation, so that neither its end nor its restart concerns anybody.
func (f *Fleet) retire(old, successor *Session, now time.Time) {
	reason := fmt.Sprintf("succeeded by session %d", successor.Number)
	s := &Session{
		ID: old.ID, Number: old.Number, Name: f.markedName(old, "old"), Created: old.Created, Parent: old.Parent, Depth: old.Depth,
		Program: old.Program, Process: old.Process, Status: old.Status, Since: old.Since, ExitCode: old.ExitCode, Turn: Turn{HadTurn: old.HadTurn},
		Usage: old.Usage, Context: old.Context, Account: old.Account, Successor: successor.ID,
	}
	if s.Live() {
		s.Stop = Stop{Stopping: true, StopReason: reason}
	} else {
		s.Status, s.Since = Status{State: Exited, Detail: reason}, now
	}
	f.Sessions[s.ID] = s
}

// moveMail hands over an inbox, and makes the successor the sender of what others have yet to read.
func (f *Fleet) moveMail(from, to SessionID) {
	old, inbox := f.Inbox(from), f.editInbox(to)
	inbox.Unread, inbox.Read = slices.Concat(old.Unread, inbox.Unread), old.Read
	inbox.Fresh, inbox.Wakes, inbox.Limited = len(inbox.Unread) > 0, old.Wakes, old.Limited
	f.Inboxes[from] = &Inbox{Received: old.Received}
	for id, was := range f.Inboxes {
		if slices.ContainsFunc(was.Unread, func(m Mail) bool { return m.From == from }) {
			unread := f.editInbox(id).Unread
			for i := range unread {
				replace(&unread[i].From, from, to)
			}
		}
	}
}

// movePrompts does the same for prompts. Those that were Director's own are dropped.
func (f *Fleet) movePrompts(from, to SessionID) {
	prompts := slices.Clone(f.Queued(to))
	for _, p := range f.Queued(from) {
		if !p.ForNote && !p.Continues {
			prompts = append(prompts, Prompt{ID: p.ID, Text: p.Text, From: p.From, Told: p.Told})
		}
	}
	f.setQueue(to, prompts)
	f.setQueue(from, nil)
	for id, was := range f.Queues {
		if slices.ContainsFunc(was.Prompts, func(p Prompt) bool { return p.From == from }) {
			prompts := slices.Clone(was.Prompts)
			for i := range prompts {
				replace(&prompts[i].From, from, to)
			}
			f.setQueue(id, prompts)
		}
	}
}

// moveLinks points a session's team, tasks, run and worktree at its successor.
func (f *Fleet) moveLinks(from, to SessionID) {
	for _, s := range f.reports(from) {
		report := edit(f.Sessions, s.ID)
		report.Supervisor = to
		replace(&report.StoppedBy, from, to)
	}
	for id, was := range f.Missions {
		if slices.ContainsFunc(was.Tasks, func(t Task) bool { return t.Assignee == from }) {
			m := edit(f.Missions, id)
			m.Tasks = slices.Clone(m.Tasks)
			for i := range m.Tasks {
				replace(&m.Tasks[i].Assignee, from, to)
			}
		}
	}
	s := f.Sessions[to]
	if f.Runs[s.Run] != nil {
		r := edit(f.Runs, s.Run)
		replace(&r.Author, from, to)
		r.Unwoken, r.Rounds = r.Unwoken && r.Author != to, slices.Clone(r.Rounds)
		for i := range r.Rounds {
			replace(&r.Rounds[i].Reviewer, from, to)
		}
	}
	if j := f.LandingOf(s.Worktree); j != nil {
		replace(&edit(f.Landings, j.ID).Session, from, to)
	}
	if f.Worktrees[s.Worktree] != nil {
		replace(&edit(f.Worktrees, s.Worktree).Session, from, to)
	}
}

func replace(id *SessionID, from, to SessionID) {
	if *id == from {
		*id = to
	}
}

// payingMission is the one that a session's charges go to. The last of them can be counted after it has been succeeded.
func (f *Fleet) payingMission(s *Session) MissionID { return f.current(s).Mission }
