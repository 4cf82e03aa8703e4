package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"director/internal/api"
	"director/internal/terminals/tmux"
	"director/internal/text"
)

func attachCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "attach [SESSION]", Short: "Work in a session, until ctrl+] or F12 (keys.come_back)",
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
			if err := inForeground(tmux.Viewer(terminal.Socket, terminal.Target)); err != nil {
				return fmt.Errorf("tmux could not show the session: %w", err)
			}
			return nil
		}),
	}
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
