// Package daemon is the fleet's one writer. It applies a change, commits it and publishes it, and it
// keeps the fleet's record in step with the processes in tmux.
package daemon

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"gopkg.in/natefinch/lumberjack.v2"

	"director/fleet"
	"director/internal/home"
	"director/internal/ledger"
	"director/internal/notify/alerts"
	"director/internal/remote"
	"director/internal/settings"
	"director/internal/system/async"
	"director/internal/system/build"
	"director/internal/system/sock"
	"director/internal/terminals/keeper"
	"director/internal/terminals/pane"
	"director/internal/terminals/tmux"
)

// startPatience is how long the first answers wait for a tmux that is slow to say what it has.
const startPatience = 3 * time.Second

type daemon struct {
	// life ends when the daemon is to stop.
	life context.Context
	stop context.CancelFunc

	home   home.Home
	ledger *ledger.Ledger
	tmux   *tmux.Server
	dock   *pane.Dock
	keeper *keeper.Client

	settings *settings.Settings
	alerts   *alerts.Alerts
	hosts    *remote.Hosts
	folders  folders
	listing  listing
	// reconciled is closed once every terminal that an earlier daemon left has been dealt with.
	reconciled chan struct{}
	// landing is held while a run is landed.
	landing sync.Mutex

	mu       sync.Mutex
	trackers map[fleet.LaunchID]*tracker
}

// Run is the daemon, until the context ends or a client stops it. It calls ready once clients can
// connect. Sessions outlive it.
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
	raiseFileLimit()

	d := &daemon{
		home: h, tmux: tmux.Of(h), keeper: keeper.NewClient(h.Run),
		reconciled: make(chan struct{}), trackers: map[fleet.LaunchID]*tracker{},
	}
	d.life, d.stop = context.WithCancel(ctx)
	defer d.stop()
	if d.ledger, err = ledger.Open(h.Database()); err != nil {
		return err
	}
	writing := async.NewGroup(context.Background())
	writing.Go(d.ledger.Run)
	defer writing.Stop()
	if err := h.Install(); err != nil {
		return fmt.Errorf("cannot copy Director to %s: %w", h.Bin(), err)
	}
	if d.dock, err = pane.Listen(h.Run); err != nil {
		return err
	}
	defer d.dock.Close()
	listener, err := sock.Listen(h.Socket())
	if err != nil {
		return err
	}
	d.settings = settings.Load(h, d.ledger)
	d.alerts = alerts.New(d.ledger, d.settings, d.inFocus)
	d.hosts = remote.New(h, d.alerts.TellPerson)
	_ = d.loadHosts()
	parts := async.NewGroup(d.life)
	defer parts.Stop()
	parts.Go(d.alerts.Run)
	parts.Go(d.hosts.Run)
	slog.Info("started", "build", build.Current().String(), "pid", os.Getpid())
	ready()

	go d.sweepWorktrees(d.ledger.Now())
	go d.keepChanges(d.ledger.Now())
	go d.work()
	select {
	case <-d.reconciled:
	case <-time.After(startPatience):
	}
	d.serve(listener)
	closing, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	d.tmux.Close(closing)
	slog.Info("stopped")
	return nil
}

// work starts all that the daemon does unasked.
func (d *daemon) work() {
	d.reconcile()
	close(d.reconciled)
	go d.replaceKeepers()
	go d.dispatch()
	go d.keepTags()
	go d.keepSizes()
	go d.sweepDesks()
	go d.steward()
}

func startLog(h home.Home) {
	slog.SetDefault(slog.New(slog.NewTextHandler(&lumberjack.Logger{Filename: h.Log(), MaxSize: 1, MaxBackups: 1}, nil)))
	// A crash writes over the one before it, and a mere start does not.
	if crashes, err := os.OpenFile(filepath.Join(h.State, "crash.log"), os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		_ = debug.SetCrashOutput(crashes, debug.CrashOptions{})
		_ = crashes.Close()
	}
}

// raiseFileLimit is for tmux, which needs two descriptors a session. Go raises the limit for itself
// alone, unless it is set like this.
func raiseFileLimit() {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) == nil {
		limit.Cur = min(limit.Cur, 1<<16)
		_ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)
	}
}
