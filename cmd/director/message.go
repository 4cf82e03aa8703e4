package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/api"
)

func messageCommand(a *app) *cobra.Command {
	return group("message", "Send and read the mail between sessions", sendCommand(a), inboxCommand(a))
}

func sendCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "send SESSION|all TEXT|-", Short: "Put a message in a session's inbox",
		Long: `Put a message in a session's inbox. An agent is woken for it once it is at its prompt.
"all" is every live session that answers directly to the one that runs the command.`,
		Example: `  director message send all "The schema has changed: pull first"`,
		Args:    takes(2, 2), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.run(func(args []string) error {
			text, err := textArgument(args[1])
			if err != nil {
				return err
			}
			return relay(a, api.Send, api.MailRequest{To: args[0], Text: text}, func(sent []api.Mail) string { return sentWords(a, sent...) })
		}),
	}
}

func reportCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "report TEXT|-", Short: "Tell this session's Supervisor the result",
		Long:    "Tell this session's Supervisor the result, in place of the notice that the end of this turn would send.",
		Example: `  director session report "Totals are stored in minor units. All tests pass."`,
		Args:    takes(1, 1),
		RunE: a.run(func(args []string) error {
			text, err := textArgument(args[0])
			if err != nil {
				return err
			}
			return relay(a, api.Report, api.MailRequest{Text: text}, func(sent api.Mail) string { return sentWords(a, sent) })
		}),
	}
}

func sentWords(a *app, sent ...api.Mail) string {
	n := a.names()
	var recipients []string
	for _, m := range sent {
		recipients = append(recipients, n.session(m.To))
		if n.sessions[m.To].State.Ended() {
			return "Kept for " + n.session(m.To) + ", which has ended. It goes to whoever takes over."
		}
	}
	return "Sent to " + strings.Join(recipients, ", ") + "."
}

func inboxCommand(a *app) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "inbox [SESSION]", Short: "Read this session's mail, or look at another's",
		Long: "Print a session's unread mail. It is marked read only when the session itself reads it.",
		Example: `  director message inbox
  director message inbox design --all`,
		Args: takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.run(func(args []string) error {
			if len(args) == 0 && caller() == "" {
				return errors.New("this is not running inside a Director session, so it has no inbox: name a session to look at its mail")
			}
			return relay(a, api.ReadInbox, api.InboxRequest{Session: append(args, "self")[0], All: all}, func(mail []api.Mail) string {
				if len(mail) == 0 {
					return "There is no unread mail."
				}
				return inboxWords(mail, a.names())
			})
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "print the mail that has been read too")
	return cmd
}

func inboxWords(mail []api.Mail, n names) string {
	events := map[fleet.MailKind]string{
		fleet.Message: "wrote", fleet.Report: "reported", fleet.NoticeWaiting: "finished its turn",
		fleet.NoticeBlocked: "opened a dialog", fleet.NoticeExited: "exited", fleet.NoticeCrashed: "crashed",
		fleet.NoticeUndelivered: "has not taken your prompt", fleet.Raised: "needs you", fleet.NoticeTask: "changed a task", fleet.NoticeBudget: "wrote of the budget",
		fleet.MailKind(fleet.TroubleAPIError): "was stopped by an API error, and has not finished", fleet.MailKind(fleet.TroubleUsageLimit): "hit a usage limit",
		fleet.MailKind(fleet.TroubleStalled): "has stalled", fleet.NoticeSuccession: "called your succession off",
		fleet.NoticeLanding: "wrote of a landing", fleet.NoticeUpdate: "wrote of your branch", fleet.NoticeCollision: "is in a collision",
	}
	var items []string
	for _, m := range mail {
		sender, there := n.sessions[m.From]
		who := cmp.Or(m.FromName, "The person")
		switch {
		case there:
			who = label(sender)
		case m.From == api.Stranger:
			who = "A session from outside this fleet"
		case m.FromDirector():
			who = "Director"
		}
		item := fmt.Sprintf("%s %s, %s ago", who, cmp.Or(events[m.Kind], string(m.Kind)), age(m.At))
		if m.Text != "" {
			// Indented, so that no text can pass for the head of another item.
			item += ":\n  " + strings.ReplaceAll(m.Text, "\n", "\n  ")
		}
		items = append(items, strings.TrimSpace(item+"\n"+advice(m, sender)))
	}
	return strings.Join(items, "\n\n")
}

// advice says what can be done about mail whose sender still waits.
func advice(m api.Mail, sender api.Session) string {
	switch {
	case m.Kind == fleet.NoticeBlocked && sender.State == fleet.Blocked:
		return fmt.Sprintf("It is blocked on a %s: see `director session dialog %d`.", sender.BlockedOn, sender.Number)
	case m.Kind == fleet.Raised && sender.Raised != "":
		return fmt.Sprintf("Reply with `director team prompt %d TEXT`. If only the person can say, run `director session raise TEXT`.", sender.Number)
	case m.Kind != fleet.MailKind(sender.Trouble) || !sender.ResumesAt.IsZero():
		return ""
	case sender.Trouble == fleet.TroubleStalled:
		return fmt.Sprintf("`director session buffer %d` shows its screen, and `director team stop %[1]d` ends it.", sender.Number)
	}
	return fmt.Sprintf("`director team prompt %d TEXT` has it try again.", sender.Number)
}
