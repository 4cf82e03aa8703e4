package fleet

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// maxToldWhy is how much of a mission's why goes with a task, in bytes.
const maxToldWhy = 4000

// TellOfTasks sends the mail that follows from what a session, or the person, has done to the tasks of
// a mission since it was as given. Nobody is told of their own doing.
func (f *Fleet) TellOfTasks(was *Mission, by SessionID, now time.Time) {
	m := f.Missions[was.ID]
	tell := func(to SessionID, text string) {
		if f.Sessions[to] != nil && to != by && !f.Inbox(to).full() {
			f.post(to, by, NoticeTask, text, now)
		}
	}
	before := map[int]Task{}
	for _, t := range was.Tasks {
		before[t.Number] = t
	}
	for _, t := range m.Tasks {
		old := before[t.Number]
		if old.Assignee != t.Assignee && old.State != Done && f.live(old.Assignee) {
			tell(old.Assignee, m.nameTask(t)+" is no longer yours.")
		}
		switch {
		case t.State == Done && old.State != Done:
			if doer := f.Sessions[cmp.Or(t.Assignee, by)]; doer != nil {
				tell(doer.Supervisor, m.nameTask(t)+" is done.")
			}
		case t.State == Done:
		case old.Assignee != t.Assignee:
			tell(t.Assignee, m.Assignment(t))
		case len(was.openBefore(old)) > 0 && len(m.openBefore(t)) == 0:
			// One who finishes a task is told of their next too, since they may not know of it.
			if f.Sessions[t.Assignee] != nil && !f.Inbox(t.Assignee).full() {
				f.post(t.Assignee, by, NoticeTask, "The way is clear. "+m.Assignment(t), now)
			}
		}
	}
}

func (m *Mission) nameTask(t Task) string {
	return fmt.Sprintf("Task %d of mission %q, %q,", t.Number, m.Name, t.Title)
}

// Assignment is what a task's assignee is told.
func (m *Mission) Assignment(t Task) string {
	text := m.nameTask(t) + " is yours."
	if m.Why != "" {
		text += "\nWhy: " + strings.ToValidUTF8(m.Why[:min(len(m.Why), maxToldWhy)], "")
	}
	if earlier := m.WaitsFor(t); len(earlier) > 0 {
		return text + "\nIt comes after " + taskNumbers(earlier) + ". Do not start yet: you are told when the way is clear."
	}
	return text + fmt.Sprintf("\nRun `director mission task start %[1]s %[2]d` as you begin, and `director mission task done %[1]s %[2]d` when it is done.", m.ID, t.Number)
}
