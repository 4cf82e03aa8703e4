package worktree

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"

	"director/fleet"
	"director/internal/config"
	"director/internal/terminals/pane"
)

// Digest tells one repository's settings from any others.
func Digest(settings config.Worktrees) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", settings.Copy, settings.Setup)))
}

// setupFolder exists for as long as a worktree's set-up has not succeeded.
func setupFolder(w *fleet.Worktree) string { return w.Path + ".setup" }

// Furnish copies ignored files into a new worktree, and lays out its set-up commands to be run
// before its session's program. The first prompt is kept with them, in case they fail.
func (g Git) Furnish(ctx context.Context, w *fleet.Worktree, prompt string, settings ...config.Worktrees) error {
	var patterns []string
	var script string
	for _, s := range settings {
		for _, pattern := range s.Copy {
			patterns = append(patterns, ":(glob)"+pattern)
		}
		if s.Setup != "" {
			script += shellquote.Join("/bin/sh", "-ec", strings.ReplaceAll(s.Setup, "\r\n", "\n")) + "\n"
		}
	}
	if len(patterns) > 0 && exists(w.Origin) {
		if err := g.copyIgnored(ctx, w, patterns); err != nil {
			return fmt.Errorf("cannot copy the files of worktrees.copy: %w", err)
		}
	}
	if script == "" {
		return nil
	}
	script = shellquote.Join("cd", w.Path) + "\nexport DIRECTOR_CHECKOUT=" + shellquote.Join(w.Origin) + "\n" + script
	return errors.Join(os.Mkdir(setupFolder(w), 0o700),
		os.WriteFile(filepath.Join(setupFolder(w), "script"), []byte(script), 0o600),
		os.WriteFile(filepath.Join(setupFolder(w), "prompt"), []byte(prompt), 0o600))
}

func (g Git) copyIgnored(ctx context.Context, w *fleet.Worktree, patterns []string) error {
	printed, err := g.run(ctx, w.Origin, append([]string{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"}, patterns...)...)
	if err != nil {
		return err
	}
	// No link that a commit holds may lead a copy out of the worktree.
	root, err := os.OpenRoot(w.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range entries(printed) {
		if err := copyFile(filepath.Join(w.Origin, name), root, name); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return nil
}

func copyFile(from string, root *os.Root, name string) error {
	info, err := os.Lstat(from)
	if err != nil || info.IsDir() {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if link, err := os.Readlink(from); err == nil {
		return root.Symlink(link, name)
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}

// SetupDue reports whether a worktree has a set-up that has not succeeded yet.
func SetupDue(w *fleet.Worktree) bool { return exists(setupFolder(w)) }

// HeldPrompt is the first prompt of a session whose set-up is due.
func HeldPrompt(w *fleet.Worktree) string {
	prompt, _ := os.ReadFile(filepath.Join(setupFolder(w), "prompt"))
	return string(prompt)
}

// setupOver draws nothing. As output, it has the daemon look whether the set-up is still due.
const setupOver = "\x1b[0;00;0m"

const setupFirst = `echo "Director: setting up the worktree"
/bin/sh -e "$0/script" </dev/null || {
	status=$?
	echo "Director: the set-up failed with status $status. Restart the session to try it again."
	exit $status
}
/bin/rm -r "$0"
printf '` + setupOver + `'
exec "$@"`

// AfterSetup is a program that runs the worktree's set-up, and then becomes the given one.
func AfterSetup(w *fleet.Worktree, p pane.Program) pane.Program {
	p.Path, p.Args = "/bin/sh", append([]string{"sh", "-c", setupFirst, setupFolder(w), p.Path}, p.Args[1:]...)
	return p
}

// PastSetup drops what the set-up printed from the output in which it ended.
func PastSetup(output []byte) []byte {
	if _, rest, found := bytes.Cut(output, []byte(setupOver)); found {
		return rest
	}
	return output
}
