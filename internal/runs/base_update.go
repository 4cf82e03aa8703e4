package runs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/runs/worktree"
)

// baseUpdates is what the daemon alone knows of updates.
type baseUpdates struct {
	// turns has one for each worktree.
	turns worktree.Turns
	// envs has the caller's environment for each update that waits, since none is ever stored.
	envs sync.Map
}

// UpdateBase brings a session's base into its branch, now or when its turn ends.
func (r *Runs) UpdateBase(ctx context.Context, s *fleet.Session, env []string) (api.BaseUpdate, error) {
	w, err := r.ledger.Now().OwnWorktree(s)
	if err != nil {
		return api.BaseUpdate{}, err
	}
	defer r.updates.turns.Take(string(w.ID))()
	git, answer := worktree.Git{Env: env}, api.BaseUpdate{Session: s.ID, Outcome: api.UpdateWaits, Branch: w.Branch, Base: w.BaseName(), Conflicts: []string{}, StaleSubmodules: []string{}}
	if _, _, err := git.BaseAndTip(ctx, w); err != nil {
		return answer, fmt.Errorf("session %s was not updated, as %w", s, err)
	}
	state, err := r.ledger.Change(func(f *fleet.Fleet) error {
		if _, err := f.FindSession(string(s.ID), ""); err != nil {
			return err
		}
		return f.RequestUpdate(s.ID)
	})
	if err != nil {
		return answer, err
	} else if s = cmp.Or(state.Sessions[s.ID], s); !s.Updating() {
		r.updates.envs.Store(w.ID, env)
		return answer, nil
	}
	done, err := r.mergeBase(git, state, s, w, false)
	if err != nil {
		return answer, fmt.Errorf("session %s was not updated, as %w", s, err)
	}
	answer.Conflicts = append(answer.Conflicts, slices.Concat(done.Conflicts, done.InTheWay)...)
	answer.Uncommitted, answer.StaleSubmodules = len(done.InTheWay) > 0, append([]string{}, done.Stale...)
	switch {
	case len(answer.Conflicts) > 0:
		answer.Outcome, answer.Prompted = api.UpdateConflicts, s.Live() && s.IsAgent()
	case done.Moved:
		answer.Outcome = api.Updated
	default:
		answer.Outcome = api.UpToDate
	}
	return answer, nil
}

// makeDueUpdate makes one for which nobody waits any more.
func (r *Runs) makeDueUpdate(id fleet.WorktreeID) {
	defer r.updates.turns.Take(string(id))()
	state := r.ledger.Now()
	held := slices.DeleteFunc(state.Roster(), func(s *fleet.Session) bool { return s.Update.Merging != id })
	if len(held) == 0 {
		return // Its caller has made it.
	}
	for _, s := range held {
		if w := state.Worktrees[id]; w != nil && s.Updating() {
			git := worktree.Git{Env: r.EnvOf(s)}
			if env, kept := r.updates.envs.Load(id); kept {
				git.Env = env.([]string)
			}
			_, _ = r.mergeBase(git, state, s, w, true) // The session is told of a failure.
			return
		}
	}
	// Its session or its worktree has been removed.
	r.ledger.Record(func(f *fleet.Fleet) { f.EndUpdate(id, fleet.UpdateWords{}, time.Now()) })
}

// mergeBase makes an update that has begun, and ends it. Late means that its caller has had its answer.
func (r *Runs) mergeBase(git worktree.Git, state *ledger.State, s *fleet.Session, w *fleet.Worktree, late bool) (done worktree.BaseMerged, err error) {
	ctx, cancel := gitContext()
	defer cancel()
	r.updates.envs.Delete(w.ID)
	_, tip, err := git.BaseAndTip(ctx, w)
	how := worktree.BaseMerge{From: cmp.Or(s.Update.From, tip), Resumed: s.Update.From != "", LeaveConflict: s.Live() && s.IsAgent()}
	if run := state.Submitted(s); err == nil && run != nil && run.Last().Commit == tip && git.MergesCleanly(ctx, w) {
		// The agent can do nothing about this, and need not.
		late, err = false, fmt.Errorf("that would replace %s, which run %s has for review and which lands without a conflict: land, reject or cancel the run", tip.Short(), run)
	}
	if err == nil {
		r.ledger.Record(func(f *fleet.Fleet) { f.MarkUpdate(w.ID, how.From) })
		done, err = git.MergeBase(ctx, w, how)
	}
	words := updateWords(w, done, state.OpenReview(s) != nil)
	switch {
	case err != nil && late:
		words.Chore = fmt.Sprintf("Director: your branch was to be updated from %s and was not, as %v. Merge it yourself if you can, and otherwise say why not.", w.BaseName(), err)
	case !late && !how.LeaveConflict:
		words.Chore = "" // Only its caller can see to it.
	}
	r.ledger.Record(func(f *fleet.Fleet) { f.EndUpdate(w.ID, words, time.Now()) })
	if done.Moved {
		_, _ = r.Changes(ctx, s, api.ChangesRequest{}) // This measures its row again.
	}
	return done, err
}

// updateWords are single lines, as some agents take each line for a prompt.
func updateWords(w *fleet.Worktree, done worktree.BaseMerged, reviewed bool) fleet.UpdateWords {
	words, base := fleet.UpdateWords{Prompt: ledger.NewID[fleet.PromptID]()}, w.BaseName()
	var stale string
	if len(done.Stale) > 0 {
		stale = fmt.Sprintf(" Run `git submodule update --init --recursive` for %s.", fileList(done.Stale))
	}
	resolve := "Resolve each conflict so that the work of both sides is kept, run the tests, and commit the merge."
	if reviewed {
		resolve += " Then run `director workflow submit`."
	}
	switch {
	case done.Open:
		words.News = fmt.Sprintf("Director: a merge of %s has changed files in your folder. Read any file again before you rely on it.", base)
		words.Chore = fmt.Sprintf("Director: a merge of %s into your branch is in progress, and has conflicts in %s. Other files may have changed too.%s %s",
			base, fileList(done.Conflicts), stale, resolve)
	case len(done.Conflicts) > 0:
		words.Chore = fmt.Sprintf("Director: %s conflicts with your branch in %s, so nothing was changed. Run `git merge %[1]s`. %[3]s", base, fileList(done.Conflicts), resolve)
	case len(done.InTheWay) > 0:
		words.Chore = fmt.Sprintf("Director: %s is to be merged into your branch, but your uncommitted work in %s is in the way, so nothing was changed. "+
			"Commit that work, or move aside what git ignores, and run `git merge %[1]s`. %[3]s", base, fileList(done.InTheWay), resolve)
	case len(done.Changed) > 0:
		words.News = fmt.Sprintf("Director: %s has been merged into your branch, which changed %s. Read those again before you rely on them.%s", base, fileList(done.Changed), stale)
	}
	return words
}

// fileList quotes the names, which may hold any byte, and stops before it is too long to type.
func fileList(paths []string) string {
	const most = 2000
	var quoted []string
	for i, size := 0, 0; i < len(paths); i++ {
		if size += len(paths[i]) + 4; size > most && i > 0 {
			return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(paths)-i)
		}
		quoted = append(quoted, strconv.Quote(paths[i]))
	}
	return strings.Join(quoted, ", ")
}
