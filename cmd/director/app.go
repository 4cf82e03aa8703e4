package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/api/autostart"
	"director/internal/config"
	"director/internal/home"
)

// app is what every command shares.
type app struct {
	ctx  context.Context
	json bool
	// host is the machine whose fleet is meant, or empty for this one.
	host string
	// running is set once cobra has accepted the command line.
	running bool
	client  *api.Client
}

func (a *app) run(do func(args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		a.running = true
		return do(unshielded(args))
	}
}

// caller is the session that this command runs in, or empty for a person.
func caller() fleet.SessionID {
	return fleet.SessionID(cmp.Or(os.Getenv(agent.SessionVariable), os.Getenv("CC_SESSION_ID")))
}

// link prepares the way to this machine's daemon. A mistake in the settings stops a person, who can
// mend it, and not a session, which goes on under the last good ones.
func link() (autostart.Link, error) {
	h, err := home.Find()
	if err != nil {
		return autostart.Link{}, err
	}
	if h.DaemonPID() == 0 {
		err = errors.Join(requireTmux(), h.Make())
	}
	if err == nil && caller() == "" {
		h.UseSSHAgent(os.Getenv("SSH_AUTH_SOCK"))
		_, err = config.Load(h.ConfigFile())
	}
	return autostart.Link{Home: h}, err
}

// connect returns a client for the fleet that the command is about.
func (a *app) connect() (*api.Client, error) {
	client, err := a.connectHere()
	if err != nil || a.host == "" {
		return client, err
	}
	return client.On(a.host), nil
}

func (a *app) connectHere() (*api.Client, error) {
	if a.client == nil && sandboxed() {
		a.client = api.Guest(letterboxLink(os.Getenv(agent.LetterboxVariable)))
	}
	if a.client == nil {
		l, err := link()
		if err != nil {
			return nil, err
		}
		a.client = api.NewClient(l, caller())
	}
	return a.client, nil
}

// ask calls the daemon.
func ask[Request, Answer any](a *app, route api.Route[Request, Answer], request Request) (Answer, error) {
	client, err := a.connect()
	if err != nil {
		var none Answer
		return none, err
	}
	answer, err := route.Call(a.ctx, client, request)
	if err != nil {
		err = a.explainTies(err, tiesOf(request))
	}
	return answer, err
}

// relay calls the daemon and prints its answer, as JSON or in words.
func relay[Request, Answer any](a *app, route api.Route[Request, Answer], request Request, words func(Answer) string) error {
	answer, err := ask(a, route, request)
	if err != nil {
		return err
	}
	if a.json {
		return printJSON(answer)
	}
	return printText(words(answer))
}

// subject splits off the SESSION that comes before a command's last rest arguments. Left out, it is
// the calling session.
func subject(args []string, rest int) (string, []string, error) {
	switch {
	case len(args) > rest:
		return args[0], args[1:], nil
	case caller() == "":
		return "", nil, api.Usage(errors.New("this is not running inside a Director session, so name a session: see `director session list`"))
	default:
		return "self", args, nil
	}
}

// onSession runs a command that takes [SESSION] and nothing else.
func (a *app) onSession(do func(api.SessionRef) error) func(*cobra.Command, []string) error {
	return a.run(func(args []string) error {
		ref, _, err := subject(args, 0)
		if err != nil {
			return err
		}
		return do(api.SessionRef{Session: ref})
	})
}
