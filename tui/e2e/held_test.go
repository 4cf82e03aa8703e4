package e2e

import (
	"path/filepath"
	"testing"

	"director/fleet"
	"director/internal/api"
)

func TestTheRowSaysWhyAPromptIsHeld(t *testing.T) {
	f := newFleet(t)
	f.Spawn("--name", "a", "--", "sh", "-c", `printf '\033]7501;state=idle\007Delete it? [y/n] '; exec cat`)
	f.Run("session", "prompt", "a", "yes, and add tests")
	f.Await("a", func(s api.Session) bool { return s.QueueStuck })
	f.Refused("prompt held: it asks a question", "session", "wait", "a", "--timeout", "0.1")
	cockpit(f).Await("1 held: it asks", "prompt held: it asks a question").Type("U").Await("• yes, and add tests").Type("x").AwaitGone("held")
}

func TestARestartThatCannotResumeOffersANewConversation(t *testing.T) {
	f := newFleet(t)
	// It has a turn, and never says which conversation that was in.
	f.Write(filepath.Join(f.Home.Config, "agents", "mute.toml"), `command = ["sh", "-c", "echo working; read _"]
		launch.resume = ["{conversation}"]`)
	was := f.Spawn("--name", "a", "--agent", "mute")
	f.AwaitScreen("a", "working")
	f.Await("a", func(s api.Session) bool { return s.State == fleet.Waiting })
	f.Run("session", "stop", "a")
	cockpit(f).Await("exited").Type("R").Await("Restart a afresh?", "has not said").Type("f")
	f.Await("a", func(s api.Session) bool { return s.PID != was.PID })
}
