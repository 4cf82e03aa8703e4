package daemon

import "director/internal/api"

var (
	defaultSize = api.Size{Width: 120, Height: 36}
	// leastSize is the smallest terminal in which an agent's screen can be read with confidence.
	leastSize = api.Size{Width: 50, Height: 12}
	mostSize  = api.Size{Width: 500, Height: 200}
)

func tooSmall(width, height int) bool { return width < leastSize.Width || height < leastSize.Height }

func usableSize(wish api.Size) api.Size {
	if tooSmall(wish.Width, wish.Height) {
		return defaultSize
	}
	return api.Size{Width: min(wish.Width, mostSize.Width), Height: min(wish.Height, mostSize.Height)}
}

// keepSizes restores a terminal that a tiny viewer has left behind at its own size.
func (d *daemon) keepSizes() {
	for {
		panes, _ := d.tmux.Panes(d.life)
		for _, pane := range panes {
			if pane.Viewers == 0 && tooSmall(pane.Width, pane.Height) {
				_ = d.tmux.Resize(d.life, pane.Launch, defaultSize.Width, defaultSize.Height)
			}
		}
		select {
		case <-d.tmux.ViewerLeft:
		case <-d.life.Done():
			return
		}
	}
}
