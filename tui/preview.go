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
)

const previewHistoryLines = 2000

// preview is the selected session's live screen. It only reads, so it never resizes a session.
type preview struct {
	runner   *runner
	requests *requests
	// height returns the number of rows that there is room for.
	height func() int

	source     previewSource
	stopStream context.CancelFunc
	live       []string
	// history is the screen and its scrollback. It is not updated while the person scrolls in it.
	history []string
	// linesBack is how far the person has scrolled up.
	linesBack int
}

// previewSource says whose screen is shown. The stream is opened again when any field changes.
type previewSource struct {
	id       fleet.SessionID
	pid      int
	ended    bool
	linkDown bool
}

type screenMsg struct {
	source previewSource
	lines  []string
}

// sync streams the screen of the given session, which may be nil, and of no other.
func (p *preview) sync(s *session) tea.Cmd {
	var source previewSource
	if s != nil {
		source = previewSource{s.ID, s.PID, !s.live(), s.host.linkErr != nil}
	}
	if source == p.source {
		return nil
	}
	if p.stopStream != nil {
		p.stopStream()
	}
	if source.id != p.source.id {
		p.live = nil
	}
	p.source = source
	p.showLive()
	if s == nil {
		return nil
	}
	ctx, cancel := context.WithCancel(p.runner.ctx)
	p.stopStream = cancel
	return follow(ctx, func(received func()) {
		// The stream of snapshots reports a broken link.
		_ = api.Screens.Follow(ctx, s.host.Client, s.ref(), func(screen api.Screen) error {
			received()
			p.runner.send(screenMsg{source, screen.Lines})
			return nil
		})
	})
}

func (p *preview) receive(msg screenMsg) {
	if msg.source == p.source {
		p.live = msg.lines
	}
}

func (p *preview) showLive() { p.history, p.linesBack = nil, 0 }

// scrollBack goes forward for a negative number. The first step back fetches the session's scrollback.
func (p *preview) scrollBack(s *session, lines int) tea.Cmd {
	if s == nil {
		return nil
	}
	wasLive := p.linesBack == 0
	p.setLinesBack(p.linesBack + lines)
	if !wasLive || p.linesBack == 0 {
		return nil
	}
	source := p.source
	return ask(p.requests, s.host, api.Buffer, api.BufferRequest{Session: string(s.ID), History: previewHistoryLines}, func(screen api.Screen) tea.Cmd {
		if p.source == source && p.linesBack > 0 {
			p.history = append([]string{}, screen.Lines...)
			p.setLinesBack(p.linesBack)
		}
		return nil
	})
}

func (p *preview) setLinesBack(lines int) {
	if p.history != nil {
		lines = min(lines, len(p.history)-p.height())
	}
	p.linesBack = lines
	if lines <= 0 {
		p.showLive()
	}
}

// draw shows the bottom of the screen, where agents ask their questions.
func (p *preview) draw(g grid.Grid) {
	lines := dropBlankLines(p.live, g.Height())
	if p.history != nil {
		lines = p.history[:max(len(p.history)-p.linesBack, 0)]
	}
	for y, l := range lines[max(len(lines)-g.Height(), 0):] {
		g.Put(0, y, grid.Style{}, l)
	}
}

// dropBlankLines shortens runs of blank lines until a screen fits. A full-screen agent leaves many
// between its answer and its prompt.
func dropBlankLines(lines []string, height int) []string {
	excess, afterBlank := len(lines)-height, false
	if excess <= 0 {
		return lines
	}
	return slices.DeleteFunc(slices.Clone(lines), func(l string) bool {
		blank := strings.TrimSpace(ansi.Strip(l)) == ""
		drop := blank && afterBlank && excess > 0
		afterBlank = blank
		if drop {
			excess--
		}
		return drop
	})
}
