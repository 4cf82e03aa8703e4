package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"director/internal/api"
)

// severalHelp ends the help of a command that takes several sessions.
const severalHelp = `
With several sessions, a wrong name stops all before anything is done, and --json prints a list.
One that fails holds up no other, and makes the exit status 1.`

// onSessions runs a command that takes [SESSION...].
func (a *app) onSessions(do func(refs []string) error) func(*cobra.Command, []string) error {
	return a.run(func(args []string) error {
		if len(args) > 0 {
			return do(args)
		}
		self, _, err := subject(args, 0)
		if err != nil {
			return err
		}
		return do([]string{self})
	})
}

// completingSessions offers the sessions that have not been given yet.
func (a *app) completingSessions(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	all, directive := a.offer(sessionChoices)
	return slices.DeleteFunc(all, func(c cobra.Completion) bool {
		number, name, _ := strings.Cut(c, "\t")
		return slices.Contains(args, number) || slices.Contains(args, name)
	}), directive
}

// findSessions resolves every reference. Supervisors come before their teams, so that no Worker is
// back without one, and the caller comes last, as what is done to it may end this command.
func (a *app) findSessions(refs []string) (found []api.Session, err error) {
	for _, ref := range refs {
		s, err := ask(a, api.ShowSession, api.SessionRef{Session: ref})
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(found, func(other api.Session) bool { return other.ID == s.ID }) {
			found = append(found, s)
		}
	}
	if len(found) == 1 {
		return found, nil
	}
	known := a.names().sessions
	place := func(s api.Session) (level int) {
		if s.ID == caller() {
			return len(known)
		}
		for ; s.Supervisor != "" && level < len(known); s = known[s.Supervisor] {
			level++
		}
		return level
	}
	slices.SortStableFunc(found, func(a, b api.Session) int { return place(a) - place(b) })
	return found, nil
}

// relayEach is relay for each of the sessions.
func relayEach[Request any](a *app, route api.Route[Request, api.Session], refs []string, request func(ref string) Request, words func(api.Session) string) error {
	if len(refs) == 1 {
		return relay(a, route, request(refs[0]), words)
	}
	sessions, err := a.findSessions(refs)
	if err != nil {
		return err
	}
	done := []api.Session{}
	var failures []string
	for _, s := range sessions {
		answer, err := ask(a, route, request(string(s.ID)))
		if err != nil {
			failures = append(failures, failureWords(s, err.Error()))
			continue
		}
		done = append(done, answer)
		if !a.json {
			_ = printText(words(answer))
		}
	}
	return cmp.Or(show(a, done, ""), joinFailures(failures))
}

// failureWords makes sure that a refusal names its session.
func failureWords(s api.Session, refusal string) string {
	if strings.Contains(refusal, fmt.Sprintf("%q (%d)", s.Title(), s.Number)) {
		return refusal
	}
	return label(s) + ": " + refusal
}

func joinFailures(failures []string) error {
	if len(failures) == 0 {
		return nil
	}
	return errors.New(strings.Join(failures, "; "))
}
