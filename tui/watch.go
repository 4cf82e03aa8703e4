package tui

import (
	"errors"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/tui/internal/ui"
)

type snapshotMsg struct {
	host     *host
	snapshot api.Snapshot
}

type linkErrorMsg struct {
	host *host
	err  error
}

// hostsMsg is all the other machines.
type hostsMsg []api.HostFleet

var errRemoved = errors.New("it is no longer a host")

// watch keeps the dashboard told of this machine's fleet.
func (m *model) watch(h *host) tea.Cmd {
	if !h.isLocal() {
		return nil
	}
	return follow(m.runner.ctx, func(received func()) {
		err := api.Watch(m.runner.ctx, h.Client, func(snapshot api.Snapshot) error {
			received()
			m.runner.send(snapshotMsg{h, snapshot})
			return nil
		})
		m.runner.send(linkErrorMsg{h, err})
	})
}

// watchHosts keeps the dashboard told of the others. The daemon does the waiting for them.
func (m *model) watchHosts() tea.Cmd {
	return follow(m.runner.ctx, func(received func()) {
		err := api.WatchHosts(m.runner.ctx, m.options.Client, func(fleets []api.HostFleet) error {
			received()
			m.runner.send(hostsMsg(fleets))
			return nil
		})
		m.runner.send(ui.Callback(func() tea.Cmd {
			for _, h := range m.hosts {
				if !h.isLocal() {
					h.setLinkError(err, m.env.now())
				}
			}
			return nil
		}))
	})
}

func (m *model) receive(msg snapshotMsg) tea.Cmd {
	h, first := msg.host, !msg.host.loaded
	h.snapshot, h.loaded, h.linkErr = msg.snapshot, true, nil
	m.board = newBoard(m.hosts)
	m.outline.arrange(m.board)
	// Once the person types, a dialog would take keys that were meant for the rail.
	if first && h == m.hosts[0] && len(m.board.lost) > 0 && !m.outline.hadInput && !m.stage.framed {
		return m.offerRestore()
	}
	return nil
}

func (m *model) receiveHosts(fleets hostsMsg) {
	// The first stays, as new sessions start there. Alone, it is the one that --host names.
	hosts := []*host{m.hosts[0]}
	if m.options.Host != "" && !slices.ContainsFunc(fleets, func(f api.HostFleet) bool { return f.Name == m.options.Host }) {
		hosts[0].setLinkError(errRemoved, m.env.now())
	}
	for _, f := range fleets {
		h := m.newHost(f.Name)
		if i := slices.IndexFunc(m.hosts, func(known *host) bool { return known.Name == f.Name }); i >= 0 {
			h = m.hosts[i]
		}
		if h.update(f); m.options.Host == "" {
			hosts = append(hosts, h)
		}
	}
	// The first frame waits for this machine's sessions, so that the selection always starts alike.
	if m.hosts = hosts; hosts[0].loaded || m.options.Host != "" {
		m.board = newBoard(hosts)
		m.outline.arrange(m.board)
	}
}
