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
	for _, old := range was.Tasks {
		if t, _ := m.Task(old.Number); old.Assignee != t.Assignee && old.State != Done && f.live(old.Assignee) {
			tell(old.Assignee, m.nameTask(old)+" is no longer yours.")
		}
	}
	for _, t := range m.Tasks {
		switch old, _ := was.Task(t.Number); {
		case t.State == Done && old.State != Done:
			if doer := f.Sessions[cmp.Or(t.Assignee, by)]; doer != nil {
				tell(doer.Supervisor, m.nameTask(t)+" is done.")
			}
		case t.State == Done:
		case old.Assignee != t.Assignee, old.State == Done:
			tell(t.Assignee, m.assignment(t))
		case len(was.openBefore(old)) > 0 && len(m.openBefore(t)) == 0:
			// One who finishes a task is told of their next too, since they may not know of it.
			if f.Sessions[t.Assignee] != nil && !f.Inbox(t.Assignee).full() {
				f.post(t.Assignee, by, NoticeTask, "The way is clear. "+m.assignment(t), now)
			}
		}
	}
}

func (m *Mission) nameTask(t Task) string {
	return fmt.Sprintf("Task %d of mission %q, %q,", t.Number, m.Name, t.Title)
}

// assignment is what a task's assignee is told.
func (m *Mission) assignment(t Task) string {
	text := m.nameTask(t) + " is yours."
	if m.Why != "" {
		text += "\nWhy: " + strings.ToValidUTF8(m.Why[:min(len(m.Why), maxToldWhy)], "")
	}
	if earlier := m.WaitsFor(t); len(earlier) > 0 {
		return text + "\nIt comes after " + taskNumbers(earlier) + ". Do not start yet: you are told when the way is clear."
	}
	return text + fmt.Sprintf("\nRun `director mission task start %[1]s %[2]d` as you begin, and `director mission task done %[1]s %[2]d` when it is done.", m.ID, t.Number)
}

// FirstPrompt is that of a Worker which is started for a task. With the task not yet clear and
// nothing else to do, it has none.
func (m *Mission) FirstPrompt(t Task, prompt string) string {
	if prompt == "" && len(m.openBefore(t)) > 0 {
		return ""
	}
	return strings.TrimSpace(prompt + "\n\n" + m.assignment(t))
}

// StartOnTask gives a task of its mission to a Worker that has just been spawned with FirstPrompt.
func (f *Fleet) StartOnTask(id SessionID, number int, now time.Time) error {
	s := f.Sessions[id]
	was := f.Missions[s.Mission]
	if t, err := was.Task(number); err == nil && t.State == Done {
		return fmt.Errorf("task %d is done: reopen it first", number)
	} else if err := f.AssignTask(s.Mission, number, id); err != nil {
		return err
	}
	task, _ := was.Task(number)
	f.NotePrompt(id, task.Title)
	f.TellOfTasks(was, s.Parent, now)
	f.MarkRead(id)
	return nil
}
