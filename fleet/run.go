package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// RunID names a run for good. The empty id is "no run".
type RunID string

// WorkflowName names an entry in the catalog of workflows.
type WorkflowName string

// Seat is a session's part in a run. It is no role, and gives no badge.
type Seat string

// The seats.
const (
	Author   Seat = "author"
	Reviewer Seat = "reviewer"
)

// Stage is how far a run has come.
type Stage string

// The stages. A run with no review is Running and then Over.
const (
	Running   Stage = "running"
	Over      Stage = "done"
	Writing   Stage = "writing"
	Reviewing Stage = "reviewing"
	// Stalled is a review that has no reviewer, and will get none by itself.
	Stalled Stage = "stalled"
	// Undecided is work that has used up its rounds.
	Undecided Stage = "undecided"
	Approved  Stage = "approved"
	Landing   Stage = "landing"
	Landed    Stage = "landed"
	Cancelled Stage = "cancelled"
)

// Open reports whether the run is still under way.
func (s Stage) Open() bool { return s != Over && s != Landed && s != Cancelled }

// NeedsYou reports whether only the person can take the run further.
func (s Stage) NeedsYou() bool { return s == Stalled || s == Undecided || s == Approved }

// Run is one use of a workflow. It has its own copy of all that it needs from the workflow's file.
// The tags are the stored format.
type Run struct {
	ID       RunID        `json:"id"`
	Name     string       `json:"name"`
	Workflow WorkflowName `json:"workflow"`
	Task     string       `json:"task"`
	Created  time.Time    `json:"created"`

	Author SessionID `json:"author"`
	// Brief is the author's first prompt, if it is an agent.
	Brief string `json:"brief,omitempty"`
	// Unwoken is an author that is a shell or a plain command, which no mail wakes.
	Unwoken  bool       `json:"unwoken,omitempty"`
	Worktree WorktreeID `json:"worktree,omitempty"`
	Branch   string     `json:"branch,omitempty"`
	Target   string     `json:"target,omitempty"`
	Review   *Review    `json:"review,omitempty"`

	// Reached is the stage as stored. Fleet.Stage adds what follows from the run's sessions.
	Reached Stage     `json:"reached"`
	Since   time.Time `json:"since"`
	Rounds  []Round   `json:"rounds,omitempty"`
	// Trouble says why the last try to start a reviewer, or to land, failed.
	Trouble string `json:"trouble,omitempty"`
}

// maxClosedRuns bounds the history.
const maxClosedRuns = 100

// String names the run in a message.
func (r *Run) String() string    { return fmt.Sprintf("%q (%s)", r.Name, r.ID) }
func (r *Run) candidate() string { return r.String() }

// StartRun adds a run, whose author has just been spawned and gives it its name.
func (f *Fleet) StartRun(r Run, now time.Time) error {
	author := f.Sessions[r.Author]
	r.Name, r.Worktree, r.Created, r.Since, r.Reached = author.Name, author.Worktree, now, now, Running
	if w := f.Worktrees[r.Worktree]; w != nil {
		r.Branch, r.Target = w.Branch, w.Target()
	}
	if strings.TrimSpace(r.Task) == "" {
		return errors.New("a run needs a task: give it with --prompt")
	}
	var seat Seat
	if r.Review != nil {
		r.Reached, seat = Writing, Author
		if r.Target == "" || r.Target == r.Branch {
			return errors.New("reviewed work lands on a local branch other than its own: name that with --base")
		}
	}
	f.addRun(&r, seat)
	return nil
}

func (f *Fleet) addRun(r *Run, seat Seat) {
	closed := slices.DeleteFunc(f.History(), func(r *Run) bool { return f.Stage(r).Open() })
	for _, old := range closed[:max(0, len(closed)-maxClosedRuns)] {
		delete(f.Runs, old.ID)
	}
	f.Runs[r.ID] = r
	f.seat(r.Author, r.ID, seat)
}

