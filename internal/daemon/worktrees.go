package daemon

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/config"
	"director/internal/ledger"
	"director/internal/runs/worktree"
)

// gitTimeout is for git's work that goes on even if its caller has given up.
const gitTimeout = 10 * time.Minute

func (d *daemon) gitContext() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(d.life), gitTimeout)
}

// site is a worktree that is yet to be made, and the folder within it that its session starts in.
type site struct {
	fleet.Worktree
	within string
}

// planSite is nil for a request that wants no worktree.
func (d *daemon) planSite(c call, req api.SpawnRequest) (*site, error) {
	if !req.Worktree && req.Branch == "" && req.Base == "" {
		return nil, nil
	}
	git := worktree.Git{Env: req.Env}
	from, err := git.Find(c, req.Dir)
	if err != nil {
		return nil, fmt.Errorf("no worktree can be made: %w", err)
	}
	w, err := git.Plan(c, worktree.Wish{
		ID: ledger.NewID[fleet.WorktreeID](), From: from, Under: filepath.Join(worktree.Resolve(d.home.State), "worktrees"),
		Name: req.Name, Branch: req.Branch, Base: req.Base,
	})
	return &site{w, from.Within}, err
}

// build makes a worktree, and returns the folder for its session. It is on record before git
// starts, so that whatever a killed daemon leaves of it is known to be Director's.
func (d *daemon) build(at *site, env []string, prompt string) (string, error) {
	ctx, cancel := d.gitContext()
	defer cancel()
	w, git := &at.Worktree, worktree.Git{Env: env}
	settings := []config.Worktrees{d.settings.Config().Worktrees}
	own, err := config.LoadRepository(w.Origin)
	switch m := d.ledger.Now(); {
	case err != nil && m.Trusted[w.GitDir] != nil:
		return "", err
	case err == nil && m.Trusts(w.GitDir, worktree.Digest(own)):
		settings = append(settings, own)
	default:
		w.Untrusted = err != nil || !own.Empty()
	}
	w.Created = time.Now()
	if _, err := d.ledger.Change(func(f *fleet.Fleet) error {
		f.Worktrees[w.ID] = w
		return nil
	}); err != nil {
		return "", err
	}
	if err := git.Make(ctx, w); err != nil {
		return "", fmt.Errorf("no worktree can be made: %w", err)
	}
	return worktree.Folder(w, at.within), git.Furnish(ctx, w, prompt, settings...)
}

func (d *daemon) listWorktrees(call, api.None) ([]api.Worktree, error) {
	m, views := d.ledger.Now(), []api.Worktree{}
	for _, w := range m.Grove() {
		views = append(views, api.WorktreeOf(m.Fleet, w))
	}
	return views, nil
}

func (d *daemon) trust(c call, req api.TrustRequest) (api.RepositoryTrust, error) {
	checkout, err := worktree.Git{}.Find(c, req.Dir)
	if err != nil {
		return api.RepositoryTrust{}, err
	}
	own, err := config.LoadRepository(checkout.Root)
	view := api.RepositoryTrust{
		File: filepath.Join(checkout.Root, config.RepositoryFile), Trusted: !req.Revoke, Copy: append([]string{}, own.Copy...), Setup: own.Setup,
	}
	digest := worktree.Digest(own)
	switch {
	case req.Revoke:
		digest = ""
	case err != nil:
		return view, err
	case own.Empty():
		return view, fmt.Errorf("there is nothing to trust, as %s does not set worktrees.copy or worktrees.setup", view.File)
	}
	_, err = d.ledger.Change(func(f *fleet.Fleet) error { return f.SetTrust(checkout.GitDir, digest, c.caller) })
	return view, err
}
