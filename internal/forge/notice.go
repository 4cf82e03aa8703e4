package forge

import (
	"context"
	"time"

	"director/fleet"
	"director/internal/runs/worktree"
)

// noticePushes looks at a worktree's refs when its session is first seen, and whenever that stops working.
func (f *Forge) noticePushes(ctx context.Context) {
	was := fleet.New()
	for state := range f.ledger.States(ctx) {
		for _, w := range state.Worktrees {
			s, old := state.Sessions[w.Session], was.Sessions[w.Session]
			if s != nil && w.Branch != "" && (old == nil || !old.Since.Equal(s.Since) && s.State != fleet.Working) {
				f.noticePush(ctx, w, old != nil)
			}
		}
		was = state.Fleet
	}
}

// noticePush starts git only for a push that is news.
func (f *Forge) noticePush(ctx context.Context, w *fleet.Worktree, hasWorked bool) {
	git := worktree.Git{}
	remote, commit := git.LastPush(ctx, w)
	switch {
	case commit != "" && commit != w.Push.Commit:
		route := git.Route(ctx, w, remote)
		if route.Head.Name == "" {
			return
		}
		repository, owner := locate(ctx, orOwn(nil), route)
		f.ledger.Record(func(state *fleet.Fleet) {
			// `session pr` may have recorded a push meanwhile, and knows better.
			if now := state.Worktrees[w.ID]; now != nil && now.Push.Commit == w.Push.Commit && ctx.Err() == nil {
				state.NotePush(w.ID, commit, repository, owner, time.Now())
				f.explainRests(state, time.Now())
			}
		})
	case hasWorked && w.Push.Repository.Host != "":
		f.ledger.Record(func(state *fleet.Fleet) { state.ExpectPullNews(w.ID, time.Now()) })
	}
}
