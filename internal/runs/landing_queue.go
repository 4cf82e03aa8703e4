package runs

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/ledger"
	"director/internal/runs/worktree"
)

// queues is what is known of the landings beyond their records. Both maps are by a landing's id.
type queues struct {
	// envs has the environment of each that was asked of this daemon.
	envs sync.Map
	// running has a channel for each that has its turn, which is closed when the turn is over.
	running sync.Map
}

func (r *Runs) scratchFolder() string {
	return filepath.Join(worktree.Resolve(r.home.State), "landings")
}

// serveQueues gives the first landing of each repository its turn. It goes by the records alone, so
// it takes up whatever the last daemon left.
func (r *Runs) serveQueues(ctx context.Context) {
	for _, scratch := range worktree.Scratches(r.scratchFolder()) {
		if err := scratch.Clear(ctx); err != nil {
			slog.Warn("cannot clear a scratch checkout away", "path", scratch, "error", err)
		}
	}
	r.adoptLandings(ctx)
	busy, done := map[string]bool{}, make(chan string)
	for ctx.Err() == nil {
		state := r.ledger.Now()
		for _, j := range state.LandingsInOrder() {
			if !j.Busy() || busy[j.GitDir] {
				continue
			}
			busy[j.GitDir] = r.group.Go(func(context.Context) {
				r.takeTurn(ctx, j)
				select {
				case done <- j.GitDir:
				case <-ctx.Done():
				}
			})
		}
		select {
		case gitDir := <-done:
			delete(busy, gitDir)
		case <-state.Outdated():
		case <-ctx.Done():
		}
	}
}

// adoptLandings queues those that a Director with no queue left half done.
func (r *Runs) adoptLandings(ctx context.Context) {
	for _, run := range r.inherited.History() {
		if was := r.inherited.LandingOf(run.Worktree); run.Reached != fleet.Landing || was != nil && was.State.Open() {
			continue
		}
		r.group.Go(func(context.Context) {
			j, err := r.inherited.LandingOfRun(run)
			if err == nil {
				_, err = r.queue(ctx, j, r.EnvOf(r.inherited.Sessions[run.Author]).Outside())
			}
			if err != nil && ctx.Err() == nil {
				r.ledger.Record(func(f *fleet.Fleet) { f.EndLanding(run.ID, err, time.Now()) })
			}
		})
	}
}

// takeTurn does the next thing that a landing needs. If the daemon stops first, the record stays as it is.
func (r *Runs) takeTurn(ctx context.Context, j *fleet.LandingJob) {
	if !j.State.Open() {
		if err := r.removeLanded(ctx, j); ctx.Err() == nil {
			r.ledger.Record(func(f *fleet.Fleet) { f.NoteRemoval(j.ID, err) })
		}
		return
	}
	over := make(chan struct{})
	r.queues.running.Store(j.ID, over)
	defer close(over)
	defer r.queues.running.Delete(j.ID)
	defer r.queues.envs.Delete(j.ID)

	turn, cancel := context.WithCancel(ctx)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer cancel()
	watching.Go(func() {
		defer cancel()
		for state := range r.ledger.States(turn) {
			if now := state.Landings[j.ID]; now == nil || !now.State.Open() {
				return
			}
		}
	})
	if err := r.carryOut(turn, worktree.Git{Env: r.envFor(j)}, j); err == nil || ctx.Err() == nil {
		r.remeasure(r.ledger.Record(func(f *fleet.Fleet) { f.FinishLanding(j.ID, err, time.Now()) }), j)
	}
}

// envFor is the environment of whoever asked for a landing. A later daemon takes the nearest that
// it can find: the Supervisor's, the author's or its own.
func (r *Runs) envFor(j *fleet.LandingJob) agent.Env {
	if env, found := r.queues.envs.Load(j.ID); found {
		return env.(agent.Env)
	}
	state := r.ledger.Now()
	if j.Into != "" {
		return r.EnvOf(state.AskerOf(j)).Outside()
	}
	return r.EnvOf(state.AuthorOf(j)).Outside()
}

// remeasure brings the figures of a landing's two branches up to date, as their sessions may be idle.
func (r *Runs) remeasure(state *ledger.State, j *fleet.LandingJob) {
	if now := state.Landings[j.ID]; now == nil || now.State != fleet.LandingDone {
		return
	}
	for _, w := range state.Worktrees {
		if s := state.Sessions[w.Session]; s != nil && w.GitDir == j.GitDir && (w.Branch == j.Branch && !j.Remove || w.Branch == j.Target) {
			r.group.Go(func(context.Context) { r.measure(s.Program.Dir, measurement{[]fleet.SessionID{s.ID}, true}, func() {}) })
		}
	}
}

// noteNewWork takes the outcome of its last landing off a worktree in which the work has gone on.
func (r *Runs) noteNewWork(ctx context.Context, w *fleet.Worktree) {
	if j := r.ledger.Now().LandingOf(w.ID); j != nil && !j.Busy() {
		if work, err := (worktree.Git{}).WorkOf(ctx, w); err == nil && (work.Tip != j.Work || len(work.Uncommitted) > 0) {
			r.ledger.Record(func(f *fleet.Fleet) { f.NoteNewWork(j.ID) })
		}
	}
}
