package api

import (
	"director/fleet"
	"director/internal/text"
)

// maxSummary is how much of a task or a verdict goes into a list.
const maxSummary = 500

// RunOf is a run as clients see it.
func RunOf(f *fleet.Fleet, r *fleet.Run) Run {
	stage := f.Stage(r)
	view := Run{
		ID: r.ID, Name: r.Name, Workflow: r.Workflow, Task: r.Task,
		State: stage, Since: wholeSeconds(r.Since), NeedsYou: stage.NeedsYou(), Outlook: f.Outlook(r),
		Author: r.Author, Reviewer: r.Last().Reviewer, Mission: f.MissionOf(r),
		Branch: r.Branch, Target: r.Target, Commit: r.Last().Commit, Rounds: []Round{},
	}
	if r.Review != nil {
		view.MaxRounds = r.Review.Rounds
	}
	for _, round := range r.Rounds {
		view.Rounds = append(view.Rounds, Round{
			Commit: round.Commit, Reviewer: round.Reviewer, Verdict: round.Verdict, ByPerson: round.ByPerson, Notes: round.Notes,
		})
	}
	return view
}

// RunSummaries is the runs at the wanted stages, with their long texts cut short.
func RunSummaries(f *fleet.Fleet, wanted func(fleet.Stage) bool) []Run {
	views := []Run{}
	for _, r := range f.History() {
		if wanted(f.Stage(r)) {
			view := RunOf(f, r)
			view.Task = clipStart(view.Task)
			for i := range view.Rounds {
				view.Rounds[i].Notes = clipStart(view.Rounds[i].Notes)
			}
			views = append(views, view)
		}
	}
	return views
}

// clipStart reads no more of a long text than it keeps, since every snapshot pays for it.
func clipStart(s string) string { return text.Clip(s[:min(len(s), 4*maxSummary+4)], maxSummary) }

// workOf is a session's part in git and in workflows.
func workOf(f *fleet.Fleet, s *fleet.Session) Work {
	view := Work{Repository: s.Changes.Repository, Branch: s.Changes.Branch, FilesChanged: s.Changes.Files, Added: s.Changes.Added, Removed: s.Changes.Removed}
	if w := f.Worktrees[s.Worktree]; w != nil {
		view.Worktree, view.Base, view.Untrusted = w.Path, w.BaseName(), w.Untrusted
		view.CollidesWith = f.CollidesWith(s)
		view.PullRequest = PullRequestOf(w)
	}
	if j := f.LandingOf(s.Worktree); j != nil {
		view.Landing = j.State
	}
	if r := f.Runs[s.Run]; r != nil {
		view.Run, view.RunState, view.Seat = r.ID, f.Stage(r), s.Seat
	}
	return view
}

// WorktreeOf is a worktree as clients see it.
func WorktreeOf(f *fleet.Fleet, w *fleet.Worktree) Worktree {
	view := Worktree{ID: w.ID, Path: w.Path, Origin: w.Origin, Branch: w.Branch, Base: w.BaseName()}
	if f.Sessions[w.Session] != nil {
		view.Session = w.Session
	}
	return view
}
