package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"director/internal/api"
	"director/internal/api/autostart"
	"director/internal/home"
	"director/internal/terminals/tmux"
)

func daemonCommand(a *app) *cobra.Command {
	return group("daemon", "See, stop or run the process that keeps the fleet's state",
		&cobra.Command{
			Use: "status", Short: "Say whether the daemon runs, without starting it",
			Example: "  director daemon status --json",
			Args:    takes(0, 0),
			RunE:    a.run(func([]string) error { return showDaemon(a) }),
		},
		&cobra.Command{
			Use: "stop", Short: "Stop the daemon, and leave every session running",
			Long:    "Stop the daemon, and leave every session running. The next command that needs it starts it again.",
			Example: "  director daemon stop",
			Args:    takes(0, 0),
			RunE:    a.run(func([]string) error { return stopDaemon(a) }),
		},
		&cobra.Command{
			Use: "run", Short: "Run the daemon in the foreground, as a service manager wants it",
			Long: `Run the daemon in the foreground, as a service manager wants it.
Under systemd the unit needs KillMode=process, or stopping it ends every session.`,
			Example: "  director daemon run",
			Args:    takes(0, 0),
			RunE: a.runHere(func([]string) error {
				return runDaemon(func() { fmt.Fprintf(os.Stderr, "The daemon is running as process %d.\n", os.Getpid()) })
			}),
		},
	)
}

// daemonStatus describes the daemon that there is, and starts or replaces none.
func daemonStatus(a *app, h home.Home) (api.DaemonStatus, error) {
	status, err := api.Status.Call(a.ctx, api.Guest(autostart.Link{Home: h, Passive: true}), api.None{})
	if errors.Is(err, autostart.ErrNotRunning) {
		status, err = api.DaemonStatus{Socket: h.Socket(), Log: h.Log()}, nil
		if server := tmux.SharedProcess(h); server.Alive() {
			status.TmuxPID = api.PID(server.PID)
		}
	}
	return status, err
}

func showDaemon(a *app) error {
	if a.host != "" {
		return a.runOnHost("", "daemon", "status")
	}
	h, err := home.Find()
	if err != nil {
		return err
	}
	status, err := daemonStatus(a, h)
	if err != nil {
		return err
	}
	if !status.Running {
		return show(a, status, "The daemon is not running. Any command that needs it starts it.")
	}
	return show(a, status, table([][]string{
		{"daemon", fmt.Sprintf("process %d, version %s", status.PID, status.Version)},
		{"tmux", "process " + strconv.Itoa(int(status.TmuxPID))},
		{"sessions", strconv.Itoa(status.Sessions) + " live"},
		{"socket", status.Socket},
		{"log", status.Log},
	}))
}

func stopDaemon(a *app) error {
	if a.host != "" {
		return a.runOnHost("", "daemon", "stop")
	}
	h, err := home.Find()
	if err != nil {
		return err
	}
	running := h.DaemonPID() != 0
	if err := (autostart.Link{Home: h}).Stop(a.ctx); err != nil {
		return err
	}
	words := "The daemon was not running."
	if running {
		words = "The daemon has stopped. Every session goes on."
	}
	return show(a, map[string]bool{"stopped": running}, words)
}
