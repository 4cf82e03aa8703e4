package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"director/internal/api"
)

func restartCommand(a *app) *cobra.Command {
	var fresh, goOn bool
	cmd := &cobra.Command{
		Use: "restart [SESSION...]", Short: "Start a session again, and resume its conversation",
		Long: `Start a session again in your present environment, and resume its conversation.
It keeps its id, Supervisor, team, role, mission, mail and queued prompts. A live one is stopped first.
If the conversation cannot be resumed, nothing happens unless --fresh is given.` + severalHelp,
		Example: "  director session restart 4",
		Args:    cobra.ArbitraryArgs, ValidArgsFunction: a.completingSessions,
		RunE: a.onSessions(func(refs []string) error {
			request := func(ref string) api.RestartRequest {
				return api.RestartRequest{Session: ref, Fresh: fresh, Continue: goOn, Env: os.Environ()}
			}
			return relayEach(a, api.Restart, refs, request, func(s api.Session) string {
				return fmt.Sprintf("Restarted %s. %s.", label(s), s.Explanation) + cutOffWords(s)
			})
		}),
	}
	cmd.Flags().BoolVar(&fresh, "fresh", false, "start a new conversation")
	cmd.Flags().BoolVar(&goOn, "continue", false, "tell it to go on, if its turn was cut off")
	cmd.MarkFlagsMutuallyExclusive("fresh", "continue")
	return cmd
}

func cutOffWords(s api.Session) string {
	if !s.CutOff {
		return ""
	}
	return "\nIts turn was cut off, and it waits for a prompt."
}

func restoreCommand(a *app) *cobra.Command {
	var req api.RestoreRequest
	cmd := &cobra.Command{
		Use: "restore", Short: "Restart every session that a reboot took",
		Long: `Restart every session that a reboot, or the end of the tmux server, took. Supervisors come first.
To leave one out, stop or remove it before.`,
		Example: "  director restore --continue",
		Args:    takes(0, 0),
		RunE:    a.run(func([]string) error { return restore(a, req) }),
	}
	cmd.Flags().BoolVar(&req.Continue, "continue", false, "tell each agent whose turn was cut off to go on, also one that is back already")
	return cmd
}

func restoredWords(step api.Restored) string {
	words := fmt.Sprintf("Restored %s, %d of %d.", label(step.Session), step.Done, step.Total)
	switch {
	case step.Continued:
		return words + " It is told to go on."
	case step.Session.CutOff:
		return words + " Its turn was cut off: `director restore --continue` tells it to go on."
	}
	return words
}

func restore(a *app, req api.RestoreRequest) error {
	client, err := a.connect()
	if err != nil {
		return err
	}
	restored := []api.Session{}
	var failures []string
	req.Env = os.Environ()
	err = api.Restore(a.ctx, client, req, func(step api.Restored) {
		if step.Error != "" {
			failures = append(failures, label(step.Session)+": "+step.Error)
			return
		}
		restored = append(restored, step.Session)
		if !a.json {
			_ = printText(restoredWords(step))
		}
	})
	var words string
	if err == nil && len(restored)+len(failures) == 0 {
		words = "There is nothing to restore."
	} else if err == nil && len(failures) > 0 {
		err = fmt.Errorf("could not restore %s", strings.Join(failures, "; "))
	}
	return cmp.Or(show(a, restored, words), err)
}
