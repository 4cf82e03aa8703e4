package api

import "strings"

// EndRequest stops several sessions, removes them, or does both. If a reference is wrong, it does nothing.
type EndRequest struct {
	Sessions []string `json:"sessions"`
	Stop     bool     `json:"stop,omitempty"`
	// Reason, Team and Heir are those of a StopRequest.
	Reason string `json:"reason,omitempty"`
	Team   bool   `json:"team,omitempty"`
	Heir   string `json:"heir,omitempty"`
	Remove bool   `json:"remove,omitempty"`
	// Force and KeepWorktree are those of a RemoveRequest.
	Force        bool `json:"force,omitempty"`
	KeepWorktree bool `json:"keep_worktree,omitempty"`
	// WithReviewers has an author that is removed take along the Reviewers that have had their say.
	WithReviewers bool `json:"with_reviewers,omitempty"`
}

// Ended is what became of one session of an EndRequest.
type Ended struct {
	RemovedSession
	// Error says why it was not stopped, or not removed.
	Error string `json:"error,omitempty"`
}

// Cause is the error without the flags that a refusal to remove advises, for a caller that has none.
func (e Ended) Cause() string {
	cause, _, _ := strings.Cut(e.Error, ": see to that")
	return cause
}

// PruneRequest removes the ended sessions with which nothing would be lost.
type PruneRequest struct {
	// Sessions, if there are any, are the ids of the only ones to look at.
	Sessions []string `json:"sessions,omitempty"`
	DryRun   bool     `json:"dry_run,omitempty"`
}

// Pruning has a step for each ended session.
type Pruning struct {
	// Done is false for a mere list.
	Done  bool         `json:"done"`
	Steps []FinishStep `json:"steps"`
}
