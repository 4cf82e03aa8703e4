package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// The variables that tell a program which session it runs in.
const (
	SessionVariable = "DIRECTOR_SESSION_ID"
	// LetterboxVariable names the folder that stands in for the socket inside a sandbox.
	LetterboxVariable = "DIRECTOR_LETTERBOX"
	// LaunchVariable marks every process of one launch.
	LaunchVariable             = "DIRECTOR_LAUNCH"
	devThrottleSessionVariable = "CC_SESSION_ID"
)

// Env is an environment. It holds secrets, so it is never stored or logged.
type Env []string

// Get returns a variable's value, or nothing.
func (e Env) Get(name string) string {
	for _, variable := range slices.Backward(e) {
		if value, found := strings.CutPrefix(variable, name+"="); found {
			return value
		}
	}
	return ""
}

// Without returns a copy that lacks the named variables.
func (e Env) Without(names ...string) Env {
	return slices.DeleteFunc(slices.Clone(e), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
}

// With returns a copy in which each NAME=value is set.
func (e Env) With(variables ...string) Env {
	for _, variable := range variables {
		name, _, _ := strings.Cut(variable, "=")
		e = append(e.Without(name), variable)
	}
	return e
}

// Outside returns a copy that no longer tells of a session or a terminal around the process.
func (e Env) Outside() Env {
	return e.Without(SessionVariable, devThrottleSessionVariable, LaunchVariable, LetterboxVariable,
		"TMUX", "TMUX_PANE", "STY", "TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "COLUMNS", "LINES", "OLDPWD", "_")
}

func (e Env) path() []string {
	if path := e.Get("PATH"); path != "" {
		return filepath.SplitList(path)
	}
	return []string{"/usr/local/bin", "/usr/bin", "/bin"}
}

// Find is the path of a program on this environment's PATH, or nothing.
func (e Env) Find(program string) string {
	path, _ := e.lookPath(program, "/")
	return path
}

// lookPath finds a program as a shell would with this environment, in that folder.
func (e Env) lookPath(program, dir string) (string, error) {
	folders, advice := e.path(), "is not on your PATH: install it, or give its full path"
	if strings.Contains(program, "/") {
		folders, advice = []string{""}, "is not a file that can be run: check its path and its permissions"
	}
	for _, folder := range folders {
		path := filepath.Join(folder, program)
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if info, err := os.Stat(path); err == nil && !info.IsDir() && unix.Access(path, unix.X_OK) == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%q %s", program, advice)
}

// expandHome is for an agent that takes ~ in the name of a folder.
func (e Env) expandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(e.Get("HOME"), path[1:])
	}
	return path
}
