// Package termtest gives a test a terminal: it types and points as a person does, and reads text
// and colours off the screen.
//
// The terminal is a tmux server of the test's own, of which the program inside knows nothing.
package termtest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"director/internal/system/proc"
	"director/internal/testkit/sandbox"
)

// Terminal is one window of a terminal with true colour.
type Terminal struct {
	fleet *sandbox.Fleet
	dir   string
}

const terminalConf = `set -g status off
set -g remain-on-exit on
set -g default-shell /bin/sh
set -s escape-time 0
set -s extended-keys on
set -s set-clipboard on
`

// gate holds the program back until its output is being recorded.
const gate = `tmux wait-for recording; unset TMUX TMUX_PANE TERM_PROGRAM; TERM=xterm-256color COLORTERM=truecolor exec "$@"`

// Open runs a program in a new terminal, in the fleet's environment, where "director" is the built binary.
func Open(f *sandbox.Fleet, width, height int, argv ...string) *Terminal {
	f.T.Helper()
	t := newTerminal(f)
	t.start(width, height, argv)
	return t
}

// OpenInTmux is Open inside a tmux of the person's own, which reads conf as their tmux.conf.
func OpenInTmux(f *sandbox.Fleet, width, height int, conf string, argv ...string) *Terminal {
	f.T.Helper()
	t := newTerminal(f)
	file := f.Write(filepath.Join(t.dir, "user.conf"), conf)
	t.start(width, height, slices.Concat([]string{"tmux", "-T", "RGB", "-S", t.socket("user"), "-f", file, "new-session", "env"}, argv))
	return t
}

func newTerminal(f *sandbox.Fleet) *Terminal {
	dir, err := os.MkdirTemp("", "term")
	if err != nil {
		f.T.Fatal(err)
	}
	t := &Terminal{f, dir}
	f.T.Cleanup(func() {
		t.Close()
		_ = os.RemoveAll(dir)
	})
	return t
}

func (t *Terminal) start(width, height int, argv []string) {
	conf := t.fleet.Write(filepath.Join(t.dir, "terminal.conf"), terminalConf)
	t.outer(append([]string{"-f", conf, "new-session", "-d", "sh", "-c", gate, "sh"}, argv...)...)
	t.Resize(width, height).outer("pipe-pane", "-O", "cat > "+t.recording(), ";", "wait-for", "-S", "recording")
}

func (t *Terminal) socket(server string) string { return filepath.Join(t.dir, server) }

func (t *Terminal) recording() string { return filepath.Join(t.dir, "output") }

func (t *Terminal) try(server string, args ...string) (string, error) {
	cmd := exec.Command("tmux", append([]string{"-u", "-S", t.socket(server)}, args...)...)
	cmd.Dir, cmd.Env = t.fleet.Dir, t.fleet.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("tmux %q: %w: %s", args, err, out)
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

func (t *Terminal) must(out string, err error) string {
	t.fleet.T.Helper()
	if err != nil {
		t.fleet.T.Fatal(err)
	}
	return out
}

func (t *Terminal) outer(args ...string) string {
	t.fleet.T.Helper()
	return t.must(t.try("terminal", args...))
}

// Tmux runs a command in the person's tmux, and returns what it prints.
func (t *Terminal) Tmux(args ...string) string {
	t.fleet.T.Helper()
	return t.must(t.try("user", args...))
}

// Format expands a tmux format for the terminal itself, such as #{pane_title} or #{pane_dead}.
func (t *Terminal) Format(format string) string {
	t.fleet.T.Helper()
	return t.outer("display-message", "-p", format)
}

// Resize changes the terminal's size.
func (t *Terminal) Resize(width, height int) *Terminal {
	t.fleet.T.Helper()
	t.outer("resize-window", "-x", strconv.Itoa(width), "-y", strconv.Itoa(height))
	return t
}

// Close hangs up, as a dropped connection does, and waits until what ran in the terminal has ended.
// A dashboard that outlived its test would start the daemon again.
func (t *Terminal) Close() {
	t.fleet.T.Helper()
	var programs []proc.Process
	for _, server := range []string{"user", "terminal"} {
		pids, _ := t.try(server, "list-panes", "-a", "-F", "#{?pane_dead,,#{pane_pid}}")
		for word := range strings.FieldsSeq(pids) {
			if pid, err := strconv.Atoi(word); err == nil {
				if process, err := proc.Find(pid); err == nil {
					programs = append(programs, process)
				}
			}
		}
		_, _ = t.try(server, "kill-server") // It may never have started.
	}
	ctx, cancel := context.WithTimeout(context.Background(), sandbox.Timeout)
	defer cancel()
	for _, program := range programs {
		if err := program.Wait(ctx); err != nil {
			t.fleet.T.Errorf("process %d outlived its terminal: %v", program.PID, err)
		}
	}
}
