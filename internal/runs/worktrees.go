package runs

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/config"
	"director/internal/ledger"
	"director/internal/runs/worktree"
	"director/internal/terminals"
)

// plannedWorktree is one that is yet to be made, and the folder within it that its session starts in.
type plannedWorktree struct {
	fleet.Worktree
	within string
	// like is the checkout whose submodules and sparse patterns it gets.
	like string
	// confined means that a session in a sandbox may have chosen its files.
	confined bool
	// forked means that it gets the uncommitted changes of like too. Its work then counts from forkStart, if that is set.
	forked    bool
	forkStart fleet.Commit
}

// Spawn starts a session for the caller, in a new worktree if it asks for one.
func (r *Runs) Spawn(ctx context.Context, caller fleet.SessionID, req api.SpawnRequest) (api.Session, error) {
	planned, err := r.planWorktree(ctx, req)
	if err != nil {
		return api.Session{}, err
	}
	state, id, err := r.spawnIn(ctx, planned, caller, req, terminals.SpawnHooks{})
	if err != nil {
		return api.Session{}, err
	}
	return state.SessionView(id), nil
}

// planWorktree returns nil for a request that wants none.
func (r *Runs) planWorktree(ctx context.Context, req api.SpawnRequest) (*plannedWorktree, error) {
	if !req.Worktree && req.Branch == "" && req.Base == "" {
		return nil, nil
	}
	git := worktree.Git{Env: req.Env}
	from, err := git.Find(ctx, req.Dir)
	if err != nil {
		return nil, fmt.Errorf("no worktree can be made: %w", err)
	}
	w, err := git.Plan(ctx, worktree.Wish{
		ID: ledger.NewID[fleet.WorktreeID](), From: from, Under: filepath.Join(worktree.Resolve(r.home.State), "worktrees"),
		Name: req.Name, Branch: req.Branch, Base: req.Base,
	})
	return &plannedWorktree{Worktree: w, within: from.Within, like: from.Root}, err
}

// spawnIn makes the planned worktree, if there is one, and starts a session in it.
func (r *Runs) spawnIn(ctx context.Context, planned *plannedWorktree, caller fleet.SessionID, req api.SpawnRequest, hooks terminals.SpawnHooks) (*ledger.State, fleet.SessionID, error) {
	if planned == nil {
		return r.terminals.Spawn(ctx, caller, req, hooks)
	}
	state, id, err := r.terminals.Spawn(ctx, caller, req, terminals.SpawnHooks{
		MakeFolder: func(prompt string) (string, error) { return r.makeWorktree(planned, req.Env, prompt) },
		Enter: func(f *fleet.Fleet, id fleet.SessionID) error {
			f.Occupy(id, planned.Worktree)
			if hooks.Enter == nil {
				return nil
			}
			return hooks.Enter(f, id)
		},
		DefaultName: hooks.DefaultName, Undo: hooks.Undo,
	})
	if err != nil {
		r.discard(planned.ID, true)
	}
	return state, id, err
}

// makeWorktree returns the folder for its session. The worktree is on record before git starts, so
// that whatever a killed daemon leaves of it is known to be Director's.
func (r *Runs) makeWorktree(planned *plannedWorktree, env []string, prompt string) (string, error) {
	ctx, cancel := gitContext()
	defer cancel()
	w, git := &planned.Worktree, worktree.Git{Env: env}
	settings := []config.Worktrees{r.settings.Config().Worktrees}
	own, err := config.LoadRepository(w.Origin)
	switch state := r.ledger.Now(); {
	case err != nil && state.Trusted[w.GitDir] != nil:
		return "", err
	case err == nil && state.Trusts(w.GitDir, worktree.Digest(own)):
		settings = append(settings, own)
	default:
		w.Untrusted = err != nil || !own.Empty()
	}
	w.Created = time.Now()
	if _, err := r.ledger.Change(func(f *fleet.Fleet) error {
		recorded := *w
		f.Worktrees[w.ID] = &recorded
		return nil
	}); err != nil {
		return "", err
	}
	missing, err := git.Make(ctx, w, planned.like)
	if err == nil && planned.forked {
		err = git.CopyChanges(ctx, planned.like, w.Path)
		w.Start = cmp.Or(planned.forkStart, w.Start)
	}
	if err != nil {
		return "", fmt.Errorf("no worktree can be made: %w", err)
	} else if planned.confined {
		missing = nil // That session must not choose what is fetched outside it.
	}
	return worktree.Folder(w, planned.within), git.Furnish(ctx, w, worktree.Furnishing{Settings: settings, Submodules: missing, Prompt: prompt})
}

// SetsUp reports whether a new worktree like w, made from a checkout, would run commands that the
// repository's files have a say in.
func (r *Runs) SetsUp(ctx context.Context, w *fleet.Worktree, checkout string) bool {
	own, _ := config.LoadRepository(w.Origin)
	return r.settings.Config().Worktrees.Setup != "" || own.Setup != "" && r.ledger.Now().Trusted[w.GitDir] != nil ||
		worktree.Git{}.HasOwnCheckoutHook(ctx, checkout)
}

// Trust trusts the settings that a folder's repository has now, or revokes that.
func (r *Runs) Trust(ctx context.Context, caller fleet.SessionID, req api.TrustRequest) (api.RepositoryTrust, error) {
	checkout, err := worktree.Git{}.Find(ctx, req.Dir)
	if err != nil {
		return api.RepositoryTrust{}, err
	}
	own, err := config.LoadRepository(checkout.Root)
	view := trustView(checkout.Root, own, !req.Revoke)
	digest := view.Digest
	switch {
	case req.Revoke:
		digest = ""
	case err != nil:
		return view, err
	case own.Empty():
		return view, fmt.Errorf("there is nothing to trust, as %s does not set worktrees.copy or worktrees.setup", view.File)
	case req.Digest != "" && req.Digest != digest:
		return view, fmt.Errorf("%s has changed since you read it", view.File)
	}
	_, err = r.ledger.Change(func(f *fleet.Fleet) error { return f.SetTrust(checkout.GitDir, digest, caller) })
	return view, err
}

// ShowTrust reads the settings of a folder's repository. For a worktree of Director's, those are in the person's own checkout.
func (r *Runs) ShowTrust(ctx context.Context, dir string) (api.RepositoryTrust, error) {
	checkout, err := worktree.Git{}.Find(ctx, dir)
	if err != nil {
		return api.RepositoryTrust{}, err
	}
	state, root := r.ledger.Now(), checkout.Root
	if w := state.WorktreeAt(root); w != nil {
		root = state.HomeCheckout(w)
	}
	own, err := config.LoadRepository(root)
	return trustView(root, own, state.Trusts(checkout.GitDir, worktree.Digest(own))), err
}

func trustView(root string, own config.Worktrees, trusted bool) api.RepositoryTrust {
	return api.RepositoryTrust{
		File: filepath.Join(root, config.RepositoryFile), Trusted: trusted,
		Copy: append([]string{}, own.Copy...), Setup: own.Setup, Check: own.Check, Digest: worktree.Digest(own),
	}
}
