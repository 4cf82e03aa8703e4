// Package workflow is the catalog of workflows: data files that say whom a run starts, and what they are told.
package workflow

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"director/assets"
	"director/fleet"
	"director/internal/config/tomlfile"
)

// Reviewed is the built-in workflow that lends its prompts and rounds to a file that leaves them out.
const Reviewed fleet.WorkflowName = "standalone-with-review"

// maxRounds is the most rounds of review that can be asked for.
const maxRounds = 20

// Workflow is one file.
type Workflow struct {
	Name fleet.WorkflowName `toml:"-"`
	// File is empty for one that is built in.
	File string `toml:"-"`
	Text string `toml:"-"`
	// Err says what is wrong with the file, and where.
	Err error `toml:"-"`

	Description string    `toml:"description"`
	Worktree    bool      `toml:"worktree"`
	NewMission  bool      `toml:"new_mission"`
	Author      Author    `toml:"author"`
	Reviewer    *Reviewer `toml:"reviewer"`
}

// Author is the session that a run starts with.
type Author struct {
	Agent  fleet.AgentName `toml:"agent"`
	Role   role            `toml:"role"`
	Prompt Form            `toml:"prompt"`
}

// Reviewer is the session that is started for each commit that the author submits.
type Reviewer struct {
	Agent  fleet.AgentName `toml:"agent"`
	Rounds rounds          `toml:"rounds"`
	Prompt Form            `toml:"prompt"`
}

// These types check their values as they are read, so that an error has its line.
type (
	role   struct{ fleet.Role }
	rounds struct{ Count int }
)

func (r *role) UnmarshalText(word []byte) (err error) {
	r.Role, err = fleet.ParseRole(string(word))
	return tomlfile.Invalid(word, err)
}

func (r *rounds) UnmarshalText(number []byte) error {
	r.Count, _ = strconv.Atoi(string(number))
	return tomlfile.Invalid(number, CheckRounds(r.Count))
}

// CheckRounds refuses a count of rounds that no review can have.
func CheckRounds(count int) error {
	if count < 1 || count > maxRounds {
		return fmt.Errorf("rounds must be a number from 1 to %d", maxRounds)
	}
	return nil
}

// Catalog is every workflow, with those whose files are wrong.
type Catalog map[fleet.WorkflowName]*Workflow

// Load reads the built-in workflows, and then the user's, which replace those of their names.
func Load(configDir string) Catalog {
	builtIn, _ := fs.Sub(assets.Files, "workflows")
	c := read(builtIn, "")
	lender := c[Reviewed]
	dir := filepath.Join(configDir, "workflows")
	maps.Copy(c, read(tomlfile.Dir(dir), dir))
	for _, w := range c {
		w.complete(lender)
	}
	return c
}

func read(files fs.FS, dir string) Catalog {
	c := Catalog{}
	names, _ := fs.Glob(files, "[^.]*.toml")
	for _, name := range names {
		w := &Workflow{Name: fleet.WorkflowName(strings.ToLower(strings.TrimSuffix(name, ".toml")))}
		if dir != "" {
			w.File = filepath.Join(dir, name)
		}
		if data, err := fs.ReadFile(files, name); err != nil {
			w.Err = fmt.Errorf("%s: %w", w.File, errors.Unwrap(err))
		} else {
			w.Text, w.Err = string(data), tomlfile.Decode(w.File, data, w)
		}
		c[w.Name] = w
	}
	return c
}

// complete fills in what a file may leave out.
func (w *Workflow) complete(lender *Workflow) {
	if w.Reviewer == nil {
		w.Author.Prompt = cmp.Or(w.Author.Prompt, Form{"{task}"})
		return
	}
	w.Worktree = true
	w.Author.Prompt = cmp.Or(w.Author.Prompt, lender.Author.Prompt)
	w.Reviewer.Prompt = cmp.Or(w.Reviewer.Prompt, lender.Reviewer.Prompt)
	w.Reviewer.Rounds = cmp.Or(w.Reviewer.Rounds, lender.Reviewer.Rounds)
}

// Names lists the workflows in order.
func (c Catalog) Names() []fleet.WorkflowName { return slices.Sorted(maps.Keys(c)) }

// Find returns a workflow that can be run, by its name in any letter case.
func (c Catalog) Find(name fleet.WorkflowName) (*Workflow, error) {
	if w := c[fleet.WorkflowName(strings.ToLower(string(name)))]; w != nil {
		return w, w.Err
	}
	return nil, fmt.Errorf("there is no workflow %q%s: see `director workflow list`", name, fleet.DidYouMean(name, c.Names()))
}
