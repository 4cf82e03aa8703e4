package api

import "director/fleet"

// PullRequest is a branch's pull request as the forge last gave it. Its Number is zero if none is known.
type PullRequest struct {
	Number int               `json:"number"`
	URL    string            `json:"url"`
	State  fleet.PullState   `json:"state"`
	Checks fleet.ChecksState `json:"checks"`
	Review fleet.PullReview  `json:"review"`
	// Error says why the forge could not be asked, so that the rest may be old.
	Error string `json:"error"`
}

// PullRequestOf is a worktree's pull request as clients see it. The worktree may be nil.
func PullRequestOf(w *fleet.Worktree) PullRequest {
	if w == nil {
		return PullRequest{}
	}
	p := w.Push.Pull
	return PullRequest{Number: p.Number, URL: p.URL, State: p.State, Checks: p.Checks, Review: p.Review, Error: w.Push.Error}
}

// PullWish pushes a session's branch and opens its pull request. With DryRun it only says what it would do.
type PullWish struct {
	Session string   `json:"session"`
	Draft   bool     `json:"draft,omitempty"`
	DryRun  bool     `json:"dry_run,omitempty"`
	Env     []string `json:"env"`
}

// CallersEnv implements WithEnv.
func (r *PullWish) CallersEnv() *[]string { return &r.Env }

// PullResult is the answer to a PullWish.
type PullResult struct {
	Session fleet.SessionID `json:"session"`
	Branch  string          `json:"branch"`
	Base    string          `json:"base"`
	Remote  string          `json:"remote"`
	// Repository is where the pull request is, as HOST/OWNER/NAME.
	Repository string `json:"repository"`
	// Title and Body are those of a new pull request. One that existed keeps its own.
	Title string `json:"title"`
	Body  string `json:"body"`
	// Commits counts the branch's own, and Carried those of its base that the remote's base lacks.
	Commits int `json:"commits"`
	Carried int `json:"carried"`
	// Existed means that it was open before, so that the branch is only pushed.
	Existed     bool        `json:"existed"`
	PullRequest PullRequest `json:"pull_request,omitzero"`
}
