package demo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// files is the demo's folder: the actor, the fleet's settings, the repositories, and the actors' edits to them.
//
//go:embed all:_files
var files embed.FS

// The repositories.
const (
	shop    = "shop"
	gateway = "gateway"
)

func unpack(dir string) error {
	folder, err := fs.Sub(files, "_files")
	if err != nil {
		return err
	}
	return os.CopyFS(dir, folder)
}

// moveInto keeps the actors' logs and all temporary files in dir, and the user's git settings out.
func moveInto(dir string) (err error) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") && name != "GIT_EXEC_PATH" {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	return errors.Join(err,
		os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull), os.Setenv("GIT_CONFIG_NOSYSTEM", "1"),
		os.Setenv("CLAUDE_CONFIG_DIR", dir), os.Setenv("TMPDIR", dir), os.Chdir(filepath.Join(dir, shop)),
	)
}

// makeRepository commits the files in dir.
func makeRepository(ctx context.Context, dir string) error {
	for _, args := range [][]string{
		{"init", "--initial-branch=main"},
		{"config", "user.name", "Demo"},
		{"config", "user.email", "demo@example.com"},
		// Git reads the user's files of these two even with no settings.
		{"config", "core.excludesFile", os.DevNull},
		{"config", "core.attributesFile", os.DevNull},
		// Maintenance would go on in the background, and could outlast the demo.
		{"config", "maintenance.auto", "false"},
		{"add", "."},
		{"commit", "-m", "Begin"},
	} {
		git := exec.CommandContext(ctx, "git", args...)
		git.Dir = dir
		if printed, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", args[0], err, printed)
		}
	}
	return nil
}
