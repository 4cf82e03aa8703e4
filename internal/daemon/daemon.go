// Package daemon wires the daemon's parts together, and serves the API. Each part owns its own
// state, and the handlers here only find what a request names and call one of them.
package daemon

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"gopkg.in/natefinch/lumberjack.v2"

	"director/internal/api"
	"director/internal/forge"
	"director/internal/home"
	"director/internal/ledger"
	"director/internal/library"
	"director/internal/notify/alerts"
	"director/internal/notify/push"
	"director/internal/remote"
	"director/internal/runs"
	"director/internal/settings"
	"director/internal/succession"
	"director/internal/system/async"
	"director/internal/system/build"
	"director/internal/system/sock"
	"director/internal/terminals"
	"director/internal/terminals/tmux"
	"director/internal/usage"
)

// catchUpTimeout is how long the first answers wait to learn what happened while no daemon ran.
const catchUpTimeout = 3 * time.Second

type daemon struct {
	home        home.Home
	installer   *home.Installer
	ledger      *ledger.Ledger
	settings    *settings.Settings
	meters      *usage.Meters
	terminals   *terminals.Manager
	runs        *runs.Runs
	forge       *forge.Forge
	library     *library.Library
	successions *succession.Successions
	alerts      *alerts.Alerts
	pushes      *push.Queue
	hosts       *remote.Hosts
	router      *router
}

// Run is the daemon, until the context ends. It calls ready once clients can connect. Sessions outlive it.
//
// The parts stop in the reverse of the order in which they start, so each can use the earlier ones to the end.
func Run(ctx context.Context, h home.Home, ready func()) error {
	if _, err := tmux.Version(); err != nil {
		return err
	}
	if err := h.Make(); err != nil {
		return err
	}
	claim, err := h.Claim()
	if err != nil {
		return err
	}
	defer claim.Close()
	startLog(h)

	d := &daemon{home: h}
	if d.ledger, err = ledger.Open(h.Database()); err != nil {
		return err
	}
	defer start(d.ledger.Run).Stop()
	if err := d.wire(ctx); err != nil {
		return err
	}
	defer d.library.Close()
	dropShellSettings(d.settings.Agents())
	listener, err := sock.Listen(h.Socket())
	if err != nil {
		return err
	}
	slog.Info("started", "build", build.Current().String(), "pid", os.Getpid())
	defer slog.Info("stopped")
	ready()

	defer start(d.meters.Run).Stop()
	defer start(d.terminals.Run).Stop()
	defer start(d.runs.Run, d.forge.Run, d.successions.Run, d.alerts.Run, d.hosts.Run).Stop()
	select {
	case <-d.terminals.CaughtUp():
	case <-time.After(catchUpTimeout):
	}
	defer start(d.pushes.Run).Stop()
	serve(ctx, listener, d.router)
	return nil
}

func start(parts ...func(context.Context)) *async.Group {
	group := async.NewGroup(context.Background())
	for _, run := range parts {
		group.Go(run)
	}
	return group
}

// wire makes the parts that need a running ledger. The context ends when the daemon is told to stop.
func (d *daemon) wire(stopping context.Context) (err error) {
	if d.installer, err = d.home.NewInstaller(); err != nil {
		return err
	}
	if err := d.installer.Install(); err != nil {
		return err
	}
	d.settings = settings.Load(d.home, d.ledger)
	d.meters = usage.New(d.home, d.ledger, d.settings)
	d.terminals, err = terminals.New(terminals.Options{
		Home: d.home, Installer: d.installer, Ledger: d.ledger, Settings: d.settings, Meters: d.meters, SandboxHandler: d.sandboxHandler, Stopping: stopping,
	})
	if err != nil {
		return err
	}
	d.runs = runs.New(d.home, d.ledger, d.settings, d.terminals)
	d.forge = forge.New(d.ledger)
	d.library = library.New(d.ledger, d.settings)
	d.successions = succession.New(stopping, d.ledger, d.settings, d.terminals, d.library)
	d.hosts = remote.New(d.home, func(alert api.Alert) { d.alerts.TellPerson(alert) })
	d.pushes = push.New(d.home, d.ledger, d.settings, d.hosts)
	d.alerts = alerts.New(d.ledger, d.settings, d.terminals.InFocus, d.pushes.Add)
	d.router = d.routes(stopping)
	_ = d.loadHosts()
	return nil
}

// refresh comes before each request. It takes in the user's edits, and puts the fleet's copy of
// Director back if that has been deleted, since agents' hooks run it.
func (d *daemon) refresh() {
	d.settings.Refresh()
	_ = d.installer.Install() // The next launch says what is wrong.
}

func startLog(h home.Home) {
	slog.SetDefault(slog.New(slog.NewTextHandler(&lumberjack.Logger{Filename: h.Log(), MaxSize: 1, MaxBackups: 1}, nil)))
	// A crash writes over the one before it, and a mere start does not.
	if crashes, err := os.OpenFile(filepath.Join(h.State, "crash.log"), os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		_ = debug.SetCrashOutput(crashes, debug.CrashOptions{})
		_ = crashes.Close()
	}
}
