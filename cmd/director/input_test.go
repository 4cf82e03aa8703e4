package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"director/internal/testkit/sandbox"
)

func TestNoFileStallsACommand(t *testing.T) {
	var wide strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&wide, "k%d=1\n", i)
	}
	for cause, put := range map[string]func(path string) error{
		"the limit is 64 KiB": func(path string) error { return os.WriteFile(path, []byte(wide.String()), 0o600) },
		"a pipe":              func(path string) error { return syscall.Mkfifo(path, 0o600) },
		"a device":            func(path string) error { return os.Symlink("/dev/zero", path) },
		"a folder":            func(path string) error { return os.Mkdir(path, 0o700) },
		"symbolic links":      func(path string) error { return os.Symlink(path, path) },
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			f := sandbox.New(t)
			f.Configure(`dashboard.theme = "odd"`)
			repo, own := f.Repository("repo"), func(name string) string { return filepath.Join(f.Home.Config, name) }
			for _, c := range []struct {
				path string
				args []string
			}{
				{filepath.Join(repo, ".director.toml"), []string{"worktree", "trust", repo}},
				{own("agents/odd.toml"), []string{"session", "spawn", "--agent", "odd"}},
				{own("workflows/odd.toml"), []string{"workflow", "run", "odd", repo, "--prompt", "go"}},
				{own("themes/odd.toml"), []string{"rail"}},
				{own("hosts.toml"), []string{"host", "list"}},
				{own("config.toml"), []string{"session", "list"}},
			} {
				_ = os.Remove(c.path)
				_ = os.MkdirAll(filepath.Dir(c.path), 0o700)
				if err := put(c.path); err != nil {
					t.Fatal(err)
				}
				f.Refused(cause, c.args...)
			}
		})
	}
}

func TestAPromptFileThatNeverEndsOrNeverBeginsIsRefused(t *testing.T) {
	t.Parallel()
	f := sandbox.New(t)
	if err := syscall.Mkfifo(filepath.Join(f.Dir, "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, cause := range map[string]string{"pipe": "nothing writes to", "/dev/zero": "at most 1 MiB", ".": "is a directory"} {
		f.Refused(cause, "session", "spawn", "--prompt-file", path)
	}
}
