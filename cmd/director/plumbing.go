package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"golang.org/x/sys/unix"

	"director/fleet"
	"director/internal/api/autostart"
	"director/internal/daemon"
	"director/internal/home"
	"director/internal/remote"
	"director/internal/runs/worktree"
	"director/internal/terminals/keeper"
	"director/internal/terminals/pane"
)

// plumbing is the commands that only Director itself runs. They skip cobra, to start sooner.
var plumbing = map[string]func(args []string) error{
	autostart.DaemonCommand: func([]string) error { return runDaemon(releaseStarter) },
	remote.BridgeCommand:    taking(0, runBridge),
	worktree.LandCommand:    taking(0, runLanding),
	"_await":                taking(1, awaitRing),
	"_keep":                 taking(1, runKeeper),
	"_launch":               taking(2, func(args []string) error { return pane.Launch(args[0], fleet.LaunchID(args[1])) }),
	"_tap":                  taking(2, func(args []string) error { return pane.Tap(args[0], fleet.LaunchID(args[1])) }),
}

func taking(count int, run func([]string) error) func([]string) error {
	return func(args []string) error {
		if len(args) != count {
			return errors.New("this command is for Director's own use")
		}
		return run(args)
	}
}

func runDaemon(ready func()) error {
	h, err := home.Find()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stop()
	return daemon.Run(ctx, h, ready)
}

func runKeeper(args []string) error {
	keepHeapSmall()
	return keeper.Run(args[0])
}

func runLanding([]string) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stop()
	return worktree.ServeLanding(ctx, os.Stdin, os.Stdout)
}

func runBridge([]string) error {
	h, err := home.Find()
	if err != nil {
		return err
	}
	return remote.Bridge(h)
}

// keepHeapSmall is for the processes that stay all day, and whose heaps are quick to collect. The
// daemon is not one: each collection there scans the stacks of every session.
func keepHeapSmall() { debug.SetGCPercent(40) }

// releaseStarter closes the standard error that the starting client waits on.
func releaseStarter() { _ = unix.Dup2(int(os.Stdout.Fd()), int(os.Stderr.Fd())) }
