package worktree

import (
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
	"director/internal/terminals/setup"
)

// Digest tells one repository's settings from any others.
func Digest(settings config.Worktrees) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", settings.Copy, settings.Setup)))
}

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
	return setup.Write(w, script, prompt)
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
