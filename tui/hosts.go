package tui

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
)

// The pauses between attempts to reach a daemon.
const (
	firstRetry = 200 * time.Millisecond
	lastRetry  = 10 * time.Second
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

type snapshotMsg struct {
	host     *host
	snapshot api.Snapshot
}

type troubleMsg struct {
	host *host
	err  error
}

// hostsMsg is all the other machines.
type hostsMsg []api.HostFleet

var errRemoved = errors.New("it is no longer a host")

// watch keeps the dashboard told of this machine's fleet.
func (m *model) watch(h *host) tea.Cmd {
	if h.Name != "" {
		return nil
	}
	return follow(m.ctx, func(ctx context.Context, heard func()) {
		err := api.Watch(ctx, h.Client, func(snapshot api.Snapshot) error {
			heard()
			m.send(snapshotMsg{h, snapshot})
			return nil
		})
		m.send(troubleMsg{h, err})
	})
}

// watchHosts keeps the dashboard told of the others. The daemon does the waiting for them.
func (m *model) watchHosts() tea.Cmd {
	return follow(m.ctx, func(ctx context.Context, heard func()) {
		err := api.WatchHosts(ctx, m.options.Client, func(fleets []api.HostFleet) error {
			heard()
			m.send(hostsMsg(fleets))
			return nil
		})
		m.send(then(func() tea.Cmd {
			for _, h := range m.hosts {
				if h.Name != "" {
					h.lose(err, m.around.now())
				}
			}
			return nil
		}))
	})
}

// follow runs a stream again whenever it breaks, until the context ends. It waits longer each
// time that nothing was heard.
func follow(ctx context.Context, stream func(ctx context.Context, heard func())) tea.Cmd {
	return func() tea.Msg {
		for pause := firstRetry; ; pause = min(2*pause, lastRetry) {
			stream(ctx, func() { pause = firstRetry })
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(pause):
			}
		}
	}
}

func (m *model) receive(msg snapshotMsg) tea.Cmd {
	h, first := msg.host, !msg.host.heard
	h.snapshot, h.heard, h.trouble = msg.snapshot, true, nil
	m.board = newBoard(m.hosts)
	m.outline.arrange(m.board)
	// Once the person types, a dialog would take keys that were meant for the rail.
	if first && h == m.hosts[0] && len(m.board.lost) > 0 && !m.outline.touched && !m.stage.framed {
		return m.offerRestore()
	}
	return nil
}

func (m *model) receiveHosts(fleets hostsMsg) {
	// The first stays, as new sessions start there. Alone, it is the one that --host names.
	hosts := []*host{m.hosts[0]}
	if m.options.Host != "" && !slices.ContainsFunc(fleets, func(f api.HostFleet) bool { return f.Name == m.options.Host }) {
		hosts[0].lose(errRemoved, m.around.now())
	}
	for _, f := range fleets {
		h := m.newHost(f.Name)
		if i := slices.IndexFunc(m.hosts, func(known *host) bool { return known.Name == f.Name }); i >= 0 {
			h = m.hosts[i]
		}
		if h.hear(f); m.options.Host == "" {
			hosts = append(hosts, h)
		}
	}
	m.hosts, m.board = hosts, newBoard(hosts)
	m.outline.arrange(m.board)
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
