//go:build upgrade

package daemon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

// released is a fleet whose commands are those of Director 0.1, which `task test:upgrade` builds.
func released(t *testing.T) (old, upgraded *sandbox.Fleet) {
	binary := os.Getenv("DIRECTOR_RELEASED_BINARY")
	if binary == "" {
		t.Fatal("run this by `task test:upgrade`")
	}
	upgraded = newFleet(t)
	return upgraded.Using(binary), upgraded
}

func TestUpgradeTakesOverALiveFleet(t *testing.T) {
	old, f := released(t)
	boss := spawnToy(old, "boss")
	w, quiet := spawnToy(old.As(boss.ID), "w"), old.Puppet("quiet")
	watched := old.Spawn("--name", "watched", "--", "sh", "-c", `printf '\033[?1004hlast words'; stty -echo; read line; exit 3`)
	old.Spawn("--name", "ended", "--", "echo", "old screen")
	old.AwaitState("ended", fleet.Exited)
	prompt(old, "w", "work")
	prompt(old, "w", "queued before")
	quiet.Become(fleet.Working)
	before, shared, oldKeeper, oldViewer := wiring(old), old.Daemon(), process(t, old.KeeperPID()), view(old, "watched")
	equal(t, shared.Version, "0.1.0")

	equal(t, wiring(f), before)
	equal(t, f.Daemon().PID != shared.PID, true)
	for _, s := range []api.Session{boss, w, quiet.Session, watched} {
		now := f.Session(s.Name)
		equal(t, fmt.Sprint(now.PID, now.TmuxPID), fmt.Sprint(s.PID, shared.TmuxPID))
	}
	f.AwaitScreen("ended", "old screen")
	f.EndAll(0, oldKeeper)

	// They can be prompted and heard, by the commands of either version, and across the daemon's death.
	f.Run("session", "interrupt", "w")
	wait(f, "w")
	equal(t, prompt(old, "w", "after").Submitted, true)
	wait(f, "w")
	equal(t, took(f, w), "work|queued before|after")
	awaitKeeper(f, 1)
	f.KillDaemon()
	quiet.Say("done", "heard")
	quiet.Do("echo >said")
	awaitFile(f, "said")
	old.Refused("newer Director", "session", "list")
	f.Await("quiet", func(s api.Session) bool { return s.Detail == "heard" })

	// One that ends while it is watched, or is restarted, takes no other with it.
	oldViewer.Type("\r")
	equal(t, f.AwaitState("watched", fleet.Crashed).Detail, "exit status 3")
	oldViewer.Wait()
	f.AwaitScreen("watched", "last words")
	viewer := view(f, "w")
	restarted := sandbox.JSON[api.Session](f, "session", "restart", "w")
	viewer.Wait()
	equal(t, restarted.TmuxPID != shared.TmuxPID && f.Process(shared.TmuxPID).Alive() && process(t, boss.PID).Alive(), true)

	// The shared server takes only its own.
	f.EndAll(syscall.SIGKILL, f.Process(shared.TmuxPID))
	equal(t, len(sandbox.JSON[[]api.Session](f, "restore")), 2)
	equal(t, f.Session("w").PID, restarted.PID)
}

func TestUpgradeAfterARebootOffersToRestore(t *testing.T) {
	old, f := released(t)
	chain(old)
	before, server := wiring(old), old.Process(old.Daemon().TmuxPID)
	old.KillDaemon()
	old.EndAll(syscall.SIGKILL, server)
	equal(t, len(sandbox.JSON[[]api.Session](f, "restore")), 3)
	equal(t, wiring(f), before)
}

func TestUpgradeRecoversSessionsFromTheirOldTags(t *testing.T) {
	old, f := released(t)
	p := old.Puppet("p")
	old.KillDaemon()
	must(t, os.Truncate(filepath.Join(f.Home.State, "fleet.db"), 9000))
	equal(t, f.Session("p").PID, p.PID)
	p.Say("done")
	f.AwaitState("p", fleet.Waiting)
}
