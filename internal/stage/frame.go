package stage

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"director/internal/system/console"
)

// frameOptions make tmux invisible: it draws one rule, and passes every key on.
var frameOptions = [][2]string{
	{"escape-time", "10"},
	{"extended-keys", "on"},
	{"focus-events", "on"},
	{"mouse", "on"},
	{"prefix", "None"},
	{"set-clipboard", "on"},
	{"set-titles", "on"},
	{"set-titles-string", "#{P:#{?pane_at_left,#{pane_title},}}"},
	{"status", "off"},
	{"pane-border-style", "fg=brightblack"},
	{"pane-active-border-style", "fg=brightblack"},
}

// Frame runs the dashboard in a tmux of its own, so that a dashboard outside
// tmux can have a stage. That tmux ends with the dashboard, or when the terminal hangs up.
func Frame(ctx context.Context, launch Launch, socket string, trueColor bool) error {
	defer os.Remove(socket)
	commands := [][]string{{"set-option", "-g", "default-terminal", console.TermInTmux()}}
	for _, option := range frameOptions {
		commands = append(commands, []string{"set-option", "-g", option[0], option[1]})
	}
	commands = append(commands,
		append([]string{"new-session"}, launch.pane(launch.Executable)...),
		[]string{"set-option", "-g", "destroy-unattached", "on"},
	)
	features := "title,clipboard,extkeys,focus"
	if trueColor {
		features += ",RGB"
	}
	err := console.Run(ctx, func() *exec.Cmd {
		_ = os.Remove(socket) // After a suspension, the last frame may still be ending.
		cmd := exec.Command("tmux", append([]string{"-u", "-T", features, "-S", socket, "-f", os.DevNull}, script(commands...)...)...)
		cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "TMUX=") })
		// tmux draws on its standard input. On standard output it would only say "[exited]".
		cmd.Stdin, cmd.Stderr = os.Stdin, os.Stderr
		return cmd
	})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("the tmux around the dashboard failed, and every session goes on: %w", err)
	}
	return nil
}
