package runs

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/runs/workflow"
	"director/internal/runs/worktree"
	"director/internal/system/async"
	"director/internal/terminals"
)

const (
	// A reviewer is given between these two to end its last turn.
	leastLastTurn = 2 * time.Second
	mostLastTurn  = time.Minute
)

// chore names a piece of work, of which only one is ever under way.
type chore struct{ verb, object string }

// doChores does what the runs call for. It goes by how the fleet is and never by what has happened,
// so it takes up whatever the last daemon left. Each chore ends by removing its own cause.
func (r *Runs) doChores(ctx context.Context) {
	busy, done := map[chore]bool{}, make(chan chore)
	begin := func(c chore, do func()) {
		if busy[c] {
			return
		}
		busy[c] = r.group.Go(func(context.Context) {
			do()
			select {
			case done <- c:
			case <-ctx.Done():
			}
		})
	}
	for ctx.Err() == nil {
		state := r.ledger.Now()
		for id, run := range state.Runs {
			if state.WantsReviewer(run) {
				begin(chore{"start a reviewer", string(id)}, func() { r.startReviewer(ctx, state, run) })
			}
		}
		for id, s := range state.Sessions {
			if s.Live() && state.Spent(s) {
				begin(chore{"stop a reviewer", string(id)}, func() { r.stopReviewer(ctx, s) })
			}
			if w := s.Update.Merging; w != "" {
				begin(chore{"update a branch", string(w)}, func() { r.makeDueUpdate(w) })
			}
		}
		for id, w := range state.Worktrees {
			if state.Leftover(w) {
				begin(chore{"remove a copy", string(id)}, func() { r.removeReviewCopy(w) })
			}
			if w.ComparisonsDue > 0 {
				begin(chore{"find collisions", w.GitDir}, func() { r.findCollisions(ctx, w.GitDir) })
			}
		}
		select {
		case c := <-done:
			delete(busy, c)
		case <-state.Outdated():
		case <-ctx.Done():
		}
	}
}

// startReviewer starts one in a copy of the submitted commit. It is seated in the change that
// spawns it, so a run never has two.
func (r *Runs) startReviewer(ctx context.Context, state *ledger.State, run *fleet.Run) {
	commit, authors := run.Last().Commit, state.Worktrees[run.Worktree]
	planned := &plannedWorktree{Worktree: worktree.Copy(authors, ledger.NewID[fleet.WorktreeID](), commit), like: authors.Path, confined: true}
	req := api.SpawnRequest{
		Name: state.ReviewerName(run), Agent: run.Review.Agent, Model: run.Review.Model, Supervisor: "none",
		Mission: cmp.Or(string(state.MissionOf(run)), "none"), Env: r.EnvOf(state.Sessions[run.Author]),
		Prompt: workflow.Form{Text: run.Review.Brief}.Fill(run, authors),
	}
	var mailed string
	// A shell would run its brief, and with that approve.
	if !r.settings.Agents().Of(req.Agent).IsAgent() {
		mailed, req.Prompt = req.Prompt, ""
	}
	_, _, err := r.spawnIn(ctx, planned, "", req, terminals.SpawnHooks{Enter: func(f *fleet.Fleet, id fleet.SessionID) error {
		return f.SeatReviewer(run.ID, id, commit, mailed, time.Now())
	}})
	if err != nil && ctx.Err() == nil {
		r.ledger.Record(func(f *fleet.Fleet) { f.Stall(run.ID, commit, err.Error(), time.Now()) })
	}
}

// EnvOf is the environment that a session was started in. None is ever stored, so it is read
// from the session's process, and once that has ended it is the daemon's own.
func (r *Runs) EnvOf(s *fleet.Session) agent.Env {
	if s != nil {
		if env := agent.Env(terminals.ProcessOf(s).Environment()); env.Get(agent.SessionVariable) == string(s.ID) {
			for name := range r.settings.Agents().Of(s.Program.Agent).Launch.Env {
				env = env.Without(name)
			}
			return env
		}
	}
	return os.Environ()
}

// stopReviewer stops one whose review is over. One that gave a verdict first gets the answer to that.
func (r *Runs) stopReviewer(ctx context.Context, s *fleet.Session) {
	lastTurn, cancel := context.WithTimeout(ctx, mostLastTurn)
	defer cancel()
	async.Sleep(lastTurn, leastLastTurn)
	for state := range r.ledger.States(lastTurn) {
		if now := state.Sessions[s.ID]; now == nil || now.State != fleet.Working || !state.HasJudged(now) {
			break
		}
	}
	if ctx.Err() == nil {
		if err := r.terminals.Stop(ctx, s, "", "its review is over"); err != nil {
			slog.Warn("cannot stop a reviewer", "error", err)
		}
	}
}

// removeReviewCopy keeps one in which something was left.
func (r *Runs) removeReviewCopy(w *fleet.Worktree) {
	if _, err := r.removeWorktree(w, false, ""); err != nil {
		slog.Info("keeping a reviewer's copy", "why", err)
		r.ledger.Record(func(f *fleet.Fleet) { f.KeepWorktree(w.ID) })
	}
}
