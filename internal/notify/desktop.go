package notify

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"director/internal/api"
	"director/internal/config"
)

const commandTimeout = 30 * time.Second

// Send tells a person who has no dashboard open, through their command or else their desktop.
// What sessions say reaches the program as data, and never as part of a script.
func Send(ctx context.Context, settings config.Notify, env []string, alert api.Alert) error {
	message, argv := About(alert), settings.Command
	if len(argv) == 0 && settings.Desktop {
		argv = desktopCommand(runtime.GOOS, message)
		if _, err := exec.LookPath(argv[0]); err != nil {
			argv = nil // A server has no desktop.
		}
	}
	if len(argv) == 0 {
		return nil
	}
	input, err := json.Marshal(alert.Sessions)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = slices.Concat(env, []string{"DIRECTOR_TITLE=" + message.Title, "DIRECTOR_BODY=" + message.Body})
	cmd.Stdin, cmd.WaitDelay = bytes.NewReader(append(input, '\n')), time.Second
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", argv[0], err)
	}
	return nil
}

func desktopCommand(system string, m Message) []string {
	if system == "darwin" {
		return []string{"osascript",
			"-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run",
			"--", m.Title, m.Body}
	}
	// The body is markup.
	return []string{"notify-send", "--app-name=Director", "--", m.Title, html.EscapeString(m.Body)}
}
