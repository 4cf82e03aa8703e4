// These tests run the built binary in real tmux.
package daemon_test

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/system/proc"
	"director/internal/testkit/sandbox"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == toyArgument {
		runToy(os.Args[2:])
		return
	}
	sandbox.Main(m)
}

func newFleet(t *testing.T) *sandbox.Fleet {
	t.Parallel()
	return sandbox.New(t)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %.400v, want %.400v", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func list(f *sandbox.Fleet) []api.Session { return sandbox.JSON[[]api.Session](f, "session", "list") }

// standing is a session's role and colour.
func standing(s api.Session) string { return fmt.Sprint(s.Role, " ", s.Attention) }

// inbox is a session's unread mail as lines of "sender kind", which it leaves unread.
func inbox(f *sandbox.Fleet, ref string) (lines []string) {
	for _, m := range sandbox.JSON[[]api.Mail](f, "message", "inbox", ref) {
		lines = append(lines, fmt.Sprint(m.FromName, " ", m.Kind))
	}
	return lines
}

func process(t testing.TB, pid int) proc.Process {
	t.Helper()
	p, err := proc.Find(pid)
	must(t, err)
	return p
}

// awaitFile returns a file of the fleet's folder, once it has a whole line.
func awaitFile(f *sandbox.Fleet, name string) (content string) {
	f.T.Helper()
	sandbox.Eventually(f.T, func() error {
		data, _ := os.ReadFile(f.Dir + "/" + name)
		if content = strings.TrimSuffix(string(data), "\n"); content == string(data) {
			return fmt.Errorf("%s has no whole line", name)
		}
		return nil
	})
	return content
}

func awaitProcess(f *sandbox.Fleet, pidFile string) proc.Process {
	f.T.Helper()
	pid, err := strconv.Atoi(awaitFile(f, pidFile))
	must(f.T, err)
	return process(f.T, pid)
}

// onPane runs a command of the private tmux server on a session's terminal, as a person in it could.
func onPane(f *sandbox.Fleet, id fleet.SessionID, command string, args ...string) string {
	f.T.Helper()
	terminal, err := api.FindTerminal.Call(f.T.Context(), f.Client(), api.SessionRef{Session: string(id)})
	must(f.T, err)
	return onTerminal(f, terminal, command, args...)
}

func onTerminal(f *sandbox.Fleet, terminal api.Terminal, command string, args ...string) string {
	f.T.Helper()
	output, err := exec.Command("tmux", append([]string{"-S", terminal.Socket, command, "-t", terminal.Target}, args...)...).CombinedOutput()
	if err != nil {
		f.T.Fatal(err, string(output))
	}
	return strings.TrimSpace(string(output))
}

func awaitLabel(f *sandbox.Fleet, id fleet.SessionID, want string) {
	f.T.Helper()
	sandbox.Eventually(f.T, func() error {
		if label := onPane(f, id, "display-message", "-p", "#{@label}"); label != want {
			return fmt.Errorf("its label is still %q", label)
		}
		return nil
	})
}
