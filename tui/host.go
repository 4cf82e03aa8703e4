package tui

import (
	"errors"
	"strings"
	"time"

	"director/fleet"
	"director/internal/api"
)

// host is a daemon, and the last fleet that it sent.
type host struct {
	// Name is empty for this machine.
	Name     string
	Client   *api.Client
	snapshot api.Snapshot
	// loaded means that a snapshot has arrived. It may be out of date.
	loaded bool
	// linkErr is why the daemon cannot be reached, and staleSince when that began.
	linkErr    error
	staleSince time.Time
	// errDismissed hides the warning about linkErr, since another machine may be off for days.
	errDismissed bool
	// lastChange is closed when the latest change to one of its sessions has been answered.
	lastChange chan struct{}
}

func (h *host) isLocal() bool { return h.Name == "" }

// suffix is "@name", or empty for this machine.
func (h *host) suffix() string {
	if h.isLocal() {
		return ""
	}
	return "@" + h.Name
}

func newHost(client *api.Client, name string) *host {
	if name == "" {
		return &host{Client: client}
	}
	return &host{Name: name, Client: client.Merged(name)}
}

func (h *host) update(f api.HostFleet) {
	// A daemon that has just started has no snapshot yet, so keep the old one.
	if f.Snapshot.Missions != nil {
		h.snapshot, h.loaded, h.staleSince = f.Snapshot, true, f.Since
	}
	switch f.State {
	case api.Connected:
		h.linkErr, h.errDismissed = nil, false
	case api.Connecting:
		h.setLinkError(api.ErrDisconnected, f.Since)
	default:
		h.setLinkError(errors.New(f.Error), f.Since)
	}
}

func (h *host) setLinkError(err error, now time.Time) {
	if h.linkErr == nil {
		h.staleSince = now
	}
	h.linkErr = err
}

// linkWarning says what is wrong with the link, or nothing.
func (h *host) linkWarning() string {
	name := h.Name
	if name == "" {
		name = "the daemon"
	}
	switch {
	case h.linkErr == nil:
		return ""
	case errors.Is(h.linkErr, errSuspended):
		return "The daemon is suspended, so what is shown is stale. Sessions go on."
	case errors.Is(h.linkErr, api.ErrDisconnected) && !h.loaded:
		return "Connecting to " + name + "…"
	case errors.Is(h.linkErr, api.ErrDisconnected):
		return "Reconnecting to " + name + "…"
	default:
		return "Cannot reach " + name + ": " + h.linkErr.Error()
	}
}

// sessionEnv is the environment that a session on the host starts from. Ours never leaves this machine:
// it holds secrets, and its paths mean nothing elsewhere.
func (h *host) sessionEnv(env environment) []string {
	if !h.isLocal() {
		return nil
	}
	return env.vars
}

func (h *host) environment(env environment) api.Environment {
	return api.Environment{Env: h.sessionEnv(env)}
}

// displayPath shortens a folder in the person's home, which is known only for this machine.
func (h *host) displayPath(dir string, env environment) string {
	if !h.isLocal() {
		return dir
	}
	return env.abbreviate(dir)
}

// attachArgs is the arguments with which Director shows one of the host's sessions.
func (h *host) attachArgs(id fleet.SessionID) []string {
	return []string{"--host=" + h.Name, "session", "attach", strings.TrimSuffix(string(id), h.suffix())}
}
