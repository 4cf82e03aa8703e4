package runs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
	"director/internal/runs/workflow"
	"director/internal/runs/worktree"
	"director/internal/terminals/typing"
)

// maxTaskPart keeps a Reviewer's brief within what every agent takes.
const maxTaskPart = 4 << 10

// Review puts a session's work before a Reviewer. FirstPrompt is what the session began with, if that is known.
func (r *Runs) Review(ctx context.Context, caller fleet.SessionID, s *fleet.Session, firstPrompt string, req api.ReviewRequest) (api.Run, error) {
	state, git := r.ledger.Now(), worktree.Git{Env: req.Env}
	w, err := state.OwnWorktree(s)
	if err != nil {
		return api.Run{}, err
	}
	chosen := req.Reviewer != "" || req.ReviewerModel != "" || req.Rounds != 0
	wish := fleet.Run{ID: ledger.NewID[fleet.RunID](), Workflow: workflow.Reviewed, Author: s.ID}
	if wish.Review, err = r.reviewOf(state, s, req); err != nil {
		return api.Run{}, err
	}
	if _, _, err := git.BaseAndTip(ctx, w); err != nil {
		return api.Run{}, fmt.Errorf("session %s cannot be reviewed, as %w", s, err)
	}
	commit, err := git.Submission(ctx, w)
	if err != nil {
		return api.Run{}, err
	} else if git.Reached(ctx, w, w) {
		return api.Run{}, fmt.Errorf("there is nothing to review, as %s has all the changes of %s", w.BaseName(), w.Branch)
	}
	wish.Task = taskOf(state.Assignment(s), firstPrompt, git.Subjects(ctx, w, commit))
	var view api.Run
	_, err = r.ledger.Change(func(f *fleet.Fleet) error {
		if _, err := f.FindSession(string(s.ID), ""); err != nil {
			return err
		} else if err := f.RequestReview(wish, chosen, caller, commit, time.Now()); err != nil {
			return err
		}
		view = api.RunOf(f, f.Runs[f.Sessions[s.ID].Run])
		return nil
	})
	return view, err
}

// reviewOf takes what a request leaves out from the session's open run, or else from the reviewed workflow.
func (r *Runs) reviewOf(state *ledger.State, s *fleet.Session, req api.ReviewRequest) (*fleet.Review, error) {
	flow, err := workflow.Load(r.home.Config).Find(workflow.Reviewed)
	if err != nil {
		return nil, err
	} else if flow.Reviewer == nil {
		return nil, fmt.Errorf("%s has no [reviewer], and reviews are made as that says: add one", flow.File)
	}
	wanted := api.RunRequest{Reviewer: req.Reviewer, ReviewerModel: req.ReviewerModel, Rounds: req.Rounds}
	wanted.Env = req.Env
	if run := state.OpenReview(s); run != nil {
		wanted.Reviewer, wanted.Rounds = cmp.Or(req.Reviewer, run.Review.Agent), cmp.Or(req.Rounds, run.Review.Rounds)
		if wanted.Reviewer == run.Review.Agent {
			wanted.ReviewerModel = cmp.Or(req.ReviewerModel, run.Review.Model)
		}
	}
	author := r.settings.Agents().Of(cmp.Or(s.Process.Guest, s.Program.ConversationAgent()))
	if !author.IsAgent() {
		// A shell would review nothing, so the default agent does.
		if author, err = r.settings.Profile(api.SpawnRequest{Agent: wanted.Reviewer, Env: req.Env}); err != nil {
			return nil, err
		}
	}
	return r.reviewFor(flow, wanted, author)
}

// taskOf is all that is known of a task that no run was given.
func taskOf(assignment, firstPrompt string, subjects []string) string {
	parts := []string{assignment}
	if firstPrompt != "" {
		parts = append(parts, "Its first prompt was: "+firstPrompt)
	}
	parts = append(parts, strings.Join(append([]string{"Its commits say:"}, subjects...), "\n- "))
	for i, part := range parts {
		if len(part) > maxTaskPart {
			parts[i] = strings.ToValidUTF8(part[:maxTaskPart], "") + "…"
		}
	}
	return typing.Typeable(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n"))
}
