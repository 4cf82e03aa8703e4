package tmux

import (
	"fmt"
	"hash/crc32"
	"strconv"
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

func (s Size) usable() Size {
	if s.Width < leastSize.Width || s.Height < leastSize.Height {
		return DefaultSize
	}
	return Size{min(s.Width, mostSize.Width), min(s.Height, mostSize.Height)}
}

// restoreSizeOnLeaving has tmux itself enlarge the terminal whenever a tiny viewer has left it behind
// at its own size. That size lasts until somebody next looks at it.
func (t *Terminal) restoreSizeOnLeaving() command {
	leftTooSmall := fmt.Sprintf("#{?session_attached,0,#{||:#{e|<:#{window_width},%d},#{e|<:#{window_height},%d}}}", leastSize.Width, leastSize.Height)
	enlarge := script(t.resize(DefaultSize), t.followViewers())
	return command{"set-hook", "-g", t.leavingHook(), script(command{"if-shell", "-F", "-t", t.target(), leftTooSmall, enlarge})}
}

func (t *Terminal) resize(to Size) command {
	return command{"resize-window", "-t", t.target(), "-x", strconv.Itoa(to.Width), "-y", strconv.Itoa(to.Height)}
}

// followViewers undoes the pinning of the size that comes with resize.
func (t *Terminal) followViewers() command {
	return command{"set-option", "-w", "-u", "-t", t.target(), "window-size"}
}

// leavingHook is global, as a client that has left has no session. On the shared server each
// terminal has an index of its own.
func (t *Terminal) leavingHook() string {
	return fmt.Sprintf("client-detached[%d]", crc32.ChecksumIEEE([]byte(t.Launch))>>1)
}
