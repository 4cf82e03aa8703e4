// Package runs owns the daemon's work in git: sessions' worktrees, the runs of workflows, landing,
// and measuring changes. Slow work in one repository holds up no other.
package runs

import (
	"context"
	"log/slog"
	"time"

	"director/internal/home"
	"director/internal/ledger"
	"director/internal/runs/worktree"
	"director/internal/settings"
	"director/internal/system/async"
	"director/internal/terminals"
)

const (
	// gitTimeout is for git's work that goes on even if its caller has given up.
	gitTimeout = 10 * time.Minute
	// stopTimeout is how long a daemon that stops waits for such work.
	stopTimeout = 2 * time.Second
)

// Runs is safe for concurrent use.
type Runs struct {
	home      home.Home
	ledger    *ledger.Ledger
	settings  *settings.Settings
	terminals *terminals.Manager
	group     *async.Group
	// inherited is the fleet as the last daemon left it.
	inherited *ledger.State
	updates   baseUpdates
	queues    queues
	// Removals in one repository take turns, as one worktree may count on another's copy of a commit.
	removals worktree.Turns
}

// New starts nothing until Run is called.
func New(h home.Home, l *ledger.Ledger, s *settings.Settings, t *terminals.Manager) *Runs {
	return &Runs{home: h, ledger: l, settings: s, terminals: t, group: async.NewGroup(context.Background()), inherited: l.Now()}
}

// Run does what the runs and the worktrees call for, until the context ends.
//
// A git that is changing a repository is never cut off, as that would leave the change half made.
// If it is slow it finishes by itself, and the next daemon finds out how it went.
func (r *Runs) Run(ctx context.Context) {
	r.sweepWorktrees()
	r.group.Go(r.measureChanges)
	r.group.Go(r.serveQueues)
	r.group.Go(func(ctx context.Context) {
		select {
		case <-r.terminals.CaughtUp():
			r.doChores(ctx)
		case <-ctx.Done():
		}
	})
	<-ctx.Done()
	if !r.group.StopWithin(stopTimeout) {
		slog.Warn("leaving git to finish")
	}
}

func gitContext() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), gitTimeout)
}
