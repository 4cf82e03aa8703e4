package fleet

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// tellOfCollisions sends one notice for each collision, as soon as its two sessions have a Supervisor in common.
func (f *Fleet) tellOfCollisions(now time.Time) {
	for id, w := range f.Worktrees {
		for other, c := range w.collisions() {
			a, b := f.worker(w), f.worker(f.Worktrees[other])
			if c.Told || a == nil || b == nil || a.Number > b.Number {
				continue
			}
			to := f.commonSupervisor(a.ID, b.ID)
			if to == "" {
				continue
			} else if to == b.ID {
				a, b = b, a
			}
			f.post(to, b.ID, NoticeCollision, c.words(a, b, to), now)
			c.Told = true
			f.editCollisions(id)[other] = c
			f.editCollisions(other)[id] = c
		}
	}
}

// commonSupervisor is the nearest session that both answer to, or the one that the other answers to.
func (f *Fleet) commonSupervisor(a, b SessionID) SessionID {
	for s := f.Sessions[a]; s != nil; s = f.Sessions[s.Supervisor] {
		if s.ID == b || f.answersTo(b, s.ID) {
			return s.ID
		}
	}
	return ""
}

func (c Collision) words(a, b *Session, reader SessionID) string {
	whose := fmt.Sprintf("The work of sessions %s and %s conflicts", a, b)
	if a.ID == reader {
		whose = fmt.Sprintf("The work of session %s conflicts with your own", b)
	}
	if len(c.Files) == 0 {
		return whose + " in how it moves files."
	}
	files := slices.Clone(c.Files)
	if len(files) > maxNamedFiles {
		files[maxNamedFiles] = "and more"
	}
	return whose + " in:\n" + strings.Join(files, "\n")
}
