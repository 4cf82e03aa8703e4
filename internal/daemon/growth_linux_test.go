package daemon_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/standin"
)

func TestReadingAScreenDoesNotGrowItsServer(t *testing.T) {
	f := newFleet(t)
	standin.Install(f, standin.Idle())
	s := f.Spawn("--name", "a", "--agent", standin.Name)
	f.AwaitState("a", fleet.Ready)
	readOften := func() float64 {
		for range 500 {
			_, err := api.Buffer.Call(t.Context(), f.Client(), api.BufferRequest{Session: "a"})
			must(t, err)
		}
		return f.Megabytes("Anonymous", int(s.TmuxPID))
	}
	// Each read is 4 kB, and tmux 3.3 would keep them all.
	if before, after := readOften(), readOften(); after > before+0.5 {
		t.Errorf("tmux grew from %.1f to %.1f MB", before, after)
	}
}

func TestAProgramThatErasesColouredCellsForEverIsAskedToRepaint(t *testing.T) {
	f := newFleet(t)
	// As Codex does, it erases whole lines only when its size changes. Each round leaks 119 cells.
	f.Spawn("--name", "a", "--", "sh", "-c", `trap 'printf "\033[2J"; stty size >>sizes' WINCH
		printf '\033[?1049h'; yes "$(printf '\033[1;2H\033[48;2;1;2;3m\033[K\033[m')" | head -n 20000
		while :; do sleep 0.1; done`)
	sandbox.Eventually(t, func() error {
		if sizes, _ := os.ReadFile(filepath.Join(f.Dir, "sizes")); !strings.HasSuffix(string(sizes), "36 120\n") {
			return fmt.Errorf("the program was given the sizes %q", sizes)
		}
		return nil
	})
}

func bytesWritten(pid api.PID) (written int) {
	counts, _ := os.ReadFile(fmt.Sprintf("/proc/%d/io", pid))
	_, _ = fmt.Sscanf(string(counts), "rchar: %d\nwchar: %d", new(int), &written)
	return written
}

func TestWhileTheDaemonIsSuspendedOutputIsNotBufferedAndReportsAreKept(t *testing.T) {
	f := newFleet(t)
	boss := f.Puppet("boss")
	w := f.As(boss.ID).Puppet("w")
	w.Become(fleet.Working)
	daemon, keeper := f.Process(f.Daemon().PID), f.KeeperPID()
	for round, answer := range []string{"first", "second"} {
		daemon.Signal(syscall.SIGSTOP)
		sandbox.Eventually(t, func() error {
			if !daemon.Suspended() {
				return errors.New("the daemon still runs")
			}
			return nil
		})
		w.Say("done", answer)
		w.Say("working")
		// In parts, each of which tmux must pass on, since a keeper under the race detector is slower than tmux.
		const part = 10_000_000
		for range 6 {
			before := bytesWritten(w.TmuxPID)
			// Carriage returns fill no scrollback.
			w.Do(fmt.Sprintf(`yes | tr 'y\n' '\r\r' | head -c %d`, part))
			sandbox.Eventually(t, func() error {
				if passed := bytesWritten(w.TmuxPID) - before; passed < part {
					return fmt.Errorf("tmux has passed on only %d bytes", passed)
				}
				return nil
			})
		}
		if used := f.Megabytes("Anonymous", int(w.TmuxPID), keeper); used > 45 {
			t.Errorf("tmux and the keeper hold %.0f MB of the 60 that were printed", used)
		}
		daemon.Signal(syscall.SIGCONT)
		f.Await("boss", func(s api.Session) bool { return s.Unread == round+1 })
		f.AwaitState("w", fleet.Working)
	}
	w.Become(fleet.Waiting, "third")
	var answers []string
	for _, mail := range sandbox.JSON[[]api.Mail](f, "message", "inbox", "boss") {
		answers = append(answers, strings.TrimSpace(mail.Text))
	}
	equal(t, fmt.Sprint(answers, f.KeeperPID() == keeper), "[first second third] true")
}
