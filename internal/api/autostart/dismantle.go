package autostart

import (
	"context"
	"errors"
	"os"
	"syscall"

	"director/internal/agent"
	"director/internal/home"
	"director/internal/system/proc"
	"director/internal/terminals/tmux"
	"director/store"
)

// Dismantle kills every process of a throwaway fleet, in whatever condition it is, and removes its
// sockets. The folder is the caller's to remove.
func Dismantle(ctx context.Context, h home.Home) (err error) {
	// A session may start another daemon until it has been killed itself.
	for again := true; again; again = h.DaemonPID() != 0 || tmux.SharedProcess(h).Alive() {
		if daemon, missing := proc.Find(h.DaemonPID()); missing == nil {
			daemon.Signal(syscall.SIGKILL)
			err = errors.Join(err, daemon.Wait(ctx))
		}
		tree := proc.Tree{Markers: []string{tmux.Marker(h)}}
		if db, f, unreadable := store.Open(h.Database()); unreadable == nil {
			for _, s := range f.Sessions {
				tree.Markers = append(tree.Markers, agent.Marker(s.Process.Launch))
			}
			_ = db.Close()
		}
		if err = errors.Join(err, tree.End(ctx, 0)); err != nil {
			return err
		}
	}
	return os.RemoveAll(h.Run)
}
