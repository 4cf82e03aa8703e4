package tui

import (
	"context"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"director/fleet"
	"director/internal/api"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const previewHistory = 2000

// preview is the selected session's live screen. It only reads, so it never resizes a session.
type preview struct {
	of   launch
	stop context.CancelFunc
	live []string
	// history is the screen with its scrollback, held still while the person is back lines up in it.
	history []string
	back    int
}

// launch is one run of a session's program, or the end of it.
type launch struct {
	id    fleet.SessionID
	pid   int
	ended bool
	// stale has the screen asked for again as soon as its host is back.
	stale bool
}

type screenMsg struct {
	of    launch
	lines []string
}

// followSelection streams the screen that is in sight, and no other.
func (m *model) followSelection() tea.Cmd {
	var wanted launch
	s := m.outline.selectedSession()
	if s != nil && m.layout().detail.Width() > 0 {
		wanted = launch{s.ID, s.PID, !s.live(), s.host.linkErr != nil}
	}
	was := m.preview
	if wanted == was.of {
		return nil
	}
	if was.stop != nil {
		was.stop()
	}
	m.preview = preview{of: wanted}
	if wanted.id == "" {
		return nil
	}
	if wanted.id == was.of.id {
		m.preview.live = was.live
	}
	ctx, stop := context.WithCancel(m.runner.ctx)
	m.preview.stop = stop
	return follow(ctx, func(received func()) {
		// The fleet's own stream reports a broken link.
		_ = api.Screens.Follow(ctx, s.host.Client, s.ref(), func(screen api.Screen) error {
			received()
			m.runner.send(screenMsg{wanted, screen.Lines})
			return nil
		})
	})
}

func (p *preview) receive(msg screenMsg) {
	if msg.of == p.of {
		p.live = msg.lines
	}
}

// scrollPreview goes back by so many lines, and fetches the scrollback on the first step.
func (m *model) scrollPreview(by int) tea.Cmd {
	p, s := &m.preview, m.outline.selectedSession()
	if s == nil {
		return nil
	}
	wasLive := p.back == 0
	p.back = max(p.back+by, 0)
	if p.history != nil {
		p.back = ui.Clamp(p.back, 0, len(p.history)-(m.layout().detail.Height()-detailHeading))
	}
	if p.back == 0 {
		p.history = nil
	}
	if !wasLive || p.back == 0 {
		return nil
	}
	of := p.of
	return ask(m.requests, s.host, api.Buffer, api.BufferRequest{Session: string(s.ID), History: previewHistory}, func(screen api.Screen) tea.Cmd {
		if p.of != of || p.back == 0 {
			return nil
		}
		p.history = append([]string{}, screen.Lines...)
		return m.scrollPreview(0)
	})
}

// draw shows the bottom of the screen, where agents ask their questions.
func (p *preview) draw(g grid.Grid) {
	lines := squeeze(p.live, g.Height())
	if p.history != nil {
		lines = p.history[:max(len(p.history)-p.back, 0)]
	}
	for y, l := range lines[max(len(lines)-g.Height(), 0):] {
		g.Put(0, y, grid.Style{}, l)
	}
}

// squeeze closes up runs of blank lines until a screen fits. A full-screen agent leaves many
// between its answer and its prompt.
func squeeze(lines []string, height int) []string {
	excess, afterBlank := len(lines)-height, false
	if excess <= 0 {
		return lines
	}
	return slices.DeleteFunc(slices.Clone(lines), func(l string) bool {
		blank := strings.TrimSpace(ansi.Strip(l)) == ""
		drop := blank && afterBlank && excess > 0
		if afterBlank = blank; drop {
			excess--
		}
		return drop
	})
}

// previewSize is the size to start a session at, so that the cockpit shows all of its screen.
func (m *model) previewSize() api.Size {
	const margins, chrome = 3, 4
	width := m.screen.Width()
	return api.Size{Width: width - railWidth(width) - margins, Height: m.screen.Height() - chrome - detailHeading}
}
