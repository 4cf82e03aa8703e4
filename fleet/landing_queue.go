package fleet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"
)

// LandingID names one request to land some work.
type LandingID string

// LandingState is how far a landing has come. It is empty for a session that has had none.
type LandingState string

// The states of a landing.
const (
	LandingQueued   LandingState = "queued"
	LandingChecking LandingState = "checking"
	// LandingMoving has passed its check, and can no longer be cancelled.
	LandingMoving    LandingState = "landing"
	LandingDone      LandingState = "landed"
	LandingRefused   LandingState = "refused"
	LandingCancelled LandingState = "cancelled"
)

// Open reports whether the landing is still in its queue.
func (s LandingState) Open() bool {
	return s == LandingQueued || s == LandingChecking || s == LandingMoving
}

// LandingJob is one request to land a commit. The tags are the stored format.
type LandingJob struct {
	ID LandingID `json:"id"`
	// Number is its place among all landings.
	Number int `json:"number"`
	// Session is its author, and Name outlasts that.
	Session SessionID    `json:"session"`
	Name    string       `json:"name"`
	State   LandingState `json:"state"`
	Created time.Time    `json:"created"`
	Since   time.Time    `json:"since"`

	Worktree WorktreeID `json:"worktree"`
	// GitDir names its queue.
	GitDir string `json:"git_dir"`
	Origin string `json:"origin"`
	Branch string `json:"branch"`
	// Target is the local branch that is to get Work.
	Target string `json:"target"`
	Work   Commit `json:"work"`
	// Run is the reviewed run that it closes.
	Run RunID `json:"run,omitempty"`
	// Into is the worktree of the Supervisor that asked for it, if one did, and Sandboxed means from inside a sandbox.
	Into      WorktreeID `json:"into,omitempty"`
	Sandboxed bool       `json:"sandboxed,omitempty"`

	// NeedsCheck means that there was a check when it was asked for, so that it does not land without one.
	NeedsCheck bool `json:"needs_check,omitempty"`

	Squash bool `json:"squash,omitempty"`
	// Message, if set, is that of a squash.
	Message  string   `json:"message,omitempty"`
	Identity Identity `json:"identity,omitzero"`
	// Remove is set until the removal of its session has been tried, or the landing has failed.
	Remove  bool `json:"remove,omitempty"`
	Removed bool `json:"removed,omitempty"`

	// To is the commit that passed the check, and From the target's last commit when To was made.
	From   Commit `json:"from,omitempty"`
	To     Commit `json:"to,omitempty"`
	Reason string `json:"reason,omitempty"`
	Output string `json:"output,omitempty"`
	// Notice is the mail that told its Supervisor of the outcome.
	Notice MailID `json:"notice,omitempty"`
}

// Identity is how git would have made a commit for whoever asked for a landing. It lets a later
// daemon, which lacks their environment, make it alike. The tags are the stored format.
type Identity struct {
	// Author and Committer are "Name <email>", or empty where git knew none.
	Author     string `json:"author,omitempty"`
	Committer  string `json:"committer,omitempty"`
	Signs      bool   `json:"signs,omitempty"`
	SigningKey string `json:"signing_key,omitempty"`
	KeyFormat  string `json:"key_format,omitempty"`
}

// Squash says that one commit has all the changes of another, and not its history. The tags are the stored format.
type Squash struct {
	Work Commit `json:"work"`
	As   Commit `json:"as"`
}

// Busy reports whether anything is left to do for the landing.
func (j *LandingJob) Busy() bool { return j.State.Open() || j.Remove }

// maxEndedLandings bounds the history.
const maxEndedLandings = 100

// LandingsInOrder returns the landings in the order in which they were asked for.
func (f *Fleet) LandingsInOrder() []*LandingJob {
	return slices.SortedFunc(maps.Values(f.Landings), func(a, b *LandingJob) int { return cmp.Compare(a.Number, b.Number) })
}

// LandingOf is a worktree's latest landing, until that has ended and there is new work. Otherwise it is nil.
func (f *Fleet) LandingOf(id WorktreeID) *LandingJob {
	if w := f.Worktrees[id]; w != nil {
		return f.Landings[w.Landing]
	}
	return nil
}

// AuthorOf is the session that has a landing's worktree now, or nil.
func (f *Fleet) AuthorOf(j *LandingJob) *Session { return f.ownerOf(j.Worktree) }

// AskerOf is the Supervisor that asked for a landing, or its successor, or nil.
func (f *Fleet) AskerOf(j *LandingJob) *Session { return f.ownerOf(j.Into) }

func (f *Fleet) ownerOf(id WorktreeID) *Session {
	if w := f.Worktrees[id]; w != nil {
		return f.Sessions[w.Session]
	}
	return nil
}

// QueueLanding puts a landing at the end of its repository's queue. If the same one is there
// already, as when a caller asks again, it returns that one's id.
func (f *Fleet) QueueLanding(j LandingJob, now time.Time) (LandingID, error) {
	if was := f.LandingOf(j.Worktree); was != nil && was.Busy() {
		if was.Work == j.Work && was.Target == j.Target && was.Squash == j.Squash && was.Remove == j.Remove {
			return was.ID, nil
		}
		return "", was.errQueued()
	}
	if err := f.checkLanding(&j); err != nil {
		return "", err
	}
	// A run that is landing with no place in a queue is one that an older Director began.
	if r := f.Runs[j.Run]; r != nil && r.Reached != Landing {
		if err := f.BeginLanding(r.ID, j.Work, now); err != nil {
			return "", err
		}
	}
	all := f.LandingsInOrder()
	if j.Number = 1; len(all) > 0 {
		j.Number = all[len(all)-1].Number + 1
	}
	ended := slices.DeleteFunc(all, (*LandingJob).Busy)
	for _, old := range ended[:max(0, len(ended)-maxEndedLandings)] {
		delete(f.Landings, old.ID)
	}
	j.State, j.Created, j.Since = LandingQueued, now, now
	f.Landings[j.ID], edit(f.Worktrees, j.Worktree).Landing = &j, j.ID
	return j.ID, nil
}

func (j *LandingJob) errQueued() error {
	return fmt.Errorf("%s of %s is in the queue for %s already: wait for that, or run `director landing cancel`", j.Work.Short(), j.Branch, j.Target)
}

// AdvanceLanding records that a landing is being checked, or that its target is to move from one
// commit to another. It fails for one that has been cancelled.
func (f *Fleet) AdvanceLanding(id LandingID, state LandingState, from, to Commit, now time.Time) error {
	if j := f.Landings[id]; j == nil || !j.State.Open() {
		return fmt.Errorf("the landing %s has ended", id)
	} else if err := f.checkLanding(j); err != nil {
		return err
	}
	j := edit(f.Landings, id)
	j.State, j.From, j.To, j.Since = state, from, to, now
	return nil
}

// NoteNewWork takes a landing that has ended off its worktree.
func (f *Fleet) NoteNewWork(since LandingID) {
	if j := f.Landings[since]; j != nil && !j.Busy() && f.LandingOf(j.Worktree) == j {
		edit(f.Worktrees, j.Worktree).Landing = ""
	}
}
