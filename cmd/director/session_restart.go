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
	var fresh bool
	cmd := &cobra.Command{
		Use: "restart [SESSION]", Short: "Launch a session again, and resume its conversation",
		Long: `Launch a session again in your present environment, and resume its conversation.
It keeps its id, edges, declaration, mission, mail and queued prompts. A live one is stopped first.
If the conversation cannot be resumed, nothing happens unless --fresh is given.`,
		Example: "  director session restart 4",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			return relay(a, api.Restart, api.RestartRequest{Session: ref.Session, Fresh: fresh, Env: os.Environ()}, func(s api.Session) string {
				return fmt.Sprintf("Restarted %s. %s.", label(s), s.Explanation)
			})
		}),
	}
	cmd.Flags().BoolVar(&fresh, "fresh", false, "start a new conversation")
	return cmd
}

func restoreCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "restore", Short: "Restart every session that a reboot took",
		Long: `Restart every session that a reboot, or the end of the tmux server, took. Supervisors come first.
To leave one out, stop or remove it before.`,
		Example: "  director restore",
		Args:    takes(0, 0),
		RunE:    a.run(func([]string) error { return restore(a) }),
	}
}

func restore(a *app) error {
	client, err := a.connect()
	if err != nil {
		return err
	}
	restored := []api.Session{}
	var failures []string
	err = api.Restore(a.ctx, client, api.RestoreRequest{Environment: api.Environment{Env: os.Environ()}}, func(step api.Restored) {
		if step.Error != "" {
			failures = append(failures, label(step.Session)+": "+step.Error)
			return
		}
		restored = append(restored, step.Session)
		if !a.json {
			_ = printText(fmt.Sprintf("Restored %s, %d of %d.", label(step.Session), step.Done, step.Total))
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
