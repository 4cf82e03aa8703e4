package tui

import (
	"errors"
	"strings"
	"time"

	"director/fleet"
	"director/internal/api"
)

// host is a daemon, and the last that was heard from it.
type host struct {
	// Name is empty for this machine.
	Name     string
	Client   *api.Client
	snapshot api.Snapshot
	// heard means that snapshot is the daemon's, if perhaps an old one.
	heard bool
	// trouble is why the daemon is out of reach, as it has been since lost.
	trouble error
	lost    time.Time
	// hushed means that the person has put the trouble away, as another machine may be off for days.
	hushed bool
	// lastChange is closed when the latest change to one of its sessions has been answered.
	lastChange chan struct{}
}

func (m *model) newHost(name string) *host {
	if name == "" {
		return &host{Client: m.options.Client}
	}
	return &host{Name: name, Client: m.options.Client.Merged(name)}
}

func (h *host) hear(f api.HostFleet) {
	// A daemon that has just started has heard less than the dashboard has.
	if f.Snapshot.Missions != nil {
		h.snapshot, h.heard, h.lost = f.Snapshot, true, f.Since
	}
	switch f.State {
	case api.Connected:
		h.trouble, h.hushed = nil, false
	case api.Connecting:
		h.lose(api.ErrDisconnected, f.Since)
	default:
		h.lose(errors.New(f.Error), f.Since)
	}
}

func (h *host) lose(err error, now time.Time) {
	if h.trouble == nil {
		h.lost = now
	}
	h.trouble = err
}

// complaint says what is wrong with the link, or nothing.
func (h *host) complaint() string {
	name := h.Name
	if name == "" {
		name = "the daemon"
	}
	switch {
	case h.trouble == nil:
		return ""
	case errors.Is(h.trouble, api.ErrDisconnected) && !h.heard:
		return "Connecting to " + name + "…"
	case errors.Is(h.trouble, api.ErrDisconnected):
		return "Reconnecting to " + name + "…"
	default:
		return "Cannot reach " + name + ": " + h.trouble.Error()
	}
}

// env is the environment that a session on the host starts from. Ours never leaves this machine:
// it holds secrets, and its paths mean nothing elsewhere.
func (h *host) env(around surroundings) []string {
	if h.Name != "" {
		return nil
	}
	return around.env
}

// shown shortens a folder in the person's home, which is known only for this machine.
func (h *host) shown(dir string, around surroundings) string {
	if h.Name != "" {
		return dir
	}
	return around.abbreviate(dir)
}

// attach is the arguments with which Director shows one of the host's sessions.
func (h *host) attach(id fleet.SessionID) []string {
	return []string{"--host=" + h.Name, "session", "attach", strings.TrimSuffix(string(id), at(h))}
}
