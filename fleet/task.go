package fleet

import (
	"fmt"
	"slices"
	"time"
)

// TaskState says how far a task has come.
type TaskState string

// The states of a task.
const (
	Todo  TaskState = "todo"
	Doing TaskState = "doing"
	Done  TaskState = "done"
)

// Task is one piece of a mission. The tags are the stored format.
type Task struct {
	Number   int       `json:"number"`
	Title    string    `json:"title"`
	State    TaskState `json:"state"`
	Assignee SessionID `json:"assignee,omitempty"`
}

const maxTasks = 1000

// AddTask adds a task that nobody has, and returns its number.
func (f *Fleet) AddTask(id MissionID, title string) (int, error) {
	title, err := checkName("task name", title)
	if err != nil {
		return 0, err
	}
	if m := f.Missions[id]; len(m.Tasks) >= maxTasks {
		return 0, fmt.Errorf("mission %q has its limit of %d tasks: remove some first", m.Name, maxTasks)
	} else if err := m.checkActive(); err != nil {
		return 0, err
	}
	m := edit(f.Missions, id)
	m.LastTask++
	m.Tasks = append(slices.Clip(m.Tasks), Task{Number: m.LastTask, Title: title, State: Todo})
	return m.LastTask, nil
}

// Task finds a task by its number.
func (m *Mission) Task(number int) (Task, error) {
	for _, t := range m.Tasks {
		if t.Number == number {
			return t, nil
		}
	}
	return Task{}, fmt.Errorf("mission %q has no task %d: see `director mission task list %s`", m.Name, number, m.ID)
}

// editTask returns a copy of an active mission's task that the caller may change.
func (f *Fleet) editTask(id MissionID, number int) (*Task, error) {
	was, err := f.Missions[id].Task(number)
	if err == nil {
		err = f.Missions[id].checkActive()
	}
	if err != nil {
		return nil, err
	}
	m := edit(f.Missions, id)
	m.Tasks = slices.Clone(m.Tasks)
	return &m.Tasks[slices.Index(m.Tasks, was)], nil
}

// AssignTask gives a task to a live session, or to nobody if that id is empty.
func (f *Fleet) AssignTask(id MissionID, number int, assignee SessionID) error {
	if s := f.Sessions[assignee]; assignee != "" && !s.Live() {
		return fmt.Errorf("session %s has ended and can take no task: restart it, or name a live session", s)
	}
	t, err := f.editTask(id, number)
	if err == nil {
		t.Assignee = assignee
	}
	return err
}

// MoveTask sets a task's state. A session that starts a task which nobody has takes it. Only the person
// may start one out of its order.
func (f *Fleet) MoveTask(id MissionID, number int, state TaskState, by SessionID, now time.Time) error {
	if state != Todo && state != Doing && state != Done {
		return fmt.Errorf("%q is not a task's state: use todo, doing or done", state)
	}
	if t, err := f.Missions[id].Task(number); err == nil && state == Doing && by != "" {
		if earlier := f.Missions[id].WaitsFor(t); len(earlier) > 0 {
			return fmt.Errorf("task %d comes after %s: end your turn, and its assignee is told when the way is clear", number, taskNumbers(earlier))
		}
	}
	t, err := f.editTask(id, number)
	if err != nil || t.State == state {
		return err
	}
	t.State = state
	if state == Doing && by != "" && (t.Assignee == "" || f.NeedsAssignee(*t)) {
		t.Assignee = by
	} else if state == Done {
		f.log(id, f.Sessions[by], Finished, t.Title, now)
	}
	return nil
}

// RenameTask gives a task another title.
func (f *Fleet) RenameTask(id MissionID, number int, title string) error {
	title, err := checkName("task name", title)
	if err != nil {
		return err
	}
	t, err := f.editTask(id, number)
	if err == nil {
		t.Title = title
	}
	return err
}

// ShiftTask moves a task down the list by some places, or up if that is negative, and at most to the end.
// It keeps its number, and waits for the same tasks.
func (f *Fleet) ShiftTask(id MissionID, number, places int) error {
	t, err := f.editTask(id, number)
	if err != nil {
		return err
	}
	m, task := f.Missions[id], *t
	from := slices.Index(m.Tasks, task)
	to := from + max(-from, min(places, len(m.Tasks)-1-from))
	m.Tasks = slices.Insert(slices.Delete(m.Tasks, from, from+1), to, task)
	return nil
}

// RemoveTask drops a task. Its number is not used again.
func (f *Fleet) RemoveTask(id MissionID, number int) error {
	_, err := f.editTask(id, number)
	if m := f.Missions[id]; err == nil {
		m.Tasks = slices.DeleteFunc(m.Tasks, func(t Task) bool { return t.Number == number })
		m.forgetOrder(number)
	}
	return err
}

// NeedsAssignee reports whether a task was left unfinished by a session that has ended.
func (f *Fleet) NeedsAssignee(t Task) bool {
	s := f.Sessions[t.Assignee]
	return t.State != Done && t.Assignee != "" && (s == nil || !s.Live())
}
