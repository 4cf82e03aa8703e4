// Package tui is Director's dashboard: the rail, the cockpit around it, and the fleet map.
//
// It draws snapshots and sends requests. Roles and colours come from the daemon, and are never
// worked out here. Update and View do no I/O.
//
// Each message takes three steps. The model gives it to the part that owns the state (model.go).
// Then every part gets its place on the screen (layout.go). Last, the frame is drawn, which changes
// no state (draw.go). Commands run in the background, and end before Run returns (runner.go).
//
// A new verb is an entry in actions.go and a method of flows. A new way to show the fleet is a
// listView, and a new window on top of it is a ui.Dialog.
package tui

import (
	"context"

	"director/internal/api"
	"director/internal/config"
	"director/internal/home"
	"director/internal/stage"
	"director/internal/system/console"
	_ "director/tui/internal/noquery" // Its init must run before Bubble Tea's.
	"director/tui/internal/tty"
)

// View is what the dashboard opens on.
type View string

// The views.
const (
	// Cockpit is the rail, with the selected session's screen beside it where there is room.
	Cockpit View = "cockpit"
	// Rail is the rail alone, at any width.
	Rail View = "rail"
	// Map is a card for each mission.
	Map View = "map"
)

// Options says what to show, and how.
type Options struct {
	View View
	// Client reaches this machine's daemon, and through it every host.
	Client *api.Client
	// Host, if set, is the only machine whose sessions are shown.
	Host   string
	Home   home.Home
	Config config.Config
	// Launch runs Director in another pane, on the same fleet.
	Launch stage.Launch
	// Captions, if set, are shown above the keys, each until the next.
	Captions <-chan string
}

// Run shows the dashboard on the terminal until the person quits or the context ends.
func Run(ctx context.Context, options Options) (err error) {
	ctx, stop := console.UntilSignal(ctx)
	defer stop()
	env := currentEnvironment()
	env.lastSeen = options.Home.LastSeen()
	if env.handover != nil {
		env.lastSeen = env.handover.DigestSince
		options.Home.Config = env.handover.Settings
		options.Config, err = config.Load(options.Home.ConfigFile())
		if err != nil {
			return err
		}
	}
	m, err := newModel(options, env, newRunner(ctx))
	if err != nil {
		return err
	}
	terminal, err := tty.New(options.Config.Dashboard.Mouse)
	if err != nil {
		return err
	}
	_ = m.typing.store.Sync() // With nothing to write, it cannot fail.
	err = runProgram(m, terminal)
	_ = m.typing.store.Sync() // The person was told when a save first failed.
	if err != nil {
		return err
	}
	m.absence.leave()
	if ctx.Err() != nil || !m.stage.wantsFrame {
		return nil
	}
	return runInFrame(ctx, m.options, m.handover())
}

// Check reports what in the settings would keep the dashboard from opening: a theme or a key.
func Check(h home.Home, settings config.Config) error {
	// This model runs no commands, so it needs no runner.
	_, err := newModel(Options{Home: h, Config: settings}, environment{}, nil)
	return err
}
