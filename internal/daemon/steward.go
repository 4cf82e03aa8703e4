package daemon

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
)

const (
	// A reviewer is given between these two to end its last turn.
	leastFarewell = 2 * time.Second
	mostFarewell  = time.Minute
)

// chore names a piece of the steward's work, of which only one is ever under way.
type chore struct{ verb, object string }

// steward does what the runs call for. It goes by how the fleet is and never by what has happened,
// so it takes up whatever the last daemon left. Each chore ends by removing its own cause.
func (d *daemon) steward() {
	busy, done := map[chore]bool{}, make(chan chore)
	begin := func(c chore, do func()) {
		if !busy[c] {
			busy[c] = true
			go func() {
				do()
				done <- c
			}()
		}
	}
	for d.life.Err() == nil {
		m := d.ledger.Now()
		for id, r := range m.Runs {
			if m.WantsReviewer(r) {
				begin(chore{"staff", string(id)}, func() { d.staff(m, r) })
			} else if r.Reached == fleet.Landing {
				begin(chore{"land", string(id)}, func() { d.resumeLanding(id) })
			}
		}
		for id, s := range m.Sessions {
			if s.Live() && m.Spent(s) {
				begin(chore{"dismiss", string(id)}, func() { d.dismiss(s) })
			}
		}
		for id, w := range m.Worktrees {
			if m.Leftover(w) {
				begin(chore{"clear", string(id)}, func() { d.clear(w) })
			}
		}
		select {
		case c := <-done:
			delete(busy, c)
		case <-m.Outdated():
		case <-d.life.Done():
		}
	}
}

// staff starts a reviewer in a copy of the submitted commit. It is seated in the change that
// spawns it, so a run never has two.
func (d *daemon) staff(m *ledger.State, r *fleet.Run) {
	commit, authors := r.Last().Commit, m.Worktrees[r.Worktree]
	at := &site{Worktree: worktree.Copy(authors, ledger.NewID[fleet.WorktreeID](), commit)}
	req := api.SpawnRequest{
		Name: m.ReviewerName(r), Agent: r.Review.Agent, Supervisor: "none",
		Mission: cmp.Or(string(m.MissionOf(r)), "none"), Env: d.authorsEnv(m, r),
		Prompt: workflow.Form{Text: r.Review.Brief}.Fill(r, authors),
	}
	var mailed string
	// A shell would run its brief, and with that approve.
	if !d.settings.Agents().Of(req.Agent).IsAgent() {
		mailed, req.Prompt = req.Prompt, ""
	}
	_, _, err := d.start(call{Context: d.life}, req, at, part{enter: func(f *fleet.Fleet, id fleet.SessionID) error {
		return f.SeatReviewer(r.ID, id, commit, mailed, time.Now())
	}})
	if err != nil && d.life.Err() == nil {
		d.ledger.Record(func(f *fleet.Fleet) { f.Stall(r.ID, commit, err.Error(), time.Now()) })
	}
}

// authorsEnv is the environment that the run was started in. None is ever stored, so it is read
// from the author's process, and once that has ended it is the daemon's own.
func (d *daemon) authorsEnv(m *ledger.State, r *fleet.Run) agent.Env {
	if s := m.Sessions[r.Author]; s != nil {
		if env := agent.Env(processOf(s.Process).Environment()); env.Get(agent.SessionVariable) == string(s.ID) {
			for name := range d.settings.Agents().Of(s.Program.Agent).Launch.Env {
				env = env.Without(name)
			}
			return env
		}
	}
	return os.Environ()
}

// dismiss stops a reviewer that is spent. One that gave a verdict first gets the answer to that.
func (d *daemon) dismiss(s *fleet.Session) {
	ctx, cancel := context.WithTimeout(d.life, mostFarewell)
	defer cancel()
	async.Sleep(ctx, leastFarewell)
	for m := range d.ledger.States(ctx) {
		if now := m.Sessions[s.ID]; now == nil || now.State != fleet.Working || !m.HasJudged(now) {
			break
		}
	}
	if d.life.Err() == nil {
		if err := d.end(call{Context: d.life}, s, "its review is over"); err != nil {
			slog.Warn("cannot stop a reviewer", "error", err)
		}
	}
}

// clear removes a reviewer's copy, unless something was left in it.
func (d *daemon) clear(w *fleet.Worktree) {
	if err := d.uproot(w, false); err != nil {
		slog.Info("keeping a reviewer's copy", "why", err)
		d.ledger.Record(func(f *fleet.Fleet) { f.KeepWorktree(w.ID) })
	}
}
