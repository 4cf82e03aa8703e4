//go:build ssh

package remote_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/sshtest"
	"director/internal/testkit/standin"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

func newLaptop(t *testing.T) *sshtest.Laptop {
	t.Parallel()
	return sshtest.NewLaptop(sandbox.New(t))
}

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
}

func awaitOutput(f *sandbox.Fleet, want string, args ...string) {
	f.T.Helper()
	sandbox.Eventually(f.T, func() error {
		if got := f.Try(args...); !strings.Contains(got.Stdout, want) {
			return fmt.Errorf("director %q does not print %q: %+v", args, want, got)
		}
		return nil
	})
}

func TestCommandsActOnTheNamedHostOverOneConnection(t *testing.T) {
	laptop := newLaptop(t)
	big := laptop.AddBox("big")
	laptop.Puppet("design")
	design := big.Puppet("design")

	var all sync.WaitGroup
	for range 20 {
		all.Go(func() { contains(t, laptop.Try("--host", "BIG", "session", "list").Stdout, string(design.ID)) })
	}
	all.Wait()
	laptop.Run("--host", "big", "session", "role", "design", "architect")
	if there, here := big.Session("design").Role, laptop.Session("design").Role; there != fleet.Architect || here != fleet.Standalone {
		t.Errorf("got %s there and %s here", there, here)
	}
	if got, want := sandbox.JSON[api.DaemonStatus](laptop.Fleet, "--host", "big", "daemon", "status").PID, api.PID(big.Home.DaemonPID()); got != want {
		t.Errorf("got the daemon %d, want %d", got, want)
	}
	contains(t, laptop.Run("--host", "big", "usage", "--by", "day", "--since", "2d"), "Nothing has been spent since")
	if n := big.Connections(); n != 1 {
		t.Errorf("there were %d connections", n)
	}

	laptop.Run("daemon", "stop")
	contains(t, laptop.Run("host", "list"), "big", "connected")
	laptop.Run("host", "remove", "big")
	laptop.Refused(`there is no host "big"`, "--host", "big", "session", "list")
	if big.Session("design").State.Ended() {
		t.Error("the session ended with its host's removal")
	}
}

