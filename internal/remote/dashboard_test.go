//go:build ssh

package remote_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/termtest"
)

// echo spawns a session that is ready, and answers each line with its name and that line.
func echo(f *sandbox.Fleet, name string) {
	f.Spawn("--name", name, "--", "sh", "-c",
		`printf '\033]7501;state=idle\007this is %s\n' "$0"; while read -r line; do echo "$0 heard $line"; done`, name)
}

func TestTwoBoxesOnOneRail(t *testing.T) {
	laptop := newLaptop(t)
	big, lab := laptop.AddBox("big"), laptop.AddBox("lab")
	laptop.Puppet("notes").Become(fleet.Ready)
	echo(big.Fleet, "schema")
	lab.Run("mission", "create", "Billing")
	design := lab.Puppet("design", "--mission", "Billing")
	design.Become(fleet.Working)
	lab.As(design.ID).Puppet("tests").Become(fleet.Waiting)

	term := termtest.OpenInTmux(laptop.Fleet, 140, 30, "set -s escape-time 0", "director").
		Await("▾ Billing @lab", "◇ 1 notes", "◇ 1 schema @big").
		AwaitColour("◐ M 1 design", termtest.Blue).AwaitColour("○ W 2 └ tests", termtest.Slate)

	term.Type("G").Await("▌◇ 1 schema", "this is schema").Type("ra").Await("◇ A 1 schema @big")
	if there, here := big.Session("1").DeclaredRole, laptop.Session("1").DeclaredRole; there != fleet.Architect || here != "" {
		t.Errorf("declared %q there and %q here", there, here)
	}

	term.Press("Enter").Await("F12 back").Type("hello\r~.\r").Await("schema heard hello", "schema heard ~.").Press("F12")
	sandbox.Eventually(t, func() error { return equal(term.Tmux("display-message", "-p", "#{pane_id}"), "%0") })
	term.Press("Escape").Await("schema · Architect")

	big.Cut()
	term.Await("schema @big stale", "Cannot reach big").Press("Enter").Await("once big is back")
	design.Say("blocked:kind=question")
	term.AwaitColour("● M 1 design", termtest.Red).Await("● 1 needs you").AwaitOutput("design @lab needs you")
	big.Run("session", "prompt", "schema", "while away")
	termtest.Open(laptop.Fleet, 120, 30, "director").Await("schema @big stale").Close()

	big.Mend()
	term.AwaitGone("stale").AwaitGone("Cannot reach").Await("schema heard while away")
	if n := lab.Connections(); n != 1 {
		t.Errorf("there were %d connections to the box that was never cut off", n)
	}
}

func TestHostsComeAndGoUnderAnOpenDashboard(t *testing.T) {
	laptop := newLaptop(t)
	term := termtest.Open(laptop.With("SECRET=laptop's"), 120, 30, "director").Await("No sessions yet")
	big := laptop.AddBox("big")
	echo(big.Fleet, "schema")
	term.Await("schema @big").Type("n\tnew\t").Await("this machine").Press("Right").Await("‹ big ›").Type("\t~\r").Await("▌◇ 2 new @big")
	big.Run("session", "prompt", "new", `echo "[$BOX|$SECRET|$PWD]"`)
	term.Await("[big||" + big.Dir + "]")

	// Nothing but the dashboard starts either daemon again.
	big.KillDaemon()
	laptop.KillDaemon()
	sandbox.Eventually(t, func() error {
		name := "tables"
		_, err := api.ChangeSession.Call(t.Context(), big.Client(), api.SessionChange{Session: "1", Name: &name})
		return err
	})
	term.Await("tables @big").AwaitGone("stale")

	laptop.Run("host", "remove", "big")
	term.Await("No sessions yet")
}

func TestOneHostAlone(t *testing.T) {
	laptop := newLaptop(t)
	echo(laptop.Fleet, "notes")
	echo(laptop.AddBox("big").Fleet, "schema")
	term := termtest.Open(laptop.Fleet, 120, 30, "director", "--host", "Big").Await("▌◇ 1 schema @big").AwaitGone("notes")
	term.Press("Enter").Await("F12 back", "schema @big").Type("hello\r").Await("schema heard hello").AwaitGone("notes")
}

func TestAClonedBoxKeepsItsOwnSessions(t *testing.T) {
	laptop := newLaptop(t)
	big, clone := laptop.NewBox("big"), laptop.NewBox("clone")
	echo(big.Fleet, "schema")
	big.Run("session", "stop", "schema")
	big.Run("daemon", "stop")
	database, _ := os.ReadFile(big.Home.Database())
	clone.Write(clone.Home.Database(), string(database))
	laptop.Run("host", "add", "big", "big")
	laptop.Run("host", "add", "clone", "clone")

	termtest.Open(laptop.Fleet, 120, 30, "director").Await("schema @big", "schema @clone").
		Type("Ge\x15copy\r").Await("copy @clone", "schema @big")
	if ours, theirs := big.Session("1"), clone.Session("1"); ours.ID != theirs.ID || ours.Name != "schema" || theirs.Name != "copy" {
		t.Errorf("got %+v and %+v", ours, theirs)
	}
}

func TestALoginThatHangsStallsNothing(t *testing.T) {
	laptop := newLaptop(t)
	slow := laptop.NewBox("slow")
	slow.Write(".profile", "exec cat")
	laptop.Write(filepath.Join(laptop.Home.State, "hosts.toml"), "[[host]]\nname = 'slow'\ndestination = 'slow'\n")
	echo(laptop.Fleet, "notes")
	termtest.Open(laptop.Fleet, 120, 30, "director").Await("1 notes").Type("ra").Await("◇ A 1 notes", "the login does not finish").
		Press("Escape").AwaitGone("Cannot reach")
}

func equal(got, want string) error {
	if got != want {
		return fmt.Errorf("got %q, want %q", got, want)
	}
	return nil
}
