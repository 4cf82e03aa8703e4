package daemon

import (
	"director/fleet"
	"director/internal/api"
	"director/internal/runs/workflow"
	"director/internal/text"
)

// maxSummary is how much of a task or a verdict goes into a list.
const maxSummary = 500

func workflowView(w *workflow.Workflow) api.Workflow {
	view := api.Workflow{Name: w.Name, Description: w.Description, Worktree: w.Worktree, NewMission: w.NewMission, File: w.File, Text: w.Text}
	if w.Reviewer != nil {
		view.Rounds = w.Reviewer.Rounds.Count
	}
	if w.Err != nil {
		view.Error = w.Err.Error()
	}
	return view
}

func runView(f *fleet.Fleet, r *fleet.Run) api.Run {
	stage := f.Stage(r)
	view := api.Run{
		ID: r.ID, Name: r.Name, Workflow: r.Workflow, Task: r.Task,
		State: stage, Since: stamp(r.Since), NeedsYou: stage.NeedsYou(), Outlook: f.Outlook(r),
		Author: r.Author, Reviewer: r.Last().Reviewer, Mission: f.MissionOf(r),
		Branch: r.Branch, Target: r.Target, Commit: r.Last().Commit, Rounds: []api.Round{},
	}
	if r.Review != nil {
		view.MaxRounds = r.Review.Rounds
	}
	for _, round := range r.Rounds {
		view.Rounds = append(view.Rounds, api.Round{
			Commit: round.Commit, Reviewer: round.Reviewer, Verdict: round.Verdict, ByPerson: round.ByPerson, Notes: round.Notes,
		})
	}
	return view
}

func runSummaries(f *fleet.Fleet, wanted func(fleet.Stage) bool) []api.Run {
	views := []api.Run{}
	for _, r := range f.History() {
		if wanted(f.Stage(r)) {
			view := runView(f, r)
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

// workView is a session's part in git and in workflows.
func workView(f *fleet.Fleet, s *fleet.Session) api.Work {
	view := api.Work{Branch: s.Changes.Branch, FilesChanged: s.Changes.Files, Added: s.Changes.Added, Removed: s.Changes.Removed}
	if w := f.Worktrees[s.Worktree]; w != nil {
		view.Worktree, view.Base, view.Untrusted = w.Path, w.BaseName(), w.Untrusted
	}
	if r := f.Runs[s.Run]; r != nil {
		view.Run, view.RunState, view.Seat = r.ID, f.Stage(r), s.Seat
	}
	return view
}
