package forge

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/runs/worktree"
)

// pushTimeout leaves room for a hook that runs tests.
const pushTimeout = 30 * time.Minute

var errRemoved = errors.New("the worktree has been removed")

// Open pushes a session's branch, and opens its pull request unless one is open.
// All that can be refused without the network is refused before the push.
func (f *Forge) Open(ctx context.Context, state *fleet.Fleet, s *fleet.Session, firstPrompt string, wish api.PullWish) (api.PullResult, error) {
	w := state.Worktrees[s.Worktree]
	if w == nil || w.Branch == "" {
		return api.PullResult{}, fmt.Errorf("session %s has no branch in a worktree of Director's: start one with `director session spawn --worktree`", s)
	}
	env := orOwn(wish.Env)
	git := worktree.Git{Env: env}
	work, err := git.Outgoing(ctx, w)
	if err != nil {
		return api.PullResult{}, err
	}
	repository, owner := locate(ctx, env, work.Route)
	if repository.Host == "" {
		return api.PullResult{}, fmt.Errorf("the remote %s is not on GitHub: its address has no host, owner and repository", work.Head.Name)
	}
	c := client{repository.Host, env}
	if err := c.checkLogin(ctx); err != nil {
		return api.PullResult{}, err
	}
	title, body := describe(state, s, firstPrompt, work.Subjects)
	result := api.PullResult{
		Session: s.ID, Branch: w.Branch, Base: work.Base, Remote: work.Head.Name, Repository: repository.String(), Title: title, Body: body,
		Commits: len(work.Subjects), Carried: work.Carried, Existed: w.Push.Pull.State.Open(), PullRequest: api.PullRequestOf(w),
	}
	if wish.DryRun {
		return result, nil
	}

	pushing, cancel := context.WithTimeout(ctx, pushTimeout)
	defer cancel()
	if err := git.Push(pushing, w, work); err != nil {
		return api.PullResult{}, err
	}
	f.asking.Lock()
	defer f.asking.Unlock()
	f.mu.Lock()
	f.environments[repository] = env
	f.schedule.asked[w.ID] = question{time.Now(), work.Commit} // It is asked about below.
	f.mu.Unlock()
	pushed := f.ledger.Record(func(state *fleet.Fleet) { state.NotePush(w.ID, work.Commit, repository, owner, time.Now()) })
	if err := f.ensurePull(ctx, c, pushed.Worktrees[w.ID], &result, wish.Draft); err != nil {
		return api.PullResult{}, fmt.Errorf("%s was pushed to %s, but %w", w.Branch, work.Head.Name, err)
	}
	return result, nil
}

// ensurePull needs asking.
func (f *Forge) ensurePull(ctx context.Context, c client, w *fleet.Worktree, result *api.PullResult, draft bool) error {
	if w == nil {
		return errRemoved
	}
	err := f.refresh(ctx, c, w)
	if w = f.ledger.Now().Worktrees[w.ID]; w == nil {
		return errRemoved
	} else if err != nil && !errors.Is(err, errUnlisted) {
		return fmt.Errorf("its pull request could not be looked up: %w", err)
	}
	if result.Existed = err == nil && w.Push.Pull.State.Open(); !result.Existed {
		pull, err := c.create(ctx, w.Push, *result, draft)
		if err != nil {
			return fmt.Errorf("no pull request was opened: %w", err)
		}
		state := f.ledger.Record(func(state *fleet.Fleet) { state.NotePull(w.ID, pull, time.Now()) })
		w = state.Worktrees[w.ID]
	}
	result.PullRequest = api.PullRequestOf(w)
	return nil
}

func (c client) create(ctx context.Context, push fleet.Push, what api.PullResult, draft bool) (fleet.Pull, error) {
	head := what.Branch
	if !strings.EqualFold(push.Owner, push.Repository.Owner) {
		head = push.Owner + ":" + head
	}
	printed, err := c.gh(ctx, what.Body, "pr", "create", "--repo="+what.Repository, "--base="+what.Base, "--head="+head,
		"--title="+what.Title, "--body-file=-", "--draft="+strconv.FormatBool(draft))
	if err != nil {
		return fleet.Pull{}, err
	}
	pull := fleet.Pull{URL: link(strings.TrimSpace(string(printed))), State: fleet.PullOpen, Checks: fleet.NoChecks, Review: fleet.NotReviewed}
	if pull.Number, _ = strconv.Atoi(path.Base(pull.URL)); pull.Number <= 0 {
		return fleet.Pull{}, c.garbled()
	}
	if draft {
		pull.State = fleet.PullDraft
	}
	return pull, nil
}
