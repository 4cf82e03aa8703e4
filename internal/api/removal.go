package api

import "strings"

// LossKind says what sort of thing holds a worktree's removal back.
type LossKind string

// The kinds of loss.
const (
	LossChanges   LossKind = "changes"
	LossUntracked LossKind = "untracked"
	LossCommits   LossKind = "commits"
	// LossOperation is a rebase, a merge or the like that is in progress.
	LossOperation LossKind = "operation"
	LossLock      LossKind = "lock"
	// LossCheckout is one inside the worktree. Force leaves it where it is.
	LossCheckout LossKind = "checkout"
	LossSession  LossKind = "session"
	// LossRun is a reviewed run that is under way. Not even force gives it up.
	LossRun LossKind = "run"
	// LossUnknown means that git could not say what the worktree holds.
	LossUnknown LossKind = "unknown"
)

// Loss is something that would be lost with a worktree.
type Loss struct {
	Kind LossKind `json:"kind"`
	// Text completes "it has …", on one line.
	Text string `json:"text"`
	// Names are the first 100 of its paths, commits or sessions.
	Names []string `json:"names"`
}

// DescribeLosses lists losses in a sentence.
func DescribeLosses(losses []Loss) string {
	var texts []string
	for _, loss := range losses {
		texts = append(texts, loss.Text)
	}
	if last := len(texts) - 1; last > 0 {
		texts[last] = "and " + texts[last]
	}
	return strings.Join(texts, ", ")
}

// WorktreeDetail is a worktree, and what would be lost with it.
type WorktreeDetail struct {
	Worktree
	// Losses is empty if it can be removed without force.
	Losses []Loss `json:"losses"`
	// Ignored is the first 100 of the files and folders that git ignores. They go with it.
	Ignored []string `json:"ignored"`
}

// KeptKind says what sort of thing has outlasted a worktree.
type KeptKind string

// The kinds of thing that are kept.
const (
	KeptBranch KeptKind = "branch"
	// KeptRef was made for commits that nothing else leads to.
	KeptRef      KeptKind = "ref"
	KeptCheckout KeptKind = "checkout"
	// KeptFolder has files that could not be deleted, such as another user's.
	KeptFolder KeptKind = "folder"
)

// Kept is something that has outlasted a worktree.
type Kept struct {
	Kind KeptKind `json:"kind"`
	// Name is the branch, the ref or a path.
	Name string `json:"name"`
	// Repository is the git folder that has a branch or a ref.
	Repository string `json:"repository"`
}

// Removal is what came of deleting a worktree.
type Removal struct {
	// GivenUp is empty unless the removal was forced.
	GivenUp []Loss `json:"given_up"`
	Kept    []Kept `json:"kept"`
}

// NewRemoval is one that gave nothing up and kept nothing.
func NewRemoval() Removal { return Removal{GivenUp: []Loss{}, Kept: []Kept{}} }

// RemovedWorktree is a worktree as it last was.
type RemovedWorktree struct {
	Worktree
	Removal
}

// RemovedSession is a session as it last was.
type RemovedSession struct {
	Session
	Removal
}
