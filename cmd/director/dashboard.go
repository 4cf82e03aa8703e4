package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"director/internal/agent"
	"director/internal/api"
	"director/internal/api/autostart"
	"director/internal/config"
	"director/internal/home"
	"director/internal/remote"
	"director/internal/stage"
	"director/tui"
)

func openDashboard(a *app) error { return openView(a, tui.Cockpit) }

func openView(a *app, view tui.View) error {
	l, err := link()
	if err != nil {
		return err
	}
	options, err := dashboardOptions(l, l.Home)
	if err != nil {
		return err
	}
	options.View = view
	if options.Host, err = remote.Name(l.Home, a.host); err != nil {
		return err
	}
	keepHeapSmall()
	return tui.Run(a.ctx, options)
}

// dashboardOptions shows one fleet, under the settings of another or the same.
func dashboardOptions(l autostart.Link, settings home.Home) (tui.Options, error) {
	loaded, err := config.Load(settings.ConfigFile())
	return tui.Options{
		View: tui.Cockpit,
		// Whoever reads a dashboard is a person, even inside a session.
		Client: api.NewClient(l, ""),
		Home:   home.Home{Config: settings.Config, State: l.Home.State, Run: l.Home.Run},
		Config: loaded,
		Launch: paneLaunch(l.Home),
	}, err
}

// paneLaunch runs the fleet's own copy of Director, which outlasts `go run` and a move.
func paneLaunch(h home.Home) stage.Launch {
	launch, env := stage.Launch{Executable: h.Executable()}, agent.Env(os.Environ()).With(h.Variables()...)
	for _, name := range []string{"PATH", "HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", home.Variable} {
		if value := env.Get(name); value != "" {
			launch.Env = append(launch.Env, name+"="+value)
		} else {
			launch.Unset = append(launch.Unset, name)
		}
	}
	return launch
}

func railCommand(a *app) *cobra.Command {
	var toggle bool
	var width uint8
	cmd := &cobra.Command{
		Use: "rail", Short: "Open the rail alone, or toggle it as a tmux side pane",
		Example: `  director rail
  tmux bind-key D run-shell 'director rail --toggle'`,
		Args: takes(0, 0),
	}
	cmd.RunE = a.run(func([]string) error {
		switch {
		case toggle:
			return toggleSidePane(a, int(width))
		case cmd.Flags().Changed("width"):
			return api.Usage(errors.New("--width is the side pane's, so it needs --toggle"))
		default:
			return openView(a, tui.Rail)
		}
	})
	cmd.Flags().BoolVar(&toggle, "toggle", false, "open the rail at the left of this tmux window, or close it")
	cmd.Flags().Uint8Var(&width, "width", 32, "the side pane's width in `columns`")
	return cmd
}

func toggleSidePane(a *app, width int) error {
	// This installs the copy that the pane runs, and shows an error where it can still be read.
	l, err := link()
	if err != nil {
		return err
	}
	if _, err := api.Status.Call(a.ctx, api.NewClient(l, ""), api.None{}); err != nil {
		return err
	}
	host, err := remote.Name(l.Home, a.host)
	if err != nil {
		return err
	}
	return stage.ToggleSide(paneLaunch(l.Home), width, "rail", "--host="+host)
}

func mapCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "map", Short: "Open the fleet map: a card for each mission", Example: "  director map",
		Args: takes(0, 0),
		RunE: a.run(func([]string) error { return openView(a, tui.Map) }),
	}
}
