package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"director/internal/api"
	"director/internal/config"
	"director/internal/home"
	"director/internal/system/console"
	"director/internal/terminals/tmux"
	"director/internal/text"
)

func attachCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "attach [SESSION]", Short: "Open a session, and work in it until ctrl+] or F12 (keys.come_back)",
		Example: "  director session attach 4",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			terminal, err := ask(a, api.FindTerminal, ref)
			if err != nil {
				return err
			}
			if !onTerminal() {
				return errors.New("attaching needs a terminal: to read the screen, use `director session buffer`")
			}
			if a.host != "" {
				return a.attachOnHost(ref)
			}
			go tmux.ReapOnExit(a.ctx, int(terminal.TmuxPID), int(terminal.PID))
			if err := a.view(tmux.Viewer(terminal.Socket, terminal.Target, showsTrueColor())); err != nil {
				return fmt.Errorf("tmux could not show the session: %w", err)
			}
			return nil
		}),
	}
}

// view runs a program that shows a session. After a signal it gives the terminal back, and exits as
// a shell would say that the signal had made it.
func (a *app) view(viewer *exec.Cmd) error {
	ctx, stop := console.UntilSignal(a.ctx)
	defer stop()
	err := console.Run(ctx, func() *exec.Cmd {
		return &exec.Cmd{Path: viewer.Path, Args: viewer.Args, Env: viewer.Env, Err: viewer.Err, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	})
	if ended := (console.Ended{}); errors.As(context.Cause(ctx), &ended) {
		os.Exit(exitSignalled + int(ended.Signal)) //nolint:gocritic // Nothing is left to stop.
	}
	return err
}

func showsTrueColor() bool {
	if h, err := home.Find(); err == nil {
		if settings, _ := config.Load(h.ConfigFile()); settings.Dashboard.Colors.Word != config.Auto {
			return settings.Dashboard.Colors.Word == "truecolor"
		}
	}
	return !console.LacksTrueColor(os.Getenv)
}

func bufferCommand(a *app) *cobra.Command {
	var history uint16
	cmd := &cobra.Command{
		Use: "buffer [SESSION]", Short: "Print a session's screen and recent scrollback, or its last screen",
		Example: `  director session buffer 4
  director session buffer 4 --history 0`,
		Args: takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			screen, err := ask(a, api.Buffer, api.BufferRequest{Session: ref.Session, History: int(history)})
			if err != nil {
				return err
			}
			for i, line := range screen.Lines {
				screen.Lines[i] = strings.TrimRight(text.Plain(line), " ")
			}
			return show(a, screen, strings.Join(screen.Lines, "\n"))
		}),
	}
	cmd.Flags().Uint16Var(&history, "history", 200, "how many `lines` of scrollback to print above the screen")
	return cmd
}
