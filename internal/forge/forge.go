// Package forge opens pull requests and follows them, through the user's gh.
//
// It asks nothing until a branch has been pushed, and all that a forge says is untrusted text.
package forge

import (
	"context"
	"os"
	"sync"

	"director/fleet"
	"director/internal/agent"
	"director/internal/ledger"
	"director/internal/system/async"
)

// Forge is safe for concurrent use.
type Forge struct {
	ledger *ledger.Ledger
	// asking is held from a question until its answer is recorded, so an old answer never replaces a newer one.
	asking sync.Mutex
	// mu guards the rest, none of which is stored.
	mu sync.Mutex
	// environments has, for each repository, the one in which the person last reached it.
	environments map[fleet.ForgeRepository]agent.Env
	schedule     schedule
	rescheduled  async.Event
}

// New starts nothing until Run is called.
func New(l *ledger.Ledger) *Forge {
	return &Forge{ledger: l, environments: map[fleet.ForgeRepository]agent.Env{}, schedule: newSchedule()}
}

// Run notices pushes and follows their pull requests, until the context ends.
func (f *Forge) Run(ctx context.Context) {
	var noticing sync.WaitGroup
	noticing.Go(func() { f.noticePushes(ctx) })
	f.follow(ctx)
	noticing.Wait()
}

// clientFor needs mu.
func (f *Forge) clientFor(repository fleet.ForgeRepository) client {
	return client{repository.Host, orOwn(f.environments[repository])}
}

func orOwn(env agent.Env) agent.Env {
	if len(env) == 0 {
		return os.Environ()
	}
	return env
}
