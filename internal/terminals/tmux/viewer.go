package tmux

import (
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Viewer is the tmux client that shows a terminal to the person, until they press a key to come back.
func Viewer(socket, target string, trueColor bool) *exec.Cmd {
	viewer := exec.Command("tmux", "-u", "-S", socket, "attach-session", "-t", target)
	if trueColor {
		viewer.Args = slices.Insert(viewer.Args, 1, "-T", "RGB")
	}
	// tmux refuses to nest unless it is kept from knowing.
	viewer.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "TMUX=") })
	return viewer
}