// Undertake makes a mission of a session's task, under the session's name, and puts it on that.
func (f *Fleet) Undertake(mission MissionID, id SessionID, task string, by SessionID, now time.Time) error {
	why := strings.ToValidUTF8(task[:min(len(task), maxTextBytes)], "")
	if err := f.CreateMission(mission, f.Sessions[id].Name, why, by, now); err != nil {
		return err
	}
	return f.Attach(id, mission, now)
}

func (f *Fleet) seat(id SessionID, run RunID, seat Seat) {
	s := edit(f.Sessions, id)
	s.Run, s.Seat = run, seat
}

// History returns the runs in the order in which they were started.
func (f *Fleet) History() []*Run {
	return slices.SortedFunc(maps.Values(f.Runs), func(a, b *Run) int {
		return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID))
	})
}

// FindRun reads a reference: an id, one of the run's sessions, a name or a unique id prefix.
func (f *Fleet) FindRun(ref string, caller SessionID) (*Run, error) {
	s, _ := f.FindSession(ref, caller)
	lower := strings.ToLower(ref)
	if lower == "self" && (s == nil || f.Runs[s.Run] == nil) {
		return nil, errors.New("this is not running in a session of a workflow: name a run from `director workflow runs`")
	}
	found := firstMatches(f.History(),
		func(r *Run) bool { return string(r.ID) == lower },
		func(r *Run) bool { return s != nil && s.Run == r.ID },
		func(r *Run) bool { return strings.EqualFold(r.Name, ref) },
		func(r *Run) bool { return ref != "" && strings.HasPrefix(string(r.ID), lower) },
	)
	return only(found, f.History(), "run", ref, "director workflow runs")
}

// Stage is how far a run has come.
func (f *Fleet) Stage(r *Run) Stage {
	switch {
	case r.Reached == Running && !f.live(r.Author):
		return Over
	case r.Reached == Reviewing && f.stall(r) != "":
		return Stalled
	default:
		return r.Reached
	}
}

// OwedBrief is the first prompt of an author that ended before it had taken that up.
func (f *Fleet) OwedBrief(s *Session) string {
	if r := f.Runs[s.Run]; r != nil && r.Author == s.ID && !s.HadTurn && r.Reached.Open() && len(r.Rounds) == 0 {
		return r.Brief
	}
	return ""
}

// MissionOf is the run's mission, which is its author's.
func (f *Fleet) MissionOf(r *Run) MissionID {
	if author := f.Sessions[r.Author]; author != nil && author.Mission != "" && f.Missions[author.Mission].State == Active {
		return author.Mission
	}
	return ""
}

func (f *Fleet) live(id SessionID) bool { return f.Sessions[id] != nil && f.Sessions[id].Live() }

func (f *Fleet) advance(id RunID, to Stage, now time.Time) *Run {
	r := edit(f.Runs, id)
	r.Reached, r.Since, r.Trouble, r.Rounds = to, now, "", slices.Clone(r.Rounds)
	return r
}

// CancelRun gives a run up. Its author, its worktree and its branch stay.
func (f *Fleet) CancelRun(id RunID, caller SessionID, now time.Time) error {
	switch r := f.Runs[id]; {
	case f.Sessions[caller] != nil && f.Sessions[caller].Run == id:
		return fmt.Errorf("a session cannot cancel its own run %s: ask the person", r)
	case r.Reached == Landing || r.Reached == Landed:
		return f.wrongStage(r, "cancelled")
	case r.Reached != Cancelled:
		f.advance(id, Cancelled, now)
	}
	return nil
}

// hushed reports whether a session's run snoozes it: an author while its work is in review, and a
// reviewer that has had its say. A dialog is never hushed.
func (f *Fleet) hushed(s *Session) bool {
	r := f.Runs[s.Run]
	if r == nil || s.State == Blocked {
		return false
	}
	return s.Seat == Author && f.Stage(r) == Reviewing || f.Spent(s)
}
