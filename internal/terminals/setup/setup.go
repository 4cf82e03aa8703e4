// Package setup runs a worktree's set-up commands in its session's terminal, before the program.
package setup

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"director/fleet"
	"director/internal/terminals/pane"
)

// Folder exists for as long as a worktree's set-up has not succeeded.
func Folder(w *fleet.Worktree) string { return w.Path + ".setup" }

// Write lays out a shell script to be run first. The first prompt is kept with it, in case it fails.
func Write(w *fleet.Worktree, script, prompt string) error {
	return errors.Join(os.Mkdir(Folder(w), 0o700),
		os.WriteFile(filepath.Join(Folder(w), "script"), []byte(script), 0o600),
		os.WriteFile(filepath.Join(Folder(w), "prompt"), []byte(prompt), 0o600))
}

// Due reports whether a worktree has a set-up that has not succeeded yet.
func Due(w *fleet.Worktree) bool {
	_, err := os.Lstat(Folder(w))
	return err == nil
}

// HeldPrompt is the first prompt of a session whose set-up is due.
func HeldPrompt(w *fleet.Worktree) string {
	prompt, _ := os.ReadFile(filepath.Join(Folder(w), "prompt"))
	return string(prompt)
}

// endMark draws nothing. As output, it has the daemon look whether the set-up is still due.
const endMark = "\x1b[0;00;0m"

const wrapper = `echo "Director: setting up the worktree"
/bin/sh -e "$0/script" </dev/null || {
	status=$?
	echo "Director: the set-up failed with status $status. Restart the session to try it again."
	exit $status
}
/bin/rm -r "$0"
printf '` + endMark + `'
exec "$@"`

// Before is a program that runs the worktree's set-up, and then becomes the given one.
func Before(w *fleet.Worktree, p pane.Program) pane.Program {
	p.Path, p.Args = "/bin/sh", append([]string{"sh", "-c", wrapper, Folder(w), p.Path}, p.Args[1:]...)
	return p
}

// WithoutItsOutput drops what the set-up printed from the output in which it ended.
func WithoutItsOutput(output []byte) []byte {
	if _, rest, found := bytes.Cut(output, []byte(endMark)); found {
		return rest
	}
	return output
}