func TestASessionStartsFromTheLoginThere(t *testing.T) {
	laptop := newLaptop(t)
	big := laptop.NewBox("big")
	big.Write(".bashrc", "echo hello; printf 'no newline'; echo oops >&2\n")
	big.Write(".profile", fmt.Sprintf("export PATH='%s' BOX=big\nprintf '\\033[31mfortune'\n", big.Env.Get("PATH")))
	big.Write("my src/README", "")
	laptop.Run("host", "add", "big", "big")
	inside := laptop.As(laptop.Puppet("lead").ID).With("SECRET=laptop's")

	const text = `it's "$(touch pwned)" ; \`
	for dir, want := range map[string]string{"": big.Dir, "my src": big.Dir + "/my src", "~/my src/": big.Dir + "/my src", "/": "/"} {
		s := sandbox.JSON[api.Session](inside, "--host", "big", "session", "spawn", dir, "--", "sh", "-c", `echo "[$BOX|$SECRET|$0]"; exec cat`, text)
		if s.Dir != want || s.Supervisor != "" {
			t.Errorf("%q: got %+v", dir, s)
		}
		big.AwaitScreen(string(s.ID), "[big||"+text+"]")
	}
	inside.Run("--host", "big", "session", "restart", "1")
	big.AwaitScreen("1", "[big||")
	big.EndAll(syscall.SIGKILL, big.TmuxServers()...)
	contains(t, inside.Run("--host", "big", "restore"), "4 of 4")
	big.AwaitScreen("1", "[big||")
}

func TestAWorktreeAndItsDiffAreOnTheHost(t *testing.T) {
	laptop := newLaptop(t)
	big := laptop.AddBox("big")
	repository := exec.Command("sh", "-c", "git init -q src && git -C src -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m first")
	if repository.Dir, repository.Env = big.Dir, big.Env; repository.Run() != nil {
		t.Fatal("git failed")
	}
	laptop.Run("--host", "big", "session", "spawn", "src", "--worktree", "--", "sh", "-c", `printf '\033]unclosed\nlast line\n' >new; exec cat`)
	awaitOutput(laptop.Fleet, "+last line", "--host", "big", "session", "diff", "1")
	contains(t, laptop.Run("--host", "big", "worktree", "list"), big.Home.State)
	contains(t, laptop.Run("--host", "big", "worktree", "show", "1"), "untracked files (new)")
	contains(t, laptop.Run("--host", "big", "worktree", "remove", "1", "--force"), "Given up:")
}

func TestConversationsAreThoseOfTheHost(t *testing.T) {
	laptop := newLaptop(t)
	big := laptop.AddBox("big")
	standin.InstallScribe(big.Fleet)
	laptop.Run("--host", "big", "session", "spawn", "--agent", standin.Scribe, "--name", "far")
	id := sandbox.JSON[api.Explanation](big.Fleet, "session", "explain", "far").Conversation
	standin.LogOf(big.Fleet, id).Say("Where are you?", "On the big box.")
	for _, command := range [][]string{{"session", "output", "far"}, {"session", "transcript", "far"}, {"search", "BIG"}, {"conversation", "show", id}} {
		contains(t, laptop.Run(append([]string{"--host", "big"}, command...)...), "On the big box.")
	}
	contains(t, laptop.Run("--host", "big", "conversation", "list"), id, "far (1)")
	contains(t, laptop.Run("--host", "big", "session", "fork", "far"), "far-fork")
	laptop.Refused("is in that conversation", "--host", "big", "session", "import", id)
	contains(t, laptop.Run("search", "--all", "big"), "Nothing matches")
}

func TestTiesAcrossHostsAreRefused(t *testing.T) {
	laptop := newLaptop(t)
	big, lab := laptop.AddBox("big"), laptop.AddBox("lab")
	lead := laptop.Puppet("lead")
	big.Puppet("schema")
	lab.Puppet("triage")
	lab.Run("mission", "create", "billing")

	const supervisor, mission = "a Supervisor must be on the same host", "a mission must be on the same host"
	laptop.Refused(`"triage" is on host lab, not on host big, and `+supervisor, "--host", "big", "session", "supervisor", "schema", "triage")
	laptop.Refused(`"schema" is on host big, not on this machine, and `+supervisor, "session", "spawn", "--supervisor", "schema")
	laptop.As(lead.ID).Refused(`"self" is on this machine`, "--host", "big", "session", "spawn", "--supervisor", "self")
	laptop.Refused(mission, "mission", "attach", "lead", "billing")
	laptop.Refused(mission, "--host", "lab", "mission", "attach", "lead", "billing")
	laptop.Refused(mission, "--host", "lab", "mission", "task", "add", "billing", "tests", "--assign", "schema")
	laptop.Refused(`no session matches "nobody"`, "session", "supervisor", "lead", "nobody")
}

func TestEachFailureSaysWhatToDo(t *testing.T) {
	director := func(script string) func(*sshtest.Box) {
		return func(b *sshtest.Box) {
			path := filepath.Join(sshtest.Tools(b.Fleet), "director")
			_ = os.Remove(path)
			if script != "" {
				b.Write(path, "#!/bin/sh\n"+script)
			}
		}
	}
	otherKey := func(b *sshtest.Box) {
		key, _ := os.ReadFile(b.AuthorizedKeys)
		b.Write(b.KnownHosts, "big "+string(key))
	}
	for name, c := range map[string]struct {
		spoil func(*sshtest.Box)
		want  string
	}{
		"no director":   {director(""), "director is not installed there"},
		"old director":  {director(`echo "director: there is no command \"$1\"" >&2; exit 2`), "too old"},
		"new director":  {director("echo director-bridge 99 7.0.0; exec cat"), "Director 7.0.0, which cannot work"},
		"broken login":  {func(b *sshtest.Box) { b.Write(".profile", "echo bye >&2; exit 3") }, `status 3 before Director had started ("bye")`},
		"endless login": {func(b *sshtest.Box) { b.Write(".profile", "yes") }, "prints without end"},
		"no key":        {func(b *sshtest.Box) { b.Write(b.AuthorizedKeys, "") }, "needs a password, or a key that ssh does not have: run `ssh-copy-id big`"},
		"unknown host":  {func(b *sshtest.Box) { b.Write(b.KnownHosts, "") }, "host key is not known: run `ssh big` once"},
		"changed host":  {otherKey, "host key has changed"},
		"no network":    {func(b *sshtest.Box) { b.Cut() }, "check that `ssh big` works"},
	} {
		t.Run(name, func(t *testing.T) {
			laptop := newLaptop(t)
			c.spoil(laptop.NewBox("big"))
			if added := laptop.Try("host", "add", "big", "big"); added.Status != 0 || !strings.Contains(added.Stderr, "cannot reach big") {
				t.Errorf("got %+v", added)
			}
			laptop.Refused(c.want, "--host", "big", "session", "list")
			awaitOutput(laptop.Fleet, c.want, "host", "list")
		})
	}
}

func TestAMendedLoginIsTriedAtOnce(t *testing.T) {
	laptop := newLaptop(t)
	big := laptop.NewBox("big")
	key, _ := os.ReadFile(big.AuthorizedKeys)
	big.Write(big.AuthorizedKeys, "")
	laptop.Run("host", "add", "big", "big")
	laptop.Refused("ssh-copy-id", "--host", "big", "session", "list")
	big.Write(big.AuthorizedKeys, string(key))
	laptop.Run("--host", "big", "session", "list")
}

func TestStatusNotificationsAndEventsSpanTheHosts(t *testing.T) {
	laptop := newLaptop(t)
	told := func(f *sandbox.Fleet) func(string) {
		file := f.Write("told", "")
		f.Configure(fmt.Sprintf("[notify]\ncommand = ['sh', '-c', %q]\n", `echo "$DIRECTOR_TITLE" >> `+file))
		return func(want string) {
			t.Helper()
			sandbox.Eventually(t, func() error {
				if got, _ := os.ReadFile(file); !strings.Contains(string(got), want) {
					return fmt.Errorf("got %q, want %q", got, want)
				}
				return nil
			})
		}
	}
	big := laptop.NewBox("big")
	here, there := told(laptop.Fleet), told(big.Fleet)
	laptop.Run("host", "add", "big", "big")
	schema := big.Puppet("schema")
	schema.Become(fleet.Working)
	awaitOutput(laptop.Fleet, "1 working", "status")
	schema.Become(fleet.Blocked)
	here("schema @big needs you")
	there("schema needs you")
	laptop.Puppet("lead").Become(fleet.Blocked)
	awaitOutput(laptop.Fleet, "2 need you", "status")
	contains(t, laptop.Run("--host", "big", "status"), "1 needs you")

	events := laptop.Command("--host", "big", "events")
	out, _ := events.StdoutPipe()
	if err := events.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = events.Process.Kill(), events.Wait() }()
	lines := bufio.NewScanner(out)
	lines.Scan()
	big.Cut()
	awaitOutput(laptop.Fleet, "2 need you  ? 1 host unreachable", "status")
	big.Run("session", "rename", "schema", "tables")
	big.Mend()
	lines.Scan()
	contains(t, lines.Text(), `"name":"tables"`)
}

func TestThePersonsConfigAgentAndJumpHostAreUsed(t *testing.T) {
	laptop := newLaptop(t)
	gate, big := laptop.NewBox("gate"), laptop.NewBox("big")
	laptop.ConfigureSSH("IdentityAgent SSH_AUTH_SOCK\nHost big\nProxyJump gate\nRequestTTY force\nRemoteCommand tmux attach\n")
	// The daemon is older than this login's agent.
	laptop.Run("session", "list")
	socket := filepath.Join(laptop.Dir, "agent")
	agent := exec.Command("ssh-agent", "-D", "-a", socket)
	if err := agent.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = agent.Process.Kill(), agent.Wait() }()
	sandbox.Eventually(t, func() error {
		add := exec.Command("ssh-add", laptop.Key())
		add.Env = []string{"SSH_AUTH_SOCK=" + socket}
		return add.Run()
	})
	_ = os.Remove(laptop.Key())

	laptop.With("SSH_AUTH_SOCK="+socket).Run("host", "add", "big", "big")
	big.Puppet("schema")
	contains(t, laptop.Run("--host", "big", "session", "list"), "schema")
	if gate.Connections() == 0 {
		t.Error("the jump host was not used")
	}
}

func TestADaemonThereThatStopsOrFreezes(t *testing.T) {
	laptop := newLaptop(t)
	big := laptop.AddBox("big")
	big.Puppet("schema")
	daemon := big.Home.DaemonPID()
	_ = syscall.Kill(daemon, syscall.SIGSTOP)
	awaitOutput(laptop.Fleet, "its daemon does not answer", "host", "list")
	_ = syscall.Kill(daemon, syscall.SIGCONT)
	awaitOutput(laptop.Fleet, " connected ", "host", "list")

	laptop.Run("--host", "big", "daemon", "stop")
	sandbox.Eventually(t, func() error {
		if !strings.Contains(laptop.Run("host", "list"), " connected ") || big.Home.DaemonPID() == 0 {
			return errors.New("the daemon was not started again")
		}
		return nil
	})
	if n := big.Connections(); n != 1 || big.Home.DaemonPID() == daemon {
		t.Errorf("there were %d connections, and the daemon %d is now %d", n, daemon, big.Home.DaemonPID())
	}
}

func TestANewerLaptopLeavesTheDaemonThereAlone(t *testing.T) {
	laptop := newLaptop(t)
	big := laptop.AddBox("big")
	big.Puppet("schema")
	was := big.Home.DaemonPID()
	newer := filepath.Join(laptop.Dir, "director")
	binary, _ := os.ReadFile(sandbox.Binary(t))
	laptop.Write(newer, string(binary)+"more")
	_ = os.Chtimes(newer, time.Time{}, time.Now().Add(time.Hour))
	old := laptop.Home.DaemonPID()

	cmd := laptop.Command("--host", "big", "session", "list")
	cmd.Path = newer
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	contains(t, string(out), "schema")
	if laptop.Home.DaemonPID() == old || big.Home.DaemonPID() != was {
		t.Errorf("here %d became %d, and there %d became %d", old, laptop.Home.DaemonPID(), was, big.Home.DaemonPID())
	}
}
