package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"director/fleet"
	"director/internal/config"
	"director/internal/terminals/setup"
	"director/internal/text"
)

// Check is what a landing must pass.
type Check struct {
	// Home is the person's checkout, whose ignored files are copied.
	Home string
	// Settings are the user's, and then any of the repository's that are trusted.
	Settings []config.Worktrees
}

// Commands are those that must succeed, in order. With none there is no check.
func (c Check) Commands() []string {
	commands := []string{}
	for _, s := range c.Settings {
		if strings.TrimSpace(s.Check) != "" {
			commands = append(commands, s.Check)
		}
	}
	return commands
}

func (c Check) timeout() (timeout time.Duration) {
	for i, s := range c.Settings {
		if i == 0 || s.Check != "" {
			timeout = cmp.Or(s.CheckTimeout.Duration, timeout)
		}
	}
	return timeout
}

// RunCheck checks a landing's commit in a new scratch, and clears that away. Only if every command
// ran and succeeded does it return nil.
func (g Git) RunCheck(ctx context.Context, s Scratch, l Landing, c Check) error {
	defer func() {
		if err := s.Clear(ctx); err != nil {
			slog.Warn("cannot clear a scratch checkout away", "path", s, "error", err)
		}
	}()
	if limit := c.timeout(); limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("it ran out of time after %s (worktrees.check_timeout)", limit))
		defer cancel()
	}
	g.Env = append(g.environment(), s.marker(), "DIRECTOR_CHECKOUT="+c.Home)
	w, err := s.make(ctx, g, l, c.Home, c.Settings)
	if err != nil {
		return fmt.Errorf("no checkout can be made for the check: %w", cmp.Or(context.Cause(ctx), err))
	}
	lifeline, held, err := os.Pipe()
	if err != nil {
		return err
	}
	defer lifeline.Close()
	defer held.Close()
	if setup.Due(w) {
		if err := g.runStep(ctx, w.Path, lifeline, "the set-up for the check", "-e", filepath.Join(setup.Folder(w), "script")); err != nil {
			return err
		}
	}
	for _, command := range c.Commands() {
		name := "the check `" + text.Clip(text.Line(command), 80) + "`"
		if err := g.runStep(ctx, w.Path, lifeline, name, "-ec", strings.ReplaceAll(command, "\r\n", "\n")); err != nil {
			return err
		}
	}
	return nil
}

// guarded runs a shell beside a watcher, which kills their process group once the lifeline closes.
// So a check does not outlive a daemon that is killed.
const guarded = `( (trap '' HUP INT TERM; read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & ); exec /bin/sh "$@" 3<&-`

// runStep runs a shell with no terminal and no input.
func (g Git) runStep(ctx context.Context, dir string, lifeline *os.File, name string, args ...string) error {
	var printed tail
	cmd := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", guarded, "sh"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, append(g.environment(), "PWD="+dir), &printed, &printed
	cmd.ExtraFiles, cmd.SysProcAttr, cmd.WaitDelay = []*os.File{lifeline}, &syscall.SysProcAttr{Setsid: true}, checkGrace
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	err := cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil // It succeeded, and left something running that has its output.
	}
	switch err = cmp.Or(context.Cause(ctx), err); {
	case err == nil:
		return nil
	case cmd.Process == nil:
		return fmt.Errorf("%s cannot be started: %w", name, err)
	default:
		return &fleet.WorkError{Reason: fmt.Sprintf("%s failed: %v", name, err), Output: printed.String()}
	}
}

// maxOutput is how much of a check's output is kept.
const maxOutput = 16 << 10

// tail keeps the end of what is written to it.
type tail struct{ kept []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(0, len(t.kept)-maxOutput):]
	return len(p), nil
}

func (t *tail) String() string {
	return strings.TrimSpace(text.PlainLines(strings.ToValidUTF8(string(t.kept), "")))
}
