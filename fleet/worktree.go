package fleet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// WorktreeID names a worktree for good. The empty id is "no worktree".
type WorktreeID string

// Commit is the full name of a git commit.
type Commit string

// Short is the commit as people name it.
func (c Commit) Short() string { return string(c[:min(len(c), 10)]) }

// Worktree is a git worktree that Director made. It may delete no other. The tags are the stored format.
type Worktree struct {
	ID      WorktreeID `json:"id"`
	Created time.Time  `json:"created"`
	// Session is the one that it was made for. Until that has started it is empty, and nothing of
	// anyone's can be in the worktree.
	Session SessionID `json:"session,omitempty"`

	Path string `json:"path"`
	// Origin is the checkout that it was made from, and GitDir the repository that they share.
	Origin string `json:"origin"`
	GitDir string `json:"git_dir"`
	// Branch is empty for a detached HEAD. OwnBranch means that Director made it too.
	Branch    string `json:"branch,omitempty"`
	OwnBranch bool   `json:"own_branch,omitempty"`
	// Base is the full ref, or else the commit, that its changes are measured against.
	Base  string `json:"base"`
	Start Commit `json:"start"`
	// Landing is its latest, until that has ended and there is new work.
	Landing LandingID `json:"landing,omitempty"`
	// Squashed is the latest of its work that has landed as one commit.
	Squashed Squash `json:"squashed,omitzero"`
	// Push is empty until its branch has been seen on a remote.
	Push Push `json:"push,omitzero"`

	// Scratch is a reviewer's copy, which goes when the review is over.
	Scratch bool `json:"scratch,omitempty"`
	// Untrusted means that the repository had settings of its own, which were left out.
	Untrusted bool `json:"untrusted,omitempty"`
	// Removing is set while it is being deleted. No session starts in it then.
	Removing bool `json:"removing,omitempty"`

	// Footprint and Collisions are pointers, as callers may compare worktrees.
	Footprint *Footprint `json:"footprint,omitempty"`
	// ComparisonsDue counts the turns that have ended since it was last compared with those that it may collide with.
	ComparisonsDue int `json:"comparisons_due,omitempty"`
	// Collisions is by the other worktree, which has the same.
	Collisions *map[WorktreeID]Collision `json:"collisions,omitempty"`
}

// This compiles only while worktrees can be compared.
var _ map[Worktree]bool

// Target is the local branch that the worktree's work is for, if its base is one.
func (w *Worktree) Target() string {
	if branch, local := strings.CutPrefix(w.Base, "refs/heads/"); local {
		return branch
	}
	return ""
}

// BaseName is the base as people name it.
func (w *Worktree) BaseName() string {
	if parts := strings.SplitN(w.Base, "/", 3); len(parts) == 3 {
		return parts[2]
	}
	return Commit(w.Base).Short()
}

// holds reports whether a folder, named without links, is the worktree or is inside it.
func (w *Worktree) holds(dir string) bool { return strings.HasPrefix(dir+"/", w.Path+"/") }

func (w *Worktree) candidate() string { return fmt.Sprintf("%s (id %s)", w.Path, w.ID) }

// Trust is the person's consent to a repository's own settings. The tags are the stored format.
type Trust struct {
	// Digest is of the settings as the person saw them. No others are trusted.
	Digest string `json:"digest"`
}

// Changes is how a session's folder differed from its base when last measured. The tags are the stored format.
type Changes struct {
	// Repository is the folder that names the repository, which all of its worktrees share.
	Repository string `json:"repository,omitempty"`
	Branch     string `json:"branch,omitempty"`
	Files      int    `json:"files,omitempty"`
	Added      int    `json:"added,omitempty"`
	Removed    int    `json:"removed,omitempty"`
}

// Measure records a session's changes, if it still exists.
func (f *Fleet) Measure(id SessionID, changes Changes) {
	if s := f.Sessions[id]; s != nil && s.Changes != changes {
		edit(f.Sessions, id).Changes = changes
	}
}

// Grove returns the worktrees in the order in which they were made.
func (f *Fleet) Grove() []*Worktree {
	return slices.SortedFunc(maps.Values(f.Worktrees), func(a, b *Worktree) int {
		return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.ID, b.ID))
	})
}

