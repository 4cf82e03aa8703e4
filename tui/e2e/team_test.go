package e2e

import (
	"errors"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/termtest"
)

// installAgent makes any command an agent, when it is spawned with --agent any.
func installAgent(f *sandbox.Fleet) {
	f.Write(filepath.Join(f.Home.Config, "agents", "any.toml"), `command = ["env"]`)
}

func TestAnsweringAWorkerFromItsManagersRow(t *testing.T) {
	f := newFleet(t)
	installAgent(f)
	lead := f.Puppet("lead", "--agent", "any")
	lead.Become(fleet.Working)
	schema := f.As(lead.ID).Puppet("schema", "--agent", "any")
	schema.Become(fleet.Working)
	lead.Become(fleet.Waiting, "I have handed it out.")
	term := cockpit(f).Await("◎ M 1 lead", "waits for its team")

	schema.Do("echo this drops a column")
	schema.Say("blocked:kind=permission", "make migrate")
	schema.Do(`read -r answer; echo "answered $answer"`)
	schema.Say("working")
	term.AwaitColour("schema asks: make migrate", termtest.Red).AwaitColour("○ W 2 └ schema", termtest.Slate)
	term.Type("p").Await("Answer schema, lead's Worker", "this drops a column").Type("yes\r").AwaitGone("needs you")
	f.AwaitScreen("schema", "answered yes")

	f.As(lead.ID).Run("session", "raise", "Which currency?")
	term.Await("asks: Which currency?").Type("p").Await("It asks: Which currency?").Type("\ry").AwaitGone("needs you")
}

func TestTheDigestAfterARebootContinuesWhatWasCutOff(t *testing.T) {
	f := newFleet(t)
	installAgent(f)
	f.Configure(`dashboard.digest_after = "1ms"`)
	f.Spawn("--name", "fixtures", "--agent", "any", "--", "sh", "-c", `report() { printf '\033]7501;state=%s\007' "$1"; }
		report idle; while read -r line; do report working; echo "heard $line"; done`)
	f.Run("session", "prompt", "fixtures", "begin")
	f.AwaitState("fixtures", fleet.Working)
	f.Home.MarkSeen()
	servers := f.TmuxServers()
	f.KillDaemon()
	f.EndAll(syscall.SIGKILL, servers...)
	f.Await("fixtures", func(s api.Session) bool { return s.Lost })

	term := cockpit(f).Await("Cut off fixtures was working when the machine stopped", "c continue")
	term.Type("c").Await("heard Director: your turn was cut off").AwaitGone("Restore the fleet?")
}

func TestTheDigestOnComingBackLeadsToASession(t *testing.T) {
	f := newFleet(t)
	f.Configure(`dashboard.digest_after = "1ms"`)
	echo(f, "first")
	asker := f.Puppet("asker")
	asker.Become(fleet.Working)
	term := cockpit(f).Await("2 asker")
	opened := time.Now()
	asker.Become(fleet.Blocked, "Which branch?")
	term.Await("1 needs you").Type("g").Await("Needs you asker has a question: Which branch?")
	term.Mouse(termtest.Click, "has a question").Await("▌● 2 asker")
	if seen := f.Home.LastSeen(); seen.Before(opened.Add(-time.Second)) {
		t.Errorf("the person was last seen at %v", seen)
	}
}

func TestAServiceAndTheOrderOfTasks(t *testing.T) {
	f := newFleet(t)
	term := cockpit(f).Await("No sessions yet")
	term.Type("n\tweb\t\t").Await("‹ shell ›").Press("Left").Await("Command").Type("\r").Await("a service needs a command")
	term.Type("\techo listening; exec cat\r").Await("listening", "web running")
	if !f.Session("web").Service {
		t.Error("it is no service")
	}
	term.Type("MnShop\r").Await("▌▾ Shop").Type("tBuild\r").Await("· Build").Type("Ship\r").Await("· Ship")
	term.Type("ship\ro\r").Await("[x] Build").Press("Escape").Await("· 2 Ship waits for 1")

	// The selection stays on a task that moves.
	term.Press("Down", "S-Up")
	sandbox.Eventually(t, func() error {
		if list := f.Run("mission", "task", "list", "Shop"); strings.Index(list, "Ship") > strings.Index(list, "Build") {
			return errors.New(list)
		}
		return nil
	})
	term.Press("C-r").Await("Rename task 2").Type(" it\r").Await("· 2 Ship it waits for 1")
}
