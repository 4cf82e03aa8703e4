package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"director/internal/api"
	"director/internal/home"
	"director/internal/remote"
)

// folder makes a path absolute. A host does that itself, from its own home.
func (a *app) folder(path string) (string, error) {
	if a.host != "" {
		return path, nil
	}
	return filepath.Abs(path)
}

// runHere is run for a command that can only be about this machine.
func (a *app) runHere(do func(args []string) error) func(*cobra.Command, []string) error {
	return a.run(func(args []string) error {
		if a.host != "" {
			return api.Usage(fmt.Errorf("this command runs only where it is typed: leave out --host, or log in to %s", a.host))
		}
		return do(args)
	})
}

// runOnHost has the host's own Director run a command, and ends as that does.
func (a *app) runOnHost(input string, args ...string) error {
	if a.json {
		args = slices.Insert(args, 0, "--json")
	}
	outcome, err := ask(a, api.RunCommand, api.Command{Args: args, Input: input, Term: os.Getenv("TERM")})
	if err != nil {
		return err
	}
	fmt.Fprint(os.Stderr, outcome.Stderr)
	if err := printText(outcome.Stdout); err != nil {
		return err
	}
	if outcome.Status != 0 {
		os.Exit(min(max(outcome.Status, exitFailed), exitUsage))
	}
	return nil
}

func (a *app) attachOnHost(ref api.SessionRef) error {
	s, err := ask(a, api.ShowSession, ref)
	if err != nil {
		return err
	}
	h, err := home.Find()
	if err != nil {
		return err
	}
	viewer, err := remote.Viewer(h, a.host, s.ID)
	if err != nil {
		return err
	}
	if err := a.view(viewer); err != nil {
		return fmt.Errorf("ssh could not go on showing the session (%w): see `director host list`", err)
	}
	return nil
}

func unreachable(err error) bool {
	var refusal *api.Error
	return errors.As(err, &refusal) && refusal.Unreachable
}
