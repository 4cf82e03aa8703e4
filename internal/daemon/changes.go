package daemon

import (
	"cmp"
	"context"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/runs/worktree"
	"director/internal/system/async"
)

const (
	diffTimeout = 20 * time.Second
	// remeasure is how often the changes of a session that works are measured.
	remeasure = 15 * time.Second
	// restFactor keeps git to a fifth of one core, however many sessions work.
	restFactor = 4
)

func (d *daemon) showChanges(c call, req api.ChangesRequest) (api.Changes, error) {
	m, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Changes{}, err
	}
	changes, err := changesIn(c, m.Fleet, s.Program.Dir, req.Base, true)
	if err == nil && req.Base == "" {
		d.noteChanges(changes, s)
	}
	return changes, err
}

// changesIn compares a folder with the given base, else with its worktree's, else with its HEAD.
func changesIn(ctx context.Context, f *fleet.Fleet, dir, base string, withPatch bool) (api.Changes, error) {
	ctx, cancel := context.WithTimeout(ctx, diffTimeout)
	defer cancel()
	git, name := worktree.Git{}, cmp.Or(base, "HEAD")
	if w := f.WorktreeAt(worktree.Resolve(dir)); w != nil && base == "" {
		base, name = git.Base(ctx, w), w.BaseName()
	}
	changes, err := git.Diff(ctx, dir, base, withPatch)
	changes.Base = name
	return changes, err
}

func (d *daemon) noteChanges(c api.Changes, sessions ...*fleet.Session) {
	d.ledger.Record(func(f *fleet.Fleet) {
		for _, s := range sessions {
			f.Measure(s.ID, fleet.Changes{Branch: c.Branch, Files: c.FilesChanged, Added: c.Added, Removed: c.Removed})
		}
	})
}

// keepChanges measures a session's changes when it starts, when its state changes, and now and
// then while it works. An idle one costs nothing.
func (d *daemon) keepChanges(was *ledger.State) {
	polled := time.Now()
	for d.life.Err() == nil {
		m, poll := d.ledger.Now(), time.Since(polled) >= remeasure
		folders := map[string][]*fleet.Session{}
		var next <-chan time.Time
		for id, s := range m.Sessions {
			works := s.State == fleet.Working && s.Changes.Branch != ""
			if old := was.Sessions[id]; old == nil || !old.Since.Equal(s.Since) && s.State != fleet.Working || works && poll {
				folders[s.Program.Dir] = append(folders[s.Program.Dir], s)
			}
			if works && next == nil {
				next = time.After(remeasure - time.Since(polled))
			}
		}
		begun := time.Now()
		for dir, sessions := range folders {
			if !worktree.InRepository(dir) {
				continue
			}
			if changes, err := changesIn(d.life, m.Fleet, dir, "", false); err == nil {
				d.noteChanges(changes, sessions...)
			}
		}
		async.Sleep(d.life, restFactor*time.Since(begun))
		if was = m; poll {
			polled = time.Now()
		}
		select {
		case <-m.Outdated():
		case <-next:
		case <-d.life.Done():
		}
	}
}
