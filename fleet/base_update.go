package fleet

import (
	"fmt"
	"slices"
	"time"
)

// BaseUpdate is a wish to bring a worktree's base into its branch. The tags are the stored format.
type BaseUpdate struct {
	// Due is set on the session that has the worktree, until the update is over.
	Due bool `json:"due,omitempty"`
	// Merging holds the prompts and wakes of every session in the worktree.
	Merging WorktreeID `json:"merging,omitempty"`
	// From is where the branch was when git began, so that the next daemon can tell what has changed.
	From Commit `json:"from,omitempty"`
}

// OwnWorktree is the worktree in which a session does its own work.
func (f *Fleet) OwnWorktree(s *Session) (*Worktree, error) {
	switch w, err := f.Worktrees[s.Worktree], f.checkNotSucceeded(s); {
	case err != nil:
		return nil, err
	case w == nil || w.Removing:
		return nil, fmt.Errorf("session %s has no worktree of its own: `director session spawn --worktree` makes one", s)
	case w.Branch == "":
		return nil, fmt.Errorf("session %s has only a Reviewer's copy: name the author", s)
	default:
		return w, nil
	}
}

// inLandingQueue reports whether a session's work is on its way to its base.
func (f *Fleet) inLandingQueue(s *Session) bool {
	for _, job := range f.Landings {
		if job.Session == s.ID && job.State.Open() {
			return true
		}
	}
	r := f.Runs[s.Run]
	return r != nil && r.Author == s.ID && r.Reached == Landing
}

// RequestUpdate has a session's branch updated as soon as nobody works in its worktree.
func (f *Fleet) RequestUpdate(id SessionID) error {
	s := f.Sessions[id]
	if _, err := f.OwnWorktree(s); err != nil {
		return err
	} else if f.inLandingQueue(s) {
		return fmt.Errorf("the work of session %s is being landed: wait for that, or cancel it", s)
	}
	edit(f.Sessions, id).Update.Due = true
	return nil
}

// beginUpdates is part of the change that ends a turn, so that no prompt or wake gets in first.
func (f *Fleet) beginUpdates() {
	for id, s := range f.Sessions {
		if !s.Update.Due || s.Update.Merging != "" {
			continue
		}
		w := f.Worktrees[s.Worktree]
		if w == nil {
			edit(f.Sessions, id).Update = BaseUpdate{}
			continue
		}
		inside := slices.DeleteFunc(f.Roster(), func(other *Session) bool {
			return other.ID != id && (!other.Live() || !other.IsAgent() || !w.holds(other.Program.Dir))
		})
		if !slices.ContainsFunc(inside, f.usesFiles) && !f.inLandingQueue(s) {
			for _, other := range inside {
				edit(f.Sessions, other.ID).Update.Merging = w.ID
			}
		}
	}
}

// usesFiles reports whether a session is in a turn, or is being given one. A service is never between turns.
func (f *Fleet) usesFiles(s *Session) bool {
	queued := f.Queued(s.ID)
	typing := len(queued) > 0 && queued[0].Begun != "" && queued[0].Begun == s.Process.Launch
	return s.Live() && !s.Service && (!s.AtPrompt() || typing || s.InSuccession())
}

// Updating reports whether the session's branch is to be updated now.
func (s *Session) Updating() bool { return s.Update.Due && s.Update.Merging != "" }

// MarkUpdate records where a worktree's branch is before git changes it.
func (f *Fleet) MarkUpdate(w WorktreeID, from Commit) {
	for id, s := range f.Sessions {
		if s.Update.Merging == w {
			edit(f.Sessions, id).Update.From = from
		}
	}
}

// UpdateWords is what the sessions in a worktree are told of an update. Either may be empty.
type UpdateWords struct {
	// News is for every agent there, and starts no turn.
	News string
	// Chore is for the session that has the worktree. An agent gets it as the prompt with the given id, and any other as mail.
	Chore  string
	Prompt PromptID
}

// EndUpdate lets the sessions in a worktree go on.
func (f *Fleet) EndUpdate(w WorktreeID, words UpdateWords, now time.Time) {
	for id, s := range f.Sessions {
		if s.Update.Merging != w {
			continue
		}
		edit(f.Sessions, id).Update = BaseUpdate{}
		if s.Update.Due && words.Chore != "" {
			f.giveChore(s, words, now)
		} else if words.News != "" && s.IsAgent() && s.HadTurn {
			f.leaveNews(id, words.News, now)
		}
	}
}

func (f *Fleet) giveChore(s *Session, words UpdateWords, now time.Time) {
	queued := f.Queued(s.ID)
	switch {
	case !s.Live() || !s.IsAgent():
		f.post(s.ID, "", NoticeUpdate, words.Chore, now)
	case !slices.ContainsFunc(queued, func(p Prompt) bool { return p.Text == words.Chore }):
		// The prompts that wait would meet the conflict unwarned.
		f.setQueue(s.ID, slices.Insert(slices.Clone(queued), 0, Prompt{ID: words.Prompt, Text: words.Chore, Guest: s.Process.Guest}))
		edit(f.Sessions, s.ID).Continuing = true
	}
}

// Submitted is the run that has put a session's latest commit before a Reviewer or the person, or nil.
func (f *Fleet) Submitted(s *Session) *Run {
	if r := f.OpenReview(s); r != nil && r.Reached != Writing {
		return r
	}
	return nil
}
