package workflow

import (
	"cmp"
	"errors"
	"strings"

	"director/fleet"
	"director/internal/config/tomlfile"
)

// Form is a prompt with words in braces, which Fill replaces.
type Form struct{ Text string }

// UnmarshalText refuses a form that would not pass the task on.
func (f *Form) UnmarshalText(text []byte) error {
	f.Text = string(text)
	if !strings.Contains(f.Text, "{task}") {
		return tomlfile.Invalid(text, errors.New("a prompt must have {task} in it, where the task goes"))
	}
	return nil
}

// Fill makes the prompt for a run as it stands. The worktree is the author's, or nil.
func (f Form) Fill(r *fleet.Run, w *fleet.Worktree) string {
	w = cmp.Or(w, &fleet.Worktree{})
	return strings.NewReplacer(
		"{task}", r.Task, "{run}", string(r.ID), "{branch}", w.Branch, "{base}", w.BaseName(),
		"{commit}", string(r.Last().Commit), "{defects}", cmp.Or(r.Defects(), "None."),
	).Replace(f.Text)
}
