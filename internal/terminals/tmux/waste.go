package tmux

import (
	"context"
	"fmt"
)

// maxWastedCells take about 1 MB.
const maxWastedCells = 50_000

// FreeWaste has the program draw its screen again, if tmux holds many cells that nothing uses.
// Up to 3.6, tmux leaks a cell of true colour each time that one is erased, until its whole line is
// erased or scrolls away. That never happens on Codex's screen, except after a change of size.
func (t *Terminal) FreeWaste(ctx context.Context) error {
	lines, err := t.server.run(ctx, command{"list-panes", "-t", t.target(), "-F", "#{window_width},#{window_height},#{history_all_bytes}"})
	if err != nil {
		return err
	}
	var size Size
	var cells, extendedCells, ignored int
	_, _ = fmt.Sscanf(lines[0], "%d,%d,%d,%d,%d,%d,%d", &size.Width, &size.Height, &ignored, &ignored, &cells, &ignored, &extendedCells)
	if extendedCells-cells < maxWastedCells {
		return nil
	}
	_, err = t.server.run(ctx, t.resize(Size{Width: size.Width, Height: size.Height + 1}), t.resize(size), t.followViewers())
	return err
}
