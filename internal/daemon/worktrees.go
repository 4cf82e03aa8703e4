package daemon

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/config"
	"director/internal/worktree"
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
		ID: newID[fleet.WorktreeID](), From: from, Under: filepath.Join(worktree.Resolve(d.home.State), "worktrees"),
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
	settings := []config.Worktrees{d.config().Worktrees}
	own, err := config.LoadRepository(w.Origin)
	switch m := d.ledger.now(); {
	case err != nil && m.Trusted[w.GitDir] != nil:
		return "", err
	case err == nil && m.Trusts(w.GitDir, worktree.Digest(own)):
		settings = append(settings, own)
	default:
		w.Untrusted = err != nil || !own.Empty()
	}
	w.Created = time.Now()
	if _, err := d.ledger.change(func(f *fleet.Fleet) error {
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

// discard deletes a worktree whose session never started, if there is one on record.
func (d *daemon) discard(id fleet.WorktreeID) {
	ctx, cancel := d.gitContext()
	defer cancel()
	if w := d.ledger.now().Worktrees[id]; w == nil {
		return
	} else if err := (worktree.Git{}).Discard(ctx, w); err != nil {
		slog.Warn("cannot discard a worktree", "path", w.Path, "error", err)
		return
	}
	d.ledger.record(func(f *fleet.Fleet) { delete(f.Worktrees, id) })
}

// sweepWorktrees discards those that the last daemon was still making.
func (d *daemon) sweepWorktrees(left *moment) {
	<-d.reconciled
	for id, w := range left.Worktrees {
		if w.Session == "" && left.CheckUnused(w, false, worktree.Resolve) == nil {
			d.discard(id)
		}
	}
}

// uproot deletes a worktree and its record, or says what keeps it.
func (d *daemon) uproot(w *fleet.Worktree, force bool) error {
	ctx, cancel := d.gitContext()
	defer cancel()
	err := d.ledger.now().CheckUnused(w, force, worktree.Resolve)
	if err == nil {
		err = worktree.Git{}.Remove(ctx, w, force)
	}
	if err != nil {
		return fmt.Errorf("the worktree cannot be removed, as %w", err)
	}
	d.ledger.record(func(f *fleet.Fleet) { delete(f.Worktrees, w.ID) })
	return nil
}

func (d *daemon) removeSession(c call, req api.RemoveRequest) (api.Session, error) {
	m, s, err := d.find(c, req.Session)
	if err != nil {
		return api.Session{}, err
	}
	if w := m.Worktrees[s.Worktree]; w != nil && !s.Live() && !req.KeepWorktree {
		if err := d.uproot(w, req.Force); err != nil {
			return api.Session{}, fmt.Errorf("%w: see to that, or use %s", err, waysOut(m, w))
		}
	}
	_, err = d.edit(c, string(s.ID), (*fleet.Fleet).Remove)
	return m.session(s.ID), err
}

func waysOut(m *moment, w *fleet.Worktree) string {
	if m.CheckUnused(w, true, worktree.Resolve) != nil {
		return "--keep-worktree"
	}
	return "--keep-worktree or --force"
}

func (d *daemon) removeWorktree(c call, req api.WorktreeRemoval) (api.Worktree, error) {
	m := d.ledger.now()
	w, err := m.FindWorktree(req.Worktree, c.caller)
	if err != nil {
		return api.Worktree{}, err
	}
	if err = d.uproot(w, req.Force); err != nil && m.CheckUnused(w, true, worktree.Resolve) == nil {
		err = fmt.Errorf("%w: see to that, or use --force", err)
	}
	return worktreeView(m.Fleet, w), err
}

func (d *daemon) listWorktrees(call, api.None) ([]api.Worktree, error) {
	m, views := d.ledger.now(), []api.Worktree{}
	for _, w := range m.Grove() {
		views = append(views, worktreeView(m.Fleet, w))
	}
	return views, nil
}

func worktreeView(f *fleet.Fleet, w *fleet.Worktree) api.Worktree {
	view := api.Worktree{ID: w.ID, Path: w.Path, Origin: w.Origin, Branch: w.Branch, Base: w.BaseName()}
	if f.Sessions[w.Session] != nil {
		view.Session = w.Session
	}
	return view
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
	_, err = d.ledger.change(func(f *fleet.Fleet) error { return f.SetTrust(checkout.GitDir, digest, c.caller) })
	return view, err
}