// FindWorktree reads a reference: an id, a path, a branch or the session that it was made for.
func (f *Fleet) FindWorktree(ref string, caller SessionID) (*Worktree, error) {
	s, _ := f.FindSession(ref, caller)
	found := firstMatches(f.Grove(),
		func(w *Worktree) bool { return string(w.ID) == ref || w.Path == ref },
		func(w *Worktree) bool { return ref != "" && w.Branch == ref },
		func(w *Worktree) bool { return s != nil && s.Worktree == w.ID },
	)
	return only(found, f.Grove(), "worktree that Director made", ref, "director worktree list")
}

// WorktreeAt is the worktree that a folder, named without links, is in, or nil.
func (f *Fleet) WorktreeAt(dir string) *Worktree {
	for _, w := range f.Worktrees {
		if w.holds(dir) {
			return w
		}
	}
	return nil
}

// Occupy gives a session the worktree that was made for it.
func (f *Fleet) Occupy(id SessionID, w Worktree) {
	s := edit(f.Sessions, id)
	s.Worktree, s.Changes.Branch, w.Session = w.ID, w.Branch, id
	s.Changes.Repository = RepositoryOf(w.GitDir)
	f.Worktrees[w.ID] = &w
}

// RepositoryOf is a repository's main checkout, or the repository itself if it is kept apart from that.
func RepositoryOf(gitDir string) string {
	return strings.TrimSuffix(strings.TrimSuffix(gitDir, "/.git"), "/.bare")
}

// KeepWorktree leaves a reviewer's copy for the person to remove.
func (f *Fleet) KeepWorktree(id WorktreeID) {
	if f.Worktrees[id] != nil {
		edit(f.Worktrees, id).Scratch = false
	}
}

// CheckUnused refuses to let a worktree go while a run, a landing or a session needs it. Force overrules
// only a session, as the others can be cancelled. Resolve names a session's folder without links.
func (f *Fleet) CheckUnused(w *Worktree, force bool, resolve func(dir string) string) error {
	if r := f.reviewOf(w); r != nil {
		return fmt.Errorf("its run %s has neither landed nor been cancelled", r)
	} else if err := f.checkNoLanding(w); err != nil {
		return err
	}
	if in := f.Occupants(w, resolve); !force && len(in) > 0 {
		return fmt.Errorf("session %s is in it", in[0])
	}
	return nil
}

// Needs reports whether a run cannot go on without a worktree.
func (f *Fleet) Needs(r *Run, w *Worktree) bool {
	return r.Worktree == w.ID && r.Review != nil && f.Stage(r).Open()
}

// Occupants is the sessions that would lose their folder with a worktree.
func (f *Fleet) Occupants(w *Worktree, resolve func(dir string) string) []*Session {
	return slices.DeleteFunc(f.Roster(), func(s *Session) bool {
		needsFolder := s.Live() || s.Lost && s.ID != w.Session
		return !needsFolder || !w.holds(resolve(s.Program.Dir))
	})
}

// IsBase reports whether a worktree's branch is what another worktree's work is for.
func (f *Fleet) IsBase(w *Worktree) bool {
	return w.Branch != "" && slices.ContainsFunc(f.Grove(), func(other *Worktree) bool {
		return other.ID != w.ID && other.GitDir == w.GitDir && other.Target() == w.Branch
	})
}

// SetRemoving closes a worktree to sessions, or opens it again.
func (f *Fleet) SetRemoving(id WorktreeID, removing bool) {
	if w := f.Worktrees[id]; w != nil && w.Removing != removing {
		edit(f.Worktrees, id).Removing = removing
	}
}

// ForgetWorktree drops one that is gone. Those that were made from it take its origin as theirs.
func (f *Fleet) ForgetWorktree(id WorktreeID) {
	gone := f.Worktrees[id]
	delete(f.Worktrees, id)
	for _, w := range f.Worktrees {
		if gone != nil && w.Origin == gone.Path {
			edit(f.Worktrees, w.ID).Origin = gone.Origin
		}
	}
}

// SetTrust trusts a repository's settings by their digest, or none if that is empty.
func (f *Fleet) SetTrust(gitDir, digest string, caller SessionID) error {
	switch {
	case digest == "":
		delete(f.Trusted, gitDir)
	case caller != "":
		return fmt.Errorf("only the person trusts a repository, and this runs in session %s: ask them", f.Sessions[caller])
	default:
		f.Trusted[gitDir] = &Trust{digest}
	}
	return nil
}

// Trusts reports whether the person has trusted exactly these settings of a repository.
func (f *Fleet) Trusts(gitDir, digest string) bool {
	return f.Trusted[gitDir] != nil && f.Trusted[gitDir].Digest == digest
}
