package e2e

import (
	"path/filepath"
	"testing"

	"director/fleet"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/termtest"
)

// author spawns greet, an agent that has committed hello.txt in a worktree of a new repository, which it returns.
func author(f *sandbox.Fleet) string {
	installAgent(f)
	repo := f.Repository("repo")
	s := f.Spawn("--name", "greet", repo, "--branch", "greet", "--agent", "any", "--", "sh", "-c",
		`printf '\033]7501;state=idle\007'; while read -r line; do echo "heard $line"; done`)
	f.Commit(s.Worktree, "hello.txt", "hullo\n")
	f.AwaitState("greet", fleet.Ready)
	return repo
}

// commentAndSend opens the diff of greet, and leaves it open.
func commentAndSend(term *termtest.Terminal, f *sandbox.Fleet) {
	term.Type("d").Await("1 + hullo").Type("Gc").Await("Comment on hello.txt:1").Type("Spell it $(right).\r").Await("» Spell it $(right).")
	term.Type("S").Await("Send 1 comment to greet").Press("Enter").Await("Sent 1 comment to greet.").AwaitGone("Spell it")
	for _, line := range []string{"1. hello.txt:1", "> +hullo", "Spell it $(right)."} {
		f.AwaitScreen("greet", "heard "+line)
	}
}

func TestCommentsReachTheAgentAndItsAnswerIsShownAlone(t *testing.T) {
	f := newFleet(t)
	author(f)
	term := cockpit(f).Await("1 greet")
	commentAndSend(term, f)

	f.Write(filepath.Join(f.Session("greet").Worktree, "hello.txt"), "hello\n")
	term.Type("s").Await("since you looked at", "1 - hullo", "1 + hello")
	term.Type("s").Await("greet against main").AwaitGone("hullo")
}

func TestALandingIsCancelledThenRefusedByItsCheckAndThenLands(t *testing.T) {
	f := newFleet(t)
	f.Configure(`worktrees.check = "until [ -e ~/go-on ]; do sleep 0.05; done; ! grep -n hullo hello.txt || exit 1"`)
	repo := author(f)
	term := cockpit(f).Await("1 greet")
	term.Type("L").Await("This lands 1 commit of greet on main.", "main moves only if", "y Land it").Type("y").Await("greet ↓ checking")
	term.Type("Q").Await("checking greet").Press("Enter").Await("Cancel the landing of greet?").Type("y").Await("cancelled greet", "is cancelled.")
	term.Type("q").AwaitGone("Landings")

	f.Write("go-on", "")
	term.Type("L").Await("y Land it").Type("y").Await("Landing greet failed.", "greet ↓ refused")
	f.Write(filepath.Join(f.Session("greet").Worktree, "hello.txt"), "hello\n")
	term.Type("L").Await("Uncommitted work in 1 file").Type("s").Await("Commit message").Type("Greet\r").Await("greet has landed on main")
	if got := f.Git(repo, "show", "main:hello.txt"); got != "hello" {
		t.Errorf("main has %q", got)
	}
}
