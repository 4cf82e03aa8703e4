package forge

import (
	"context"
	"errors"
	"maps"
	"time"

	"director/fleet"
	"director/internal/ledger"
)

// follow has a timer only while some branch is followed.
func (f *Forge) follow(ctx context.Context) {
	for ctx.Err() == nil {
		f.asking.Lock()
		state, rescheduled := f.ledger.Now(), f.rescheduled.Next()
		c, batch, at := f.plan(state)
		if len(batch) > 0 {
			_ = f.refresh(ctx, c, batch...) // The worktrees have any error.
		}
		f.asking.Unlock()
		var due <-chan time.Time
		if !at.IsZero() {
			due = time.After(time.Until(at))
		}
		select {
		case <-state.Outdated():
		case <-rescheduled:
		case <-due:
		case <-ctx.Done():
		}
	}
}

// plan is the next query, or else its time, which is zero if there will be none.
func (f *Forge) plan(state *ledger.State) (c client, batch []*fleet.Worktree, at time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.schedule.asked, func(id fleet.WorktreeID, _ question) bool { return state.Worktrees[id] == nil })
	branches := f.followed(state.Fleet)
	if len(branches) == 0 {
		return c, nil, at
	}
	if batch, at = f.schedule.next(branches, time.Now()); len(batch) > 0 {
		c = f.clientFor(batch[0].Push.Repository)
	}
	return c, batch, at
}

// followed needs mu.
func (f *Forge) followed(state *fleet.Fleet) (branches []branch) {
	accounts := map[fleet.ForgeRepository]account{}
	for _, w := range state.Worktrees {
		if !w.Push.Followed || state.Sessions[w.Session] == nil {
			continue
		}
		if accounts[w.Push.Repository] == "" {
			accounts[w.Push.Repository] = f.clientFor(w.Push.Repository).account()
		}
		branches = append(branches, branch{w, accounts[w.Push.Repository]})
	}
	return branches
}

// refresh asks about some branches and records the answers. It needs asking. It fails if any is in doubt.
func (f *Forge) refresh(ctx context.Context, c client, batch ...*fleet.Worktree) error {
	answers, left, err := c.statuses(ctx, batch)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	now := time.Now()
	f.mu.Lock()
	f.schedule.note(c.account(), batch, left, err, now)
	f.mu.Unlock()
	defer f.rescheduled.Fire()

	f.ledger.Record(func(state *fleet.Fleet) {
		for i, a := range answers {
			state.NotePull(batch[i].ID, a.pull, now)
			if a.err != nil {
				state.NotePullFailure(batch[i].ID, a.err.Error(), false, now)
			}
		}
		f.explainRests(state, now)
	})
	for _, a := range answers {
		err = errors.Join(err, a.err)
	}
	return err
}

// explainRests tells each followed branch whose account is resting why it is not asked about.
func (f *Forge) explainRests(state *fleet.Fleet, now time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, b := range f.followed(state) {
		r := f.schedule.rests[b.account]
		if r.reason == nil || !r.until.After(now) {
			continue
		}
		reason, needsPerson := r.reason.Error(), errors.Is(r.reason, errNoGH) || errors.Is(r.reason, errNoLogin)
		if needsPerson && b.Push.Pull.Number == 0 && !f.clientFor(b.Push.Repository).isNamed() {
			reason = "" // This is most likely another kind of forge, so nothing has failed.
		}
		state.NotePullFailure(b.ID, reason, needsPerson, now)
	}
}
