package tmux

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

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
func (s *Servers) Shared() proc.Process { return s.shared.process() }

// StartKeeper starts a keeper in place of any that runs, and the shared server if it must.
func (s *Servers) StartKeeper(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	conf, err := s.prepare()
	if err != nil {
		return err
	}
	unlock, err := s.shared.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.shared.makeReachable(ctx); err != nil && !errors.Is(err, ErrGone) {
		return err
	}
	target := target(keeperSession)
	printed, err := s.shared.runOnce(ctx, "", "-f", conf, "new-session", "-d", "-P", "-F", "#{pid}", "-s", keeperSession, helper("keep"),
		";", "set-option", "-w", "-t", target, "remain-on-exit", "off")
	if err != nil && strings.Contains(err.Error(), "duplicate session") {
		printed, err = s.shared.runOnce(ctx, "", "respawn-pane", "-k", "-t", target, ";", "display-message", "-p", "#{pid}")
	}
	if err != nil {
		return err
	}
	return s.recordShared(strings.TrimSpace(printed))
}

func (s *Servers) recordShared(pid string) error {
	number, _ := strconv.Atoi(pid)
	process, err := proc.Find(number)
	if err != nil || process == s.Shared() {
		return err
	}
	s.shared.current.Store(&process)
	record, _ := json.Marshal(process)
	return os.WriteFile(sharedRecord(s.home), record, 0o600)
}

// OnShared lists the terminals that are on the shared server.
func (s *Servers) OnShared(ctx context.Context) (found []*Terminal, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var names string
	if err = s.shared.makeReachable(ctx); err == nil {
		names, err = s.shared.runOnce(ctx, "", "list-sessions", "-F", "#{session_name}")
	}
	if !s.Shared().Alive() {
		return nil, nil
	}
	for name := range strings.FieldsSeq(names) {
		if name != keeperSession {
			found = append(found, &Terminal{fleet.LaunchID(name), s.shared})
		}
	}
	return found, err
}
