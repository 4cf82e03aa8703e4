package runs

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/runs/worktree"
	"director/internal/system/async"
)

const (
	diffTimeout = 20 * time.Second
	// restFactor keeps git to a fifth of one core, however many sessions work.
	restFactor = 4
	// slowMeasure is how long one folder may hold up the next. It then goes on beside the others.
	slowMeasure = 250 * time.Millisecond
)

// Changes is a session's diff.
func (r *Runs) Changes(ctx context.Context, s *fleet.Session, req api.ChangesRequest) (api.Changes, error) {
	changes, err := r.changesIn(ctx, s.Program.Dir, req, true)
	if err == nil && req.Base == "" && req.Commit == "" && req.Since == "" {
		r.recordChanges(ctx, s.Program.Dir, measurement{[]fleet.SessionID{s.ID}, isAtRest(s)}, changes)
	}
	if req.Commit == "" {
		changes.SharedWith = sharers(r.ledger.Now().Fleet, s)
	}
	return changes, err
}

// sharers is the other sessions that have been in a session's checkout during its life. Its predecessors did its own work.
func sharers(f *fleet.Fleet, s *fleet.Session) fleet.SessionIDs {
	var ids []fleet.SessionID
	own := worktree.TopOf(s.Program.Dir)
	for _, other := range f.Roster() {
		overlaps := other.Live() || other.Since.After(s.Created)
		if other.ID != s.ID && overlaps && other.Successor == "" && !other.Service && worktree.TopOf(other.Program.Dir) == own {
			ids = append(ids, other.ID)
		}
	}
	return fleet.ListOf(ids...)
}

func (r *Runs) changesIn(ctx context.Context, dir string, req api.ChangesRequest, withPatch bool) (api.Changes, error) {
	ctx, cancel := context.WithTimeout(ctx, diffTimeout)
	defer cancel()
	git, name := worktree.Git{}, cmp.Or(req.Base, "HEAD")
	if w := r.ledger.Now().WorktreeAt(worktree.Resolve(dir)); w != nil && req.Base == "" {
		req.Base, name = git.Base(ctx, w), w.BaseName()
	}
	changes, err := git.Diff(ctx, dir, req, withPatch)
	changes.Base = name
	return changes, err
}

// measurement is who waits for a folder to be measured.
type measurement struct {
	sessions []fleet.SessionID
	// atRest means that one of them is between turns, which is when collisions are looked for.
	atRest bool
}

func isAtRest(s *fleet.Session) bool { return s.State != fleet.Working && s.State != fleet.Blocked }

func (r *Runs) recordChanges(ctx context.Context, dir string, m measurement, c api.Changes) {
	state := r.ledger.Now()
	var footprint fleet.Footprint
	w := state.WorktreeAt(worktree.Resolve(dir))
	if w != nil {
		footprint = worktree.Git{}.Footprint(ctx, w, c, state.IsBase(w))
		r.noteNewWork(ctx, w)
	}
	repository := worktree.RepositoryAt(dir)
	r.ledger.Record(func(f *fleet.Fleet) {
		if w != nil {
			f.SetFootprint(w.ID, footprint, m.atRest)
		}
		for _, id := range m.sessions {
			f.Measure(id, fleet.Changes{Repository: repository, Branch: c.Branch, Files: c.FilesChanged, Added: c.Added, Removed: c.Removed})
		}
	})
}

// measureChanges measures a session's changes when it starts, when its state changes, and now and
// then while it works. An idle one costs nothing.
func (r *Runs) measureChanges(ctx context.Context) {
	was, working := r.inherited, rota{last: time.Now()}
	// due has the sessions that wait for each folder, and busy the folders that are being measured.
	due, busy := map[string]measurement{}, map[string]<-chan struct{}{}
	var finished async.Event
	for first := true; ctx.Err() == nil; first = false {
		state, anyFinished := r.ledger.Now(), finished.Next()
		itsTurn, next := working.turn(state.Fleet, time.Now())
		for id, s := range state.Sessions {
			old := was.Sessions[id]
			// An earlier release kept no repository.
			outdated := first && s.Changes.Branch != "" && s.Changes.Repository == ""
			wanted := old == nil || outdated || !old.Since.Equal(s.Since) && s.State != fleet.Working || s.State == fleet.Working && s.Program.Dir == itsTurn
			if m := due[s.Program.Dir]; wanted {
				if !slices.Contains(m.sessions, id) {
					m.sessions = append(m.sessions, id)
				}
				m.atRest = m.atRest || isAtRest(s)
				due[s.Program.Dir] = m
			}
		}
		maps.DeleteFunc(busy, func(_ string, done <-chan struct{}) bool { return isClosed(done) })
		begun := time.Now()
		for dir, m := range due {
			if busy[dir] == nil {
				delete(due, dir)
				busy[dir] = r.measure(dir, m, finished.Fire)
			}
		}
		async.Sleep(ctx, restFactor*time.Since(begun))
		was = state
		select {
		case <-state.Outdated():
		case <-anyFinished:
		case <-next:
		case <-ctx.Done():
		}
	}
}

// measure returns once a folder is measured, or has proved slow. The channel is closed, and
// finished called, when it may be measured again.
func (r *Runs) measure(dir string, m measurement, finished func()) <-chan struct{} {
	done := make(chan struct{})
	r.group.Go(func(ctx context.Context) {
		defer finished()
		defer close(done)
		begun := time.Now()
		if !worktree.InRepository(dir) {
			return
		}
		if changes, err := r.changesIn(ctx, dir, api.ChangesRequest{}, false); err == nil {
			r.recordChanges(ctx, dir, m, changes)
		}
		if took := time.Since(begun); took > slowMeasure {
			async.Sleep(ctx, restFactor*took)
		}
	})
	select {
	case <-done:
	case <-time.After(slowMeasure):
	case <-r.group.Context().Done():
	}
	return done
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
