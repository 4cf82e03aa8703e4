package main

import (
	"errors"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
)

func raiseCommand(a *app) *cobra.Command {
	var cancel bool
	cmd := &cobra.Command{
		Use: "raise TEXT|-", Short: "Say that this session needs the person",
		Long: `Say that this session needs the person. Its row is red, through any later turns, until they reply.
From a Worker it goes to the Supervisor, who replies or raises it in turn.
With --cancel [SESSION], a raise ends with no reply.`,
		Example: `  director session raise "May the old invoices be dropped?"
  director session raise --cancel design`,
		Args: takes(0, 1),
		RunE: a.run(func(args []string) error {
			if cancel {
				ref, _, err := subject(args, 0)
				if err != nil {
					return err
				}
				return relay(a, api.Lower, api.SessionRef{Session: ref}, func(s api.Session) string { return label(s) + " has no raise." })
			} else if len(args) == 0 {
				return api.Usage(errors.New("raise takes TEXT, which says what is needed"))
			}
			text, err := textArgument(args[0])
			if err != nil {
				return err
			}
			return relay(a, api.Raise, api.RaiseRequest{Text: text}, func(s api.Session) string {
				if s.Role == fleet.Worker && !s.Unattended {
					return "Raised with " + a.names().session(s.Supervisor) + ". Its reply comes as a prompt or as mail."
				}
				return "Raised with the person. Their reply comes as a prompt."
			})
		}),
	}
	cmd.Flags().BoolVar(&cancel, "cancel", false, "end the raise of this session, or of the one that is named")
	return cmd
}
