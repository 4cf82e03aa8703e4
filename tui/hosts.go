package tui

import (
	"context"
	"errors"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
)

// The pauses between attempts to reach a daemon.
const (
	firstRetry = 200 * time.Millisecond
	lastRetry  = 10 * time.Second
)

// host is a daemon, and the last that was heard from it.
type host struct {
	Host
	snapshot api.Snapshot
	// heard means that snapshot is the daemon's, if perhaps an old one.
	heard bool
	// trouble is why the daemon is out of reach, as it has been since lost.
	trouble error
	lost    time.Time
	// lastChange is closed when the latest change to one of its sessions has been answered.
	lastChange chan struct{}
}

type snapshotMsg struct {
	host     *host
	snapshot api.Snapshot
}

type troubleMsg struct {
	host *host
	err  error
}

// watch keeps the dashboard told of a host's fleet.
func (m *model) watch(h *host) tea.Cmd {
	return follow(m.ctx, func(ctx context.Context, heard func()) {
		err := api.Watch(ctx, h.Client, func(snapshot api.Snapshot) error {
			heard()
			m.send(snapshotMsg{h, snapshot})
			return nil
		})
		m.send(troubleMsg{h, err})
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

// command is the arguments with which Director runs a command on this host.
func (h *host) command(args ...string) []string {
	if h.Name == "" {
		return args
	}
	return append([]string{"--host", h.Name}, args...)
}
