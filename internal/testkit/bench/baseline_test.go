//go:build bench && linux

package bench

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"director/internal/system/proc"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/standin"
)

// bare is a tmux server with no Director, and the same panes.
type bare struct {
	*sandbox.Fleet
	socket, program string
	pid, size       int
	// programs are the panes' processes.
	programs []int
}

func newBare(b *testing.B, size int) *bare {
	f := sandbox.New(b)
	t := &bare{Fleet: f, socket: filepath.Join(f.Dir, "bare"), program: standin.Install(f, standin.Idle()), size: size}
	pid, err := t.tmux("new-session", "-d", "-P", "-F", "#{pid}", "cat", "-").Output()
	must(b, err)
	_, err = fmt.Sscan(string(pid), &t.pid)
	must(b, err)
	server, err := proc.Find(t.pid)
	must(b, err)
	b.Cleanup(func() { must(b, proc.Tree{Root: server}.End(context.Background(), 0)) })
	for range size {
		printed, err := t.newSession(t.program).Output()
		must(b, err)
		pid, err := strconv.Atoi(strings.TrimSpace(string(printed)))
		must(b, err)
		t.programs = append(t.programs, pid)
	}
	return t
}

func (t *bare) tmux(args ...string) *exec.Cmd {
	cmd := exec.Command("tmux", append([]string{"-f", "/dev/null", "-S", t.socket}, args...)...)
	cmd.Env = t.Env
	return cmd
}

func (t *bare) newSession(program string) *exec.Cmd {
	return t.tmux("new-session", "-d", "-P", "-F", "#{pane_pid}", "-x", "120", "-y", "36", program, "-")
}

// busyLoad is its cost with a tenth of the panes at work, and viewers that come and go.
func (t *bare) busyLoad(b *testing.B) float64 {
	defer work(openTerminals(b, lastTenth(t.programs)))()
	viewing, stop := viewers(t.Fleet, func(i int) *exec.Cmd {
		return t.tmux("attach-session", "-t", fmt.Sprint("$", t.size-i%(t.size/10)))
	}, "\x02d")
	defer stop()
	time.Sleep(warmUp)
	return load(func() time.Duration { return t.cpu() + viewing() })
}

func (t *bare) cpu() time.Duration { return t.CPU(t.pid) }

// pollerLoad is the cost of capturing every pane every 2 s, or as often as that can be done.
func (t *bare) pollerLoad() float64 {
	var clients atomic.Int64
	var polling sync.WaitGroup
	ctx, stop := context.WithCancel(context.Background())
	polling.Go(func() {
		for rounds := time.Tick(2 * time.Second); ctx.Err() == nil; <-rounds {
			for pane := 1; pane <= t.size && ctx.Err() == nil; pane++ {
				if capture := t.tmux("capture-pane", "-p", "-e", "-t", fmt.Sprint("%", pane)); capture.Run() == nil {
					clients.Add(int64(capture.ProcessState.UserTime() + capture.ProcessState.SystemTime()))
				}
			}
		}
	})
	defer polling.Wait()
	defer stop()
	return load(func() time.Duration { return t.cpu() + time.Duration(clients.Load()) })
}
