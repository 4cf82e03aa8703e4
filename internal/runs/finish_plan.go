package runs

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"director/fleet"
	"director/internal/api"
	"director/internal/runs/worktree"
	"director/internal/text"
)

// planFinish compares the fleet before and after Fleet.Finish, and asks git whose work is merged.
func (r *Runs) planFinish(ctx context.Context, before, after *fleet.Fleet, id fleet.MissionID, caller fleet.SessionID) api.Finish {
	m, crew := after.Missions[id], after.Crew(id)
	plan := api.Finish{Mission: id, Name: m.Name, Steps: []api.FinishStep{}}
	for _, t := range m.Tasks {
		if t.State != fleet.Done {
			plan.OpenTasks++
		}
	}
	// Sessions that share a folder share its answer.
	reasons := map[string]string{}
	for _, s := range after.Roster() {
		was := cmp.Or(before.Sessions[s.ID], s)
		step := newStep(after, s)
		switch heir := after.Sessions[s.Supervisor]; {
		case slices.Contains(crew, s):
			step.Stop, step.Reason = was.Live() && s.ID != caller, cmp.Or(after.WhyStays(s, caller), r.whyWorkStays(ctx, after, s, reasons))
			step.Remove, step.Reason = step.Reason == "", text.Line(step.Reason)
			if run := before.OpenReview(was); run != nil {
				step.CancelsRun = step.Remove || after.OpenReview(s) == nil
			}
			if run := after.OpenReview(s); run != nil && !step.Remove {
				step.Reason += "; " + after.Outlook(run)
			}
		case s.Supervisor == was.Supervisor:
			continue
		case heir == nil:
			step.Reason = "it is not on this mission, and goes on with no Supervisor"
		default:
			step.Reason = fmt.Sprintf("it is not on this mission, and goes on under session %s", heir)
		}
		plan.Steps = append(plan.Steps, step)
	}
	return plan
}

// whyWorkStays says what is not merged of the work in a session's folder, or nothing.
func (r *Runs) whyWorkStays(ctx context.Context, f *fleet.Fleet, s *fleet.Session, known map[string]string) string {
	own, dir := f.Worktrees[s.Worktree], worktree.Resolve(s.Program.Dir)
	if s.Successor != "" {
		return "" // Its work is its successor's.
	} else if own != nil {
		for _, other := range f.Occupants(own, worktree.Resolve) {
			if !other.Stopping {
				return fmt.Sprintf("session %s is in its worktree", other)
			}
		}
	}
	w := cmp.Or(own, f.WorktreeAt(dir))
	if w != nil {
		dir = w.Path
	}
	if _, asked := known[dir]; !asked {
		known[dir] = unmergedIn(ctx, f, w, dir)
	}
	// What git said of a worktree that was being deleted, as a Reviewer's copy is once it stops, means nothing.
	if w != nil && r.isGoing(w) {
		return ""
	}
	return known[dir]
}

// isGoing reports whether a worktree is being removed, or has been.
func (r *Runs) isGoing(w *fleet.Worktree) bool {
	now := r.ledger.Now().Worktrees[w.ID]
	return now == nil || now.Removing
}

// unmergedIn looks at a worktree, or if that is nil at a folder that is not Director's.
func unmergedIn(ctx context.Context, f *fleet.Fleet, w *fleet.Worktree, dir string) string {
	git := worktree.Git{}
	if w == nil {
		if err := git.CheckCommitted(ctx, dir); err != nil {
			return err.Error()
		}
		return ""
	} else if losses := git.Survey(ctx, w, true).Losses; len(losses) > 0 {
		return "its worktree has " + api.DescribeLosses(losses)
	} else if !git.Reached(ctx, w, w) {
		return fmt.Sprintf("its worktree is gone, and %s is not merged into %s", w.Branch, w.BaseName())
	}
	// Its base has the work. Each base above has it too if it has all of a branch on the way.
	carriers := []*fleet.Worktree{w}
	for _, base := range basesOf(f, w) {
		carriers = append(carriers, base)
		if !slices.ContainsFunc(carriers, func(carrier *fleet.Worktree) bool { return git.Reached(ctx, carrier, base) }) {
			return fmt.Sprintf("its work is on %s, which is not merged into %s", base.Branch, base.BaseName())
		}
	}
	return ""
}

// basesOf is the worktrees through whose branches a worktree's work goes, the nearest first.
func basesOf(f *fleet.Fleet, w *fleet.Worktree) (bases []*fleet.Worktree) {
	for base := f.BaseOf(w); base != nil && base != w && !slices.Contains(bases, base); base = f.BaseOf(base) {
		bases = append(bases, base)
	}
	return bases
}
