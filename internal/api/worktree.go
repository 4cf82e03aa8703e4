package api

import "director/fleet"

// Work is a session's part in git and in workflows.
type Work struct {
	// Repository is the main checkout of the one that its folder is in, or empty.
	Repository string `json:"repository"`
	// Branch and the counts are as last measured. Branch is empty outside a repository, and a
	// commit where there is none.
	Branch       string `json:"branch"`
	FilesChanged int    `json:"files_changed"`
	Added        int    `json:"added"`
	Removed      int    `json:"removed"`
	// Worktree is the path of the one that was made for the session, if that still exists.
	Worktree string `json:"worktree"`
	Base     string `json:"base"`
	// Untrusted means that the worktree was made without its repository's own settings.
	Untrusted bool `json:"untrusted"`
	// Landing is the state of its latest landing, until it has new work.
	Landing fleet.LandingState `json:"landing"`
	// CollidesWith is the sessions whose work would conflict with its own.
	CollidesWith fleet.SessionIDs `json:"collides_with"`
	PullRequest  PullRequest      `json:"pull_request,omitzero"`

	Run      fleet.RunID `json:"run"`
	RunState fleet.Stage `json:"run_state"`
	// Seat is set only in a run that has a review.
	Seat fleet.Seat `json:"seat"`
}

// WorktreeWish asks that a new session get a worktree. Branch and Base each imply that.
type WorktreeWish struct {
	Worktree bool   `json:"worktree,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Base     string `json:"base,omitempty"`
}

// RemoveRequest drops an ended session, and with it the worktree that was made for it. It is
// refused if that is not clean, merged and unused, unless one of the two switches is set.
type RemoveRequest struct {
	Session      string `json:"session"`
	Force        bool   `json:"force,omitempty"`
	KeepWorktree bool   `json:"keep_worktree,omitempty"`
}

// Worktree is a git worktree that Director made.
type Worktree struct {
	ID   fleet.WorktreeID `json:"id"`
	Path string           `json:"path"`
	// Origin is the checkout that it was made from.
	Origin string `json:"origin"`
	// Branch is empty for a reviewer's copy.
	Branch string `json:"branch"`
	Base   string `json:"base"`
	// Session is the one that it was made for, until that is removed.
	Session fleet.SessionID `json:"session"`
}

// WorktreeRemoval names a worktree by its id, path, branch or session.
type WorktreeRemoval struct {
	Worktree string `json:"worktree"`
	Force    bool   `json:"force,omitempty"`
}

// WorktreeRef names a worktree by its id, path, branch or session.
type WorktreeRef struct {
	Worktree string `json:"worktree"`
}

// TrustRequest trusts the settings that a folder's repository has now, or revokes that.
type TrustRequest struct {
	Dir    string `json:"dir"`
	Revoke bool   `json:"revoke,omitempty"`
	// Digest, if set, is of the settings that the person has read. Any others are refused.
	Digest string `json:"digest,omitempty"`
}

// RepositoryTrust is a repository's own settings, and whether they are used.
type RepositoryTrust struct {
	File    string   `json:"file"`
	Trusted bool     `json:"trusted"`
	Copy    []string `json:"copy"`
	Setup   string   `json:"setup"`
	Check   string   `json:"check"`
	Digest  string   `json:"digest"`
}

// ChangesRequest asks for a session's diff. Base replaces its worktree's base, or else its HEAD.
type ChangesRequest struct {
	Session string `json:"session"`
	Base    string `json:"base,omitempty"`
	// Commit, if set, is compared in place of the session's files.
	Commit string `json:"commit,omitempty"`
	// Mark asks for a mark of what is shown. Since, which implies it, takes an earlier one, and
	// leaves only what has changed since then.
	Mark  bool         `json:"mark,omitempty"`
	Since fleet.Commit `json:"since,omitempty"`
}

// MarkGone begins the error for a mark that git no longer has.
const MarkGone = "the mark is gone"

// Changes is how a session's checkout differs from its base, untracked files included.
type Changes struct {
	Branch string `json:"branch"`
	Base   string `json:"base"`
	// Commit is what was compared with: where the branch forked from the base.
	Commit       string       `json:"commit"`
	FilesChanged int          `json:"files_changed"`
	Added        int          `json:"added"`
	Removed      int          `json:"removed"`
	Files        []FileChange `json:"files"`
	// Patch has the files' own bytes, so each of its lines must be filtered before it is drawn.
	Patch string `json:"patch"`
	// Truncated means that the patch or the list of files was cut short.
	Truncated bool `json:"truncated"`
	// SharedWith is the other sessions that have worked in the checkout, and whose changes these may be.
	SharedWith fleet.SessionIDs `json:"shared_with"`
	// Mark names the files as they were shown, if it was asked for. The same files on the same
	// commit have the same mark. Since is the mark that they were compared with.
	Mark  fleet.Commit `json:"mark,omitempty"`
	Since fleet.Commit `json:"since,omitempty"`
}

// FileChange is one file of a diff.
type FileChange struct {
	Path string `json:"path"`
	// Was is the old path of a file that was renamed.
	Was     string `json:"was,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Binary is also set for a file that is too large to compare.
	Binary    bool `json:"binary"`
	Untracked bool `json:"untracked"`
}
