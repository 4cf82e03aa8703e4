package daemon_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

// scriptedAgent is an agent that runs a shell script, with its first prompt in $1.
func scriptedAgent(f *sandbox.Fleet, name, script string) {
	script = `say() { printf '\033]7501;state=%s\007' "$1"; }; ` + script
	f.Write(filepath.Join(f.Home.Config, "agents", name+".toml"), fmt.Sprintf("command = ['sh', '-c', %q, 'sh']\n[launch]\nprompt = ['{prompt}']\n", script))
}

func awaitTaken(f *sandbox.Fleet, s api.Session, words string) {
	f.T.Helper()
	sandbox.Eventually(f.T, func() error {
		if got := took(f, s); !strings.Contains(got, words) {
			return fmt.Errorf("%s took %q, and not %q", s.Name, got, words)
		}
		return nil
	})
}

func awaitHandOver(f *sandbox.Fleet, s api.Session) {
	f.T.Helper()
	f.Await(string(s.ID), func(s api.Session) bool { return strings.Contains(s.AttentionReason, "being replaced") })
}

func TestASessionHandsOverToItsOwnSuccessor(t *testing.T) {
	f := newFleet(t)
	boss := f.Puppet("boss")
	old := spawnToy(f.As(boss.ID), "w", f.Repository("project"), "--worktree")
	f.Run("session", "prompt", "w", "work")
	f.AwaitState("w", fleet.Working)
	f.Run("session", "prompt", "w", "queued")
	equal(t, strings.HasPrefix(f.As(old.ID).Run("session", "succeed", "self"), "End your turn"), true)
	f.Refused("already", "session", "succeed", "w")
	onPane(f, old.ID, "send-keys", "C-g")

	next := f.Session(string(f.AwaitState(string(old.ID), fleet.Exited).Successor))
	awaitTaken(f, next, "left off.|queued")
	if got := took(f, next); !strings.Contains(got, "<hand-over>\ndid Director: a new sess\n</hand-over>") {
		t.Errorf("the successor took %q", got)
	}
	equal(t, strings.Contains(took(f, old), "queued"), false)
	f.Await("w", func(s api.Session) bool { return s.Settled })
	for _, m := range sandbox.JSON[[]api.Mail](f, "message", "inbox", "boss") {
		if m.From != next.ID || m.Text != "did queued" && m.Text != "did Director: you have t" {
			t.Errorf("the Supervisor was told %+v", m)
		}
	}
	f.Run("session", "remove", string(old.ID))
	equal(t, f.Git(next.Dir, "branch", "--show-current"), old.Branch)
}

func TestASuccessorThatFailsLeavesTheSessionAsItWas(t *testing.T) {
	f := newFleet(t)
	old := spawnToy(f, "lead")
	f.Write(filepath.Join(f.Home.Config, "agents", "absent.toml"), "command = ['no-such-agent']\n")
	scriptedAgent(f, "quitter", "echo unknown flag; exit 2")
	scriptedAgent(f, "stranger", "say blocked:kind=auth; exec cat")
	scriptedAgent(f, "erring", "say working; say error; exec cat")
	for agent, cause := range map[string]string{
		"absent": "not on your PATH", "quitter": "unknown flag", "stranger": "wants a login", "erring": "first turn failed", "shell": "must be an agent",
	} {
		f.Refused(cause, "session", "succeed", "lead", "--agent", agent)
		equal(t, len(list(f)), 1)
	}
	equal(t, standing(f.Session("lead")), standing(old))
	f.Run("session", "prompt", "lead", "hello")
	awaitTaken(f, old, "hello")
}

func TestAKilledDaemonCallsASuccessionOff(t *testing.T) {
	f := newFleet(t)
	old := spawnToy(f, "lead")
	scriptedAgent(f, "slow", "say blocked:kind=permission; exec cat")
	asking := f.Command("session", "succeed", "lead", "--agent", "slow")
	must(t, asking.Start())
	awaitHandOver(f, old)
	sandbox.Eventually(t, func() error {
		if all := list(f); len(all) != 2 || all[1].Attention != fleet.NeedsYou {
			return fmt.Errorf("no successor asks for trust: %+v", all)
		}
		return nil
	})
	next := process(t, f.Session("lead (next)").PID)
	f.Run("session", "prompt", "lead", "held")
	f.KillDaemon()
	equal(t, asking.Wait() != nil, true)
	sandbox.Eventually(t, func() error {
		if all := list(f); len(all) != 1 || next.Alive() {
			return fmt.Errorf("the successor is still there: %+v", all)
		}
		return nil
	})
	awaitTaken(f, old, "held")
}

func TestASuccessionOutlastsItsCallerAndTakesACommandsScreen(t *testing.T) {
	f := newFleet(t)
	old := f.Puppet("lead")
	old.Do("echo the walls stand")
	f.AwaitScreen("lead", "the walls stand")
	f.Refused("--agent", "session", "succeed", "lead")
	scriptedAgent(f, "gated", `echo "$1" >first; say working; until [ -e go ]; do sleep 0.05; done; say done:msg=b2s=; exec cat`)
	asking := f.Command("session", "succeed", "lead", "--agent", "gated")
	must(t, asking.Start())
	equal(t, strings.Contains(awaitFile(f, "first"), "the walls stand"), true)
	must(t, asking.Process.Kill())
	_ = asking.Wait()
	f.Write("go", "")
	equal(t, f.AwaitState(string(old.ID), fleet.Exited).Successor, f.Session("lead").ID)
}

func TestANewSessionIsToldOfItsMissionWithinALimit(t *testing.T) {
	f := newFleet(t)
	f.Run("mission", "create", "shed", "--why", "The bicycles are wet")
	f.Run("mission", "task", "add", "shed", "Roof")
	s := f.Puppet("w", "--mission", "shed")
	f.As(s.ID).Run("mission", "decide", "self", "Oak")
	equal(t, strings.Contains(f.Run("session", "guide", "w"), "wet\nDecided so far, oldest first:\n- w: Oak\nOpen tasks:\n- 1. Roof (todo)\nIts tasks"), true)
	for i := range 4 {
		f.Run("mission", "decide", "shed", fmt.Sprint("Long ", i, strings.Repeat("é", 5000)))
	}
	guide := f.Run("session", "guide", "w")
	if len(guide) > 9000 || !strings.Contains(guide, "Long 3") || !strings.Contains(guide, "3 of the older decisions. `director mission show self`") {
		t.Errorf("the guide is\n%s", guide)
	}
	equal(t, strings.Contains(f.Run("mission", "show", "shed"), "w: Oak"), true)
}
