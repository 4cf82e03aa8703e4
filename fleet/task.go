package fleet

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
