package tmux

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"director/internal/system/async"
	"director/internal/system/proc"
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

// ReapOnExit waits for a terminal's program to end, and sees that its server notices. One that misses
// the signal does not disarm the pane, and crashes when the viewer leaves. There may be no daemon to tell it.
func ReapOnExit(ctx context.Context, serverPID, programPID int) {
	server, _ := proc.Find(serverPID)
	program, err := proc.Find(programPID)
	if err != nil || program.Wait(ctx) != nil {
		return
	}
	// The reminder can be missed too.
	for delay := time.Millisecond; async.Sleep(ctx, delay); delay *= 2 {
		if _, uncollected := program.Status(); !uncollected {
			return
		}
		server.Signal(syscall.SIGCHLD)
	}
}
