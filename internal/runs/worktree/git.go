// Package worktree makes every call to git: it makes and removes worktrees, measures changes and lands them.
//
// Looking changes nothing and takes no lock, so it never gets in the way of an agent's own git.
// Every deletion goes by Survey, and every landing by Land.
package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"director/fleet"
	"director/internal/text"
)

// Git runs git in a caller's environment, or if that is empty in this process's.
type Git struct {
	Env []string
	// turn, during a landing, has the repository's lock. Each git shares it, and so keeps it if this process is killed.
	turn *os.File
}

// misleading is the variables that would point git at another repository, or change what a path matches.
var misleading = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_NAMESPACE", "GIT_CONFIG",
	"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

func (g Git) environment() []string {
	if len(g.Env) == 0 {
		g.Env = os.Environ()
	}
	return slices.DeleteFunc(slices.Clone(g.Env), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(misleading, name)
	})
}

// runner runs git in one place.
type runner struct {
	git                Git
	dir                string
	variables, options []string
}

// in leaves it to git to find a folder's repository.
func (g Git) in(dir string) runner { return runner{git: g, dir: dir} }

// repository is for work that needs no files. It names the repository, as safe.bareRepository may demand.
func (g Git) repository(gitDir string) runner { return g.in(gitDir).with("GIT_DIR=" + gitDir) }

// checkout names both halves, so that git looks at no other folder whatever either says of the other.
func (g Git) checkout(root, gitDir string) runner {
	return g.in(root).with("GIT_DIR="+gitDir, "GIT_WORK_TREE="+root)
}

// alone is repository for one whose checkout may be gone, which git would otherwise try to enter.
func (g Git) alone(gitDir string) runner { return g.checkout(gitDir, gitDir) }

func (r runner) with(variables ...string) runner {
	r.variables = slices.Concat(r.variables, variables)
	return r
}

// setting overrides one of the user's. The value goes by a variable, as a key may hold a "=".
func (r runner) setting(key, value string) runner {
	variable := fmt.Sprint("DIRECTOR_GIT_SETTING_", len(r.options))
	r.options = slices.Concat(r.options, []string{"--config-env=" + key + "=" + variable})
	return r.with(variable + "=" + value)
}

func (r runner) command(ctx context.Context, args ...string) *exec.Cmd {
	args = slices.Concat([]string{"-C", r.dir, "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"}, r.options, args)
	cmd := program(ctx, "git", args...)
	cmd.Env = slices.Concat(r.git.environment(), []string{"GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0"}, r.variables)
	if r.git.turn != nil {
		cmd.ExtraFiles = []*os.File{r.git.turn}
	}
	return cmd
}

func program(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	// Asked to end, git takes its locks away. What a hook leaves running is not waited for.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = time.Second
	return cmd
}

// run returns what git prints, less the last newline, even if it fails.
func (r runner) run(ctx context.Context, args ...string) (string, error) {
	return output("git", r.command(ctx, args...))
}

// do is run for a command whose output is of no use.
func (r runner) do(ctx context.Context, args ...string) error {
	_, err := r.run(ctx, args...)
	return err
}

// feed is run with standard input.
func (r runner) feed(ctx context.Context, input string, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	cmd.Stdin = strings.NewReader(input)
	return output("git", cmd)
}

// output runs a program, and names it in an error.
func output(name string, cmd *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	printed := strings.TrimSuffix(stdout.String(), "\n")
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return printed, nil
	} else if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New(name + " is not installed")
	}
	complaint := strings.NewReplacer("fatal: ", "", "error: ", "").Replace(text.Line(stderr.String()))
	return printed, errors.New(name + ": " + text.Clip(cmp.Or(complaint, err.Error()), 400))
}

// entries splits what git prints under -z.
func entries(printed string) []string {
	return strings.FieldsFunc(printed, func(r rune) bool { return r == 0 })
}

func lines(printed string) []string {
	return strings.FieldsFunc(printed, func(r rune) bool { return r == '\n' })
}

// setting is one of git's.
type setting struct{ key, value string }

// settings runs `git config` with arguments that list some.
func (r runner) settings(ctx context.Context, args ...string) (found []setting) {
	printed, _ := r.run(ctx, append([]string{"config", "-z"}, args...)...)
	for _, entry := range entries(printed) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		found = append(found, setting{key, value})
	}
	return found
}

// commit is what a revision names, or nothing.
func (r runner) commit(ctx context.Context, revision string) fleet.Commit {
	if revision == "" || strings.HasPrefix(revision, "-") {
		return ""
	}
	name, err := r.run(ctx, "rev-parse", "--quiet", "--verify", revision+"^{commit}")
	if err != nil {
		return ""
	}
	return fleet.Commit(name)
}

// tip is the last commit of a branch, or nothing. Unlike commit, it never takes a tag in its place.
func (r runner) tip(ctx context.Context, branch string) fleet.Commit {
	name, _ := r.run(ctx, "show-ref", "--verify", "--hash", branchRef(branch))
	return fleet.Commit(name)
}

// contains reports whether a commit is in a revision's history.
func (r runner) contains(ctx context.Context, revision string, commit fleet.Commit) bool {
	return r.do(ctx, "merge-base", "--is-ancestor", string(commit), revision) == nil
}

func branchRef(branch string) string { return "refs/heads/" + branch }

// some names the first few of a list.
func some(names []string) string {
	const few = 3
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}
