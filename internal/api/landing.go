package api

import (
	"cmp"
	"time"

	"director/fleet"
)

// Landing is one request to land a session's work.
type Landing struct {
	ID      fleet.LandingID    `json:"id"`
	Session fleet.SessionID    `json:"session"`
	Name    string             `json:"name"`
	State   fleet.LandingState `json:"state"`
	Since   time.Time          `json:"since"`
	// Dir is the checkout that the work's worktree was made from.
	Dir    string `json:"dir"`
	Branch string `json:"branch"`
	Base   string `json:"base"`
	// Commit is where the base has moved to, once it has.
	Commit fleet.Commit `json:"commit"`
	// Reason says why it was refused, or why a session that was to be removed is kept.
	Reason string `json:"reason"`
	// Output is the end of what a failed check printed.
	Output string `json:"output"`
	// Removed means that the session and its worktree have gone, as was asked.
	Removed bool `json:"removed"`
}

// LandWorkRequest lands sessions' work on their bases, in turn.
type LandWorkRequest struct {
	Sessions []string `json:"sessions"`
	Squash   bool     `json:"squash,omitempty"`
	// Remove stops and removes each session whose work has landed.
	Remove bool `json:"remove,omitempty"`
	// Message commits uncommitted work, which is otherwise refused.
	Message string   `json:"message,omitempty"`
	Env     []string `json:"env"`
}

// CallersEnv implements WithEnv.
func (r *LandWorkRequest) CallersEnv() *[]string { return &r.Env }

// TeamLandRequest lands a Worker's commits on the caller's own branch.
type TeamLandRequest struct {
	Session string `json:"session"`
	Squash  bool   `json:"squash,omitempty"`
}

// LandingPlan is how a session's work stands to its base, and so what landing or updating it would do.
type LandingPlan struct {
	Branch string `json:"branch"`
	Base   string `json:"base"`
	// Ahead counts the commits that the base lacks, and Behind those that the branch lacks.
	Ahead  int `json:"ahead"`
	Behind int `json:"behind"`
	// Uncommitted counts files.
	Uncommitted int      `json:"uncommitted"`
	Conflicts   []string `json:"conflicts"`
	// Checks are the commands that must pass.
	Checks []string `json:"checks"`
	// Queued counts the landings that would come first.
	Queued int `json:"queued"`
	// Refusal says why the person could not land it now, conflicts and uncommitted files apart. It is empty if they could.
	Refusal string `json:"refusal"`
}

// LandingOf is a landing as clients see it.
func LandingOf(f *fleet.Fleet, j *fleet.LandingJob) Landing {
	view := Landing{
		ID: j.ID, Session: j.Session, Name: j.Name, State: j.State, Since: wholeSeconds(j.Since),
		Dir: j.Origin, Branch: j.Branch, Base: j.Target, Reason: j.Reason, Output: j.Output, Removed: j.Removed,
	}
	if author := f.AuthorOf(j); author != nil {
		view.Session, view.Name = author.ID, author.Title()
	}
	if j.State == fleet.LandingDone {
		view.Commit = cmp.Or(j.To, j.From)
	}
	return view
}

// landingsOf is those that are in a queue.
func landingsOf(f *fleet.Fleet) []Landing {
	views := []Landing{}
	for _, j := range f.LandingsInOrder() {
		if j.State.Open() {
			views = append(views, LandingOf(f, j))
		}
	}
	return views
}
