package tmux

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"

	"director/fleet"
	"director/internal/home"
	"director/internal/system/proc"
)

// keeperSession ends with the keeper that it runs.
const keeperSession = "keeper"

// sharedRecord names the shared server's process. It is not beside the socket, as it must outlast that.
func sharedRecord(h home.Home) string { return filepath.Join(h.State, "tmux.json") }

// SharedProcess is the shared server as it was last recorded. It may have ended.
func SharedProcess(h home.Home) (process proc.Process) {
	if record, err := os.ReadFile(sharedRecord(h)); err == nil {
		_ = json.Unmarshal(record, &process)
	}
	return process
}

// Shared is the shared server as last seen. It may have ended.
func (s *Servers) Shared() proc.Process { return *s.shared.Load() }

func (s *Servers) sharedServer() server { return server{s.home, s.home.TmuxSocket(), s.Shared()} }

// StartKeeper starts a keeper in place of any that runs, and the shared server if it must.
func (s *Servers) StartKeeper(ctx context.Context) error {
	target := target(keeperSession)
	if _, err := s.sharedServer().run(ctx, command{"respawn-pane", "-k", "-t", target}); !errors.Is(err, ErrGone) {
		return err
	}
	pid, err := s.start(ctx, s.home.TmuxSocket(),
		command{"new-session", "-d", "-P", "-F", "#{pid}", "-s", keeperSession, helper("keep")},
		command{"set-option", "-w", "-t", target, "remain-on-exit", "off"})
	if err != nil {
		return err
	}
	number, _ := strconv.Atoi(pid)
	process, err := proc.Find(number)
	if err != nil {
		return err
	}
	s.shared.Store(&process)
	record, _ := json.Marshal(process)
	return os.WriteFile(sharedRecord(s.home), record, 0o600)
}

// OnShared lists the terminals that are on the shared server.
func (s *Servers) OnShared(ctx context.Context) (found []*Terminal, err error) {
	shared := s.sharedServer()
	names, err := shared.run(ctx, command{"list-sessions", "-F", "#{session_name}"})
	if errors.Is(err, ErrGone) {
		return nil, nil
	}
	for _, name := range names {
		if name != keeperSession && name != "" {
			found = append(found, &Terminal{fleet.LaunchID(name), shared})
		}
	}
	return found, err
}
