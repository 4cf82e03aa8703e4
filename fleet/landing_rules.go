package fleet

import "fmt"

// NewLanding says where a session's work is to land, or why it may not. For the person that is its
// base. For a Supervisor it is that one's own branch.
func (f *Fleet) NewLanding(s *Session, caller SessionID) (LandingJob, error) {
	s = f.current(s)
	w := f.Worktrees[s.Worktree]
	switch {
	case caller != "" && !f.answersTo(s.ID, caller):
		return LandingJob{Session: s.ID, Name: s.Name}, fmt.Errorf("session %s does not answer to you, and the team commands reach only those that do: see `director session workers`", s)
	case w == nil || w.Branch == "":
		return LandingJob{Session: s.ID, Name: s.Name}, fmt.Errorf("session %s has no worktree with a branch of its own, so there is nothing to land: --worktree gives a new session one", s)
	}
	j := landingFrom(w, s.ID, s.Name)
	if s.Update.Merging != "" {
		return j, fmt.Errorf("the branch of session %s is being updated: land it when that is done", s)
	}
	if caller != "" {
		own := f.Worktrees[f.Sessions[caller].Worktree]
		if own == nil || !own.OwnBranch {
			return j, fmt.Errorf("you are not on a branch that Director made for you, and only the person lands work on theirs: ask them to run `director session land %d`", s.Number)
		} else if own.GitDir != w.GitDir {
			return j, fmt.Errorf("session %s works in another repository: ask the person to run `director session land %d`", s, s.Number)
		}
		j.Into, j.Target = own.ID, own.Branch
	}
	if r := f.reviewOf(w); r != nil {
		if caller != "" {
			return j, f.CheckLand(r, caller)
		} else if r.Reached != Approved && r.Reached != Landing {
			return j, fmt.Errorf("%w; to land it with no review, run `director workflow cancel %s` first", f.wrongStage(r, "landed"), r.ID)
		}
		j.Run, j.Work = r.ID, r.Last().Commit
	}
	return j, f.checkLanding(&j)
}

// LandingOfRun is the landing of a run's latest commit.
func (f *Fleet) LandingOfRun(r *Run) (LandingJob, error) {
	w := f.Worktrees[r.Worktree]
	if w == nil {
		return LandingJob{}, f.wrongStage(r, "landed")
	}
	j := landingFrom(w, r.Author, r.Name)
	j.Run, j.Work = r.ID, r.Last().Commit
	return j, nil
}

func landingFrom(w *Worktree, author SessionID, name string) LandingJob {
	return LandingJob{Session: author, Name: name, Worktree: w.ID, GitDir: w.GitDir, Origin: w.Origin, Branch: w.Branch, Target: w.Target()}
}

// checkLanding has the rules that must hold until the target moves.
func (f *Fleet) checkLanding(j *LandingJob) error {
	w := f.Worktrees[j.Worktree]
	switch {
	case w == nil || w.Removing:
		return fmt.Errorf("the worktree of %s has been removed", j.Branch)
	case j.Target == "" || j.Target == j.Branch:
		return fmt.Errorf("work lands on a local branch other than its own, and the base of %s is %s: merge it with git", j.Branch, w.BaseName())
	}
	if r := f.reviewOf(w); r != nil && r.ID != j.Run {
		return fmt.Errorf("the work has been put up for review meanwhile, in run %s: land it once that is approved", r)
	}
	return nil
}

// reviewOf is the open run that reviews a worktree's work, or nil.
func (f *Fleet) reviewOf(w *Worktree) *Run {
	for _, r := range f.Runs {
		if f.Needs(r, w) {
			return r
		}
	}
	return nil
}

// checkNoLanding refuses to let a worktree go while a landing comes from it or goes to its branch.
func (f *Fleet) checkNoLanding(w *Worktree) error {
	for _, j := range f.Landings {
		if j.State.Open() && (j.Worktree == w.ID || j.GitDir == w.GitDir && j.Target == w.Branch) {
			return fmt.Errorf("the landing of %s on %s has neither ended nor been cancelled", j.Branch, j.Target)
		}
	}
	return nil
}

// HomeCheckout is the person's checkout that a worktree comes from, through any others that Director made.
func (f *Fleet) HomeCheckout(w *Worktree) string {
	for range len(f.Worktrees) {
		parent := f.WorktreeAt(w.Origin)
		if parent == nil {
			break
		}
		w = parent
	}
	return w.Origin
}
