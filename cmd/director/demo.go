package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"director/cmd/director/internal/demo"
	"director/internal/home"
	"director/internal/system/console"
	"director/tui"
)

func demoCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "demo", Short: "Open the dashboard on a throwaway fleet that plays out every rule",
		Long: `Open the dashboard on a throwaway fleet of scripted sessions, which need no agent or key.
They are real processes in real repositories, so every key works. Quitting removes them all.`,
		Example: "  director demo",
		Args:    takes(0, 0),
		RunE:    a.runHere(func([]string) error { return runDemo(a.ctx) }),
	}
}

func runDemo(ctx context.Context) (err error) {
	if err := requireTmux(); err != nil {
		return err
	}
	if !onTerminal() {
		return errors.New("the demo needs a terminal: over SSH use `ssh -t`")
	}
	own, err := home.Find()
	if err != nil {
		return err
	}
	ctx, stop := console.UntilSignal(ctx)
	defer stop()
	play, err := demo.Begin(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, play.End()) }()
	options, err := dashboardOptions(play.Link, own)
	if err != nil {
		return err
	}
	options.Captions = play.Captions
	return tui.Run(ctx, options)
}
