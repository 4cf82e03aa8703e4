package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const previewHistoryLines = 2000

// preview is the selected session's live screen. It only reads, so it never resizes a session.
type preview struct {
	ui.Widgets
	runner   *runner
	requests *requests
	// height returns the number of rows that there is room for.
	height func() int

	source     previewSource
	stopStream context.CancelFunc
	live       foldedScreen
	// history is the screen and its scrollback. It is not updated while the person scrolls in it.
	history foldedScreen
	// asks means that the person may have to judge what the screen shows, and replying that their keys go to a dialog.
	asks, replying bool
	// linesBack is how far the person has scrolled up.
	linesBack int
}

// foldedScreen is a session's lines, and the rows that they take in the preview.
type foldedScreen struct {
	lines []string
	rows  []ui.Line
	width int
}

func (s *foldedScreen) fold(width int) {
	if width == s.width || width <= 0 {
		return
	}
	s.rows, s.width = nil, width
	for _, raw := range s.lines {
		// The lines may come from another host.
		if line := ui.Coloured(strings.Join(text.Screen([]string{raw}), "")); line.Width() <= width {
			s.rows = append(s.rows, line)
		} else {
			s.rows = append(s.rows, ui.Refold(line, width)...)
		}
	}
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
		p.live = foldedScreen{}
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
		p.live = foldedScreen{lines: msg.lines}
	}
}

func (p *preview) showLive() { p.history, p.linesBack = foldedScreen{}, 0 }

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
			p.history = foldedScreen{lines: append([]string{}, screen.Lines...)}
		}
		return nil
	})
}

func (p *preview) setLinesBack(lines int) {
	if p.history.width > 0 {
		lines = min(lines, len(p.history.rows)-p.height())
	}
	p.linesBack = lines
	if lines <= 0 {
		p.showLive()
	}
}

// layout folds the screens to the width that there is now.
func (p *preview) layout(width int) {
	p.live.fold(width)
	if p.history.lines != nil {
		p.history.fold(width)
		p.setLinesBack(p.linesBack)
	}
}

// draw shows the bottom of the screen, where agents ask their questions. If one does, it says what is out of view.
func (p *preview) draw(g grid.Grid) {
	rows := dropBlankLines(p.live.rows, g.Height())
	if p.history.lines != nil {
		rows = p.history.rows[:max(len(p.history.rows)-p.linesBack, 0)]
	}
	if len(rows) > g.Height() && g.Height() > 1 && p.asks && p.linesBack == 0 {
		more := ui.Line{p.Accent.Span(fmt.Sprintf("↑ %d more", len(rows)-g.Height()+1))}
		if !p.replying {
			more = append(more, p.Faint.Span(" "+p.Keys.Label("scroll_up")))
		}
		g = ui.WriteLines(g, []ui.Line{more})
	}
	ui.WriteLines(g, rows[ui.Clamp(len(rows)-g.Height(), 0, len(rows)):])
}

// dropBlankLines shortens runs of blank lines until a screen fits. A full-screen agent leaves many
// between its answer and its prompt.
func dropBlankLines(lines []ui.Line, height int) []ui.Line {
	excess, afterBlank := len(lines)-height, false
	if excess <= 0 {
		return lines
	}
	return slices.DeleteFunc(slices.Clone(lines), func(l ui.Line) bool {
		blank := strings.TrimSpace(l.String()) == ""
		drop := blank && afterBlank && excess > 0
		afterBlank = blank
		if drop {
			excess--
		}
		return drop
	})
}
