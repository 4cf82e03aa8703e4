package fleet

import (
	"maps"
	"slices"
	"strings"
)

// NoticeCollision tells a Supervisor that the work of two sessions conflicts. Its sender is one of them.
const NoticeCollision MailKind = "collision"

// maxNamedFiles is how many files of a collision are kept.
const maxNamedFiles = 50

// Footprint is the paths that a worktree's work has changed. The tags are the stored format.
type Footprint struct {
	// Paths are sorted. One that names a folder stands for all that is in it.
	Paths []string `json:"paths,omitempty"`
	// Partial means that there are more than were listed.
	Partial bool `json:"partial,omitempty"`
}

// Collision is how a worktree's work conflicts with another's. The tags are the stored format.
type Collision struct {
	// Files may be empty, as when git cannot tell where a folder has moved to.
	Files []string `json:"files,omitempty"`
	Told  bool     `json:"told,omitempty"`
}

func (w *Worktree) footprint() Footprint {
	if w.Footprint == nil {
		return Footprint{}
	}
	return *w.Footprint
}

func (w *Worktree) collisions() map[WorktreeID]Collision {
	if w.Collisions == nil {
		return nil
	}
	return *w.Collisions
}

// meets reports whether two footprints may share a path.
func (p Footprint) meets(other Footprint) bool {
	if len(p.Paths) == 0 || len(other.Paths) == 0 {
		return false
	}
	return p.Partial || other.Partial || slices.ContainsFunc(p.Paths, other.reaches) || slices.ContainsFunc(other.Paths, p.reaches)
}

// reaches reports whether the footprint has a path, or something inside it.
func (p Footprint) reaches(path string) bool {
	_, has := slices.BinarySearch(p.Paths, path)
	i, _ := slices.BinarySearch(p.Paths, path+"/")
	return has || i < len(p.Paths) && strings.HasPrefix(p.Paths[i], path+"/")
}

// worker is the live session whose work a worktree holds, or nil.
func (f *Fleet) worker(w *Worktree) *Session {
	if w == nil || w.Scratch || w.Removing || f.Sessions[w.Session] == nil || !f.Sessions[w.Session].Live() {
		return nil
	}
	return f.Sessions[w.Session]
}

// MayCollide returns the live worktrees that share a changed path with a live one. Only git can tell more.
func (f *Fleet) MayCollide(w *Worktree) []*Worktree {
	if f.worker(w) == nil {
		return nil
	}
	return slices.DeleteFunc(f.Grove(), func(other *Worktree) bool {
		return other.ID == w.ID || other.GitDir != w.GitDir || f.worker(other) == nil || !w.footprint().meets(other.footprint())
	})
}

// SetFootprint records what a worktree has changed. Once its work is at rest, that ends its collisions
// with those that share no path, and makes it due to be compared with those that do.
func (f *Fleet) SetFootprint(id WorktreeID, p Footprint, atRest bool) {
	w := f.Worktrees[id]
	if w == nil || w.Scratch {
		return
	}
	if p.Partial != w.footprint().Partial || !slices.Equal(p.Paths, w.footprint().Paths) {
		edit(f.Worktrees, id).Footprint = &p
	}
	if !atRest {
		return
	}
	for other := range w.collisions() {
		if f.Worktrees[other] == nil || !p.meets(f.Worktrees[other].footprint()) {
			f.SetCollision(id, other, false, nil)
		}
	}
	if len(f.MayCollide(f.Worktrees[id])) > 0 {
		edit(f.Worktrees, id).ComparisonsDue++
	}
}

// Compared notes that a worktree, as it was given, has been compared. A turn that has ended since stays due.
func (f *Fleet) Compared(w *Worktree) {
	if f.Worktrees[w.ID] != nil {
		edit(f.Worktrees, w.ID).ComparisonsDue -= w.ComparisonsDue
	}
}

// SetCollision records whether two worktrees conflict, and in which files.
func (f *Fleet) SetCollision(a, b WorktreeID, conflict bool, files []string) {
	files = files[:min(len(files), maxNamedFiles+1)]
	for id, other := range map[WorktreeID]WorktreeID{a: b, b: a} {
		if f.Worktrees[id] == nil {
			continue
		}
		switch was, collided := f.Worktrees[id].collisions()[other]; {
		case conflict && (!collided || !slices.Equal(was.Files, files)):
			f.editCollisions(id)[other] = Collision{Files: files, Told: was.Told}
		case !conflict && collided:
			delete(f.editCollisions(id), other)
		}
	}
}

func (f *Fleet) editCollisions(id WorktreeID) map[WorktreeID]Collision {
	collisions := map[WorktreeID]Collision{}
	maps.Copy(collisions, f.Worktrees[id].collisions())
	edit(f.Worktrees, id).Collisions = &collisions
	return collisions
}

// CollidesWith lists, by number, the live sessions whose work conflicts with a live one's. A
// collision is kept while either has ended, so that a restart brings no second notice.
func (f *Fleet) CollidesWith(s *Session) SessionIDs {
	w := f.Worktrees[s.Worktree]
	if f.worker(w) == nil || len(w.collisions()) == 0 {
		return SessionIDs{}
	}
	var ids []SessionID
	for id := range w.collisions() {
		if other := f.worker(f.Worktrees[id]); other != nil {
			ids = append(ids, other.ID)
		}
	}
	slices.SortFunc(ids, func(a, b SessionID) int { return byNumber(f.Sessions[a], f.Sessions[b]) })
	return ListOf(ids...)
}
