package tmux

import (
	"context"
	"strconv"

	"director/fleet"
)

// Size is a terminal's size in cells.
type Size struct{ Width, Height int }

var (
	// DefaultSize is for a terminal that nobody has asked to have otherwise.
	DefaultSize = Size{120, 36}
	// leastSize is the smallest terminal in which an agent's screen can be read with confidence.
	leastSize = Size{50, 12}
	mostSize  = Size{500, 200}
)

func (s Size) tooSmall() bool { return s.Width < leastSize.Width || s.Height < leastSize.Height }

func (s Size) usable() Size {
	if s.tooSmall() {
		return DefaultSize
	}
	return Size{min(s.Width, mostSize.Width), min(s.Height, mostSize.Height)}
}

// resize sets a size that lasts until somebody next looks at the terminal.
func resize(launch fleet.LaunchID, size Size) []command {
	return []command{
		{"resize-window", "-t", target(launch), "-x", strconv.Itoa(size.Width), "-y", strconv.Itoa(size.Height)},
		{"set-option", "-w", "-u", "-t", target(launch), "window-size"},
	}
}

// restoreSizes enlarges the terminals that a tiny viewer has left behind at its own size. It returns
// how many viewers the server still has.
func (s *server) restoreSizes(ctx context.Context, c *control) (viewers int) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	lines, _ := c.run(ctx, command{"list-panes", "-a", "-F", paneFormat})
	for _, line := range lines {
		pane := parsePane(line)
		if string(pane.Launch) == s.controlSession {
			continue
		}
		viewers += pane.Viewers
		if pane.Viewers == 0 && pane.tooSmall() {
			_, _ = c.run(ctx, resize(pane.Launch, DefaultSize)...)
		}
	}
	return viewers
}
