package daemon_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"director/internal/testkit/sandbox"
)

// startUnder starts the daemon behind a command line that lowers a limit.
func startUnder(f *sandbox.Fleet, limited ...string) {
	f.T.Helper()
	start := exec.Command(limited[0], append(limited[1:], sandbox.Binary(f.T), "session", "list")...)
	start.Env = f.Env
	if output, err := start.CombinedOutput(); err != nil {
		f.T.Fatal(err, string(output))
	}
}

// reachLimit spawns until that is refused with the limit's name. The fleet must then still work.
func reachLimit(f *sandbox.Fleet, name string, spawn ...string) {
	f.T.Helper()
	spawn = append([]string{"session", "spawn"}, spawn...)
	started := 0
	result := f.Try(spawn...)
	for ; result.Status == 0 && started < 100; result = f.Try(spawn...) {
		started++
	}
	if result.Status != 1 || !strings.Contains(result.Stderr, name) || started == 0 {
		f.T.Fatalf("after %d sessions: %+v", started, result)
	}
	equal(f.T, len(list(f)), started)
	for number := range started {
		f.Run("session", "buffer", string(list(f)[number].ID))
	}
	f.Run("session", "stop", string(list(f)[0].ID))
	sandbox.Eventually(f.T, func() error {
		if result := f.Try(spawn...); result.Status != 0 {
			return fmt.Errorf("a stop made no room: %s", result.Stderr)
		}
		return nil
	})
}

func TestTheLimitOnOpenFilesIsNamed(t *testing.T) {
	f := newFleet(t)
	startUnder(f, "sh", "-c", `ulimit -n 96 && exec "$@"`, "sh")
	reachLimit(f, "open files (ulimit -Hn)", "--", "cat")
}
