package termtest

import (
	"fmt"
	"os"
	"strings"

	"director/internal/testkit/sandbox"
	"director/internal/text/grid"
)

// The dark theme's colours, as AwaitColour takes them.
const (
	Red   = "#EF4444"
	Slate = "#64748B"
	Blue  = "#3B82F6"
	Green = "#22C55E"
	Amber = "#D97706"
)

// Screen is what the terminal shows now.
func (t *Terminal) Screen() grid.Grid {
	t.fleet.T.Helper()
	size, cells, _ := strings.Cut(t.outer("display-message", "-p", "#{pane_width} #{pane_height}", ";", "capture-pane", "-p", "-e", "-N"), "\n")
	var width, height int
	_, err := fmt.Sscan(size, &width, &height)
	return grid.Parse(t.must(cells, err), width, height)
}

// Output is every byte that has been written to the terminal.
func (t *Terminal) Output() string {
	output, _ := os.ReadFile(t.recording()) // There is no file before the first byte.
	return string(output)
}

// find returns where some text begins. Any run of spaces matches any other.
func find(screen grid.Grid, text string) (x, y int, found bool) {
	squash := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	text = squash(text)
	for y := range screen.Height() {
		row := screen.Row(y)
		if !strings.Contains(squash(row.String()), text) {
			continue
		}
		for x := range row.Width() {
			if strings.TrimSpace(row.At(x, 0).Text) != "" && strings.HasPrefix(squash(row.After(x).String()), text) {
				return x, y, true
			}
		}
	}
	return 0, 0, false
}

func (t *Terminal) await(check func(grid.Grid) error) *Terminal {
	t.fleet.T.Helper()
	sandbox.Eventually(t.fleet.T, func() error {
		screen := t.Screen()
		if err := check(screen); err != nil {
			return fmt.Errorf("%w:\n%s", err, screen)
		}
		return nil
	})
	return t
}

// Find waits for some text, and returns its first cell's place.
func (t *Terminal) Find(text string) (x, y int) {
	t.fleet.T.Helper()
	t.await(func(now grid.Grid) error {
		var found bool
		x, y, found = find(now, text)
		if !found {
			return fmt.Errorf("the screen does not show %q", text)
		}
		return nil
	})
	return x, y
}

// Await waits until each text has been on one row of the screen. Any run of spaces matches any other.
func (t *Terminal) Await(texts ...string) *Terminal {
	t.fleet.T.Helper()
	for _, text := range texts {
		t.Find(text)
	}
	return t
}

// AwaitGone waits until the screen does not show the text.
func (t *Terminal) AwaitGone(text string) *Terminal {
	t.fleet.T.Helper()
	return t.await(func(screen grid.Grid) error {
		if _, _, found := find(screen, text); found {
			return fmt.Errorf("the screen still shows %q", text)
		}
		return nil
	})
}

// AwaitColour waits until the first character of some text, such as the glyph of "● M 1 lead", has
// a colour, written as #RRGGBB.
func (t *Terminal) AwaitColour(text, colour string) *Terminal {
	t.fleet.T.Helper()
	return t.await(func(screen grid.Grid) error {
		x, y, found := find(screen, text)
		if !found {
			return fmt.Errorf("the screen does not show %q", text)
		}
		got := "the terminal's own colour"
		if ink := screen.At(x, y).Style.Fg; ink != nil {
			r, g, b, _ := ink.RGBA()
			got = fmt.Sprintf("#%02X%02X%02X", r>>8, g>>8, b>>8)
		}
		if got != colour {
			return fmt.Errorf("%q is in %s, want %s", text, got, colour)
		}
		return nil
	})
}

// AwaitOutput waits until a sequence has been written to the terminal.
func (t *Terminal) AwaitOutput(sequence string) *Terminal {
	t.fleet.T.Helper()
	return t.await(func(grid.Grid) error {
		if !strings.Contains(t.Output(), sequence) {
			return fmt.Errorf("the terminal was not sent %q", sequence)
		}
		return nil
	})
}

// AwaitExit waits until the terminal's program has ended.
func (t *Terminal) AwaitExit() *Terminal {
	t.fleet.T.Helper()
	return t.await(func(grid.Grid) error {
		if t.Format("#{pane_dead}") != "1" {
			return fmt.Errorf("process %s is still running", t.Format("#{pane_pid}"))
		}
		return nil
	})
}
