package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"director/internal/api"
)

func showCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "show [SESSION]", Short: "Describe a session",
		Example: "  director session show 4",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error { return showSession(a, ref) }),
	}
}

func whoamiCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "whoami [SESSION]", Short: "Describe the session that runs this command",
		Example: "  director session whoami --json",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.run(func(args []string) error { return showSession(a, api.SessionRef{Session: append(args, "self")[0]}) }),
	}
}

func showSession(a *app, ref api.SessionRef) error {
	return relay(a, api.ShowSession, ref, func(s api.Session) string {
		n := a.names()
		process := strconv.Itoa(s.PID)
		if s.ExitCode != nil {
			process += fmt.Sprintf(", exit status %d", *s.ExitCode)
		}
		defaultName := ""
		if s.Gist != "" {
			defaultName = s.Name
		}
		rows := [][]string{
			{"session", fmt.Sprintf("%s, id %s", label(s), s.ID)},
			{"name", defaultName},
			{"role", s.Explanation},
			{"state", stateWords(s) + ", for " + age(s.Since)},
			{"detail", s.Detail},
			{"raised", s.Raised},
			{"attention", fmt.Sprintf("%s. %s", attentionWord(s), s.AttentionReason)},
			{"supervisor", n.session(s.Supervisor)},
			{"parent", n.session(s.Parent)},
			{"mission", n.mission(s.Mission)},
			{"mail", mailWords(s)},
			{"queued", queueWords(s)},
			{"agent", string(s.Agent)},
			{"model", string(s.Model)},
			{"usage", spentWords(s.Usage, 0)},
			{"context", contextWords(s.Usage)},
			{"folder", s.Dir},
			{"branch", branchWords(s)},
			{"base", s.Base},
			{"collides with", n.sessionList(s.CollidesWith)},
			{"pull request", pullWords(s.PullRequest)},
			{"run", seatWords(s)},
			{"process", process},
		}
		return table(slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" }))
	})
}

// count is nothing for none.
func count(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return plural(n, noun)
}

func queueWords(s api.Session) string {
	if s.QueueReason == "" {
		return count(s.Queued, "prompt")
	}
	return count(s.Queued, "prompt") + ", as " + s.QueueReason
}

func mailWords(s api.Session) string {
	if s.WakeLimited {
		return count(s.Unread, "unread item") + ", and it is not woken: it is at its limit (limits.wakes_per_hour)"
	}
	return count(s.Unread, "unread item")
}

func workersCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "workers [SESSION]", Short: "List the sessions that answer directly to one",
		Example: "  director session workers --json",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			supervisor, err := ask(a, api.ShowSession, ref)
			if err != nil {
				return err
			}
			snapshot, err := ask(a, api.Fleet, api.None{})
			if err != nil {
				return err
			}
			n := namesIn(snapshot)
			reports := slices.DeleteFunc(snapshot.Sessions, func(s api.Session) bool { return s.Supervisor != supervisor.ID })
			if len(reports) == 0 {
				return show(a, reports, label(supervisor)+" supervises nobody.")
			}
			return show(a, reports, sessionTable(reports, n))
		}),
	}
}

func guideCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "guide [SESSION]", Short: "Print what an agent is told about Director and its own place",
		Example: "  director session guide 4",
		Args:    takes(0, 1), ValidArgsFunction: a.completing(sessionChoices),
		RunE: a.onSession(func(ref api.SessionRef) error {
			return relay(a, api.ShowGuide, ref, func(g api.Guide) string { return g.Text })
		}),
	}
}
