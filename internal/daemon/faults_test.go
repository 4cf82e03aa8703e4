package daemon_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"director/fleet"
	"director/internal/api"
	"director/internal/system/proc"
	"director/internal/testkit/sandbox"
)

// wiring is all that must outlast a fault.
func wiring(f *sandbox.Fleet) (all string) {
	for _, s := range list(f) {
		all += fmt.Sprintln(s.ID, s.Number, s.Name, s.Supervisor, s.Parent, s.DeclaredRole, s.Mission, s.State.Ended())
	}
	return all
}

// chain is an Architect, a Worker under it and one under that, on a mission. Each waits, at every launch.
func chain(f *sandbox.Fleet) {
	f.Run("mission", "create", "Billing")
	program := f.Write("waits", `printf '\033]7501;state=done\a'; exec cat`)
	// The Workers are the older, so that going by number would restore them first.
	f.Spawn("--name", "low", "--mission", "billing", "--", program)
	f.Spawn("--name", "middle", "--mission", "billing", "--", program)
	f.Spawn("--name", "top", "--role", "architect", "--mission", "billing", "--", program)
	f.Run("session", "supervisor", "low", "middle")
	f.Run("session", "supervisor", "middle", "top")
	f.Run("session", "wait", "low", "middle", "top")
}

func TestSessionsOutliveTheDaemon(t *testing.T) {
	f := newFleet(t)
	chain(f)
	before := fmt.Sprint(list(f))
	f.KillDaemon()
	equal(t, fmt.Sprint(list(f)), before)
	f.Run("daemon", "stop")
	equal(t, f.Daemon().Running, false)
	equal(t, strings.Contains(f.Run("daemon", "status", "--json"), `"pid": null`), true)
	equal(t, fmt.Sprint(list(f)), before)
}

func TestAnEmptyFleetLeavesNothingRunning(t *testing.T) {
	f := newFleet(t)
	for _, end := range []func(){func() { f.Run("daemon", "stop") }, f.KillDaemon} {
		f.Spawn("--", "cat")
		servers := f.TmuxServers()
		f.Run("session", "stop", fmt.Sprint(len(list(f))))
		end()
		f.EndAll(0, servers...)
	}
}

func TestRestoreAfterARebootTurnsNoWorkerRed(t *testing.T) {
	f := newFleet(t)
	chain(f)
	f.Spawn("--name", "done", "--", "true")
	f.AwaitState("done", fleet.Exited)
	before, sessions, servers := wiring(f), list(f), f.TmuxServers()
	f.KillDaemon()
	f.EndAll(syscall.SIGKILL, servers...)
	for _, s := range sessions[:3] {
		if p, err := proc.Find(s.PID); err == nil {
			must(t, p.Wait(t.Context()))
		}
	}
	equal(t, f.Session("low").Lost, true)

	watching, reds := make(chan struct{}), make(chan string, 1)
	go func() {
		first, red := true, ""
		_ = api.Watch(t.Context(), f.Client(), func(s api.Snapshot) error {
			if first {
				first = false
				close(watching)
			}
			for _, worker := range s.Sessions[:2] {
				if worker.Attention == fleet.NeedsYou {
					red += worker.Name
				}
			}
			if s.Sessions[0].State == fleet.Waiting && s.Sessions[1].State == fleet.Waiting {
				return context.Canceled
			}
			return nil
		})
		reds <- red
	}()
	<-watching
	equal(t, len(sandbox.JSON[[]api.Session](f, "restore")), 3)
	equal(t, <-reds, "")
	equal(t, wiring(f), before)
	equal(t, f.Run("restore", "--json"), "[]\n")
}

func TestAKilledTmuxServerLeavesNobodyUnlisted(t *testing.T) {
	f := newFleet(t)
	f.Spawn("--name", "plain", "--", "cat")
	stubborn := f.Puppet("stubborn")
	stubborn.Do("trap '' HUP")
	stubborn.Become(fleet.Working)
	survivor := process(t, stubborn.PID)
	f.EndAll(syscall.SIGKILL, f.TmuxServers()...)
	equal(t, f.AwaitState("plain", fleet.Crashed).Lost, true)
	equal(t, f.AwaitState("stubborn", fleet.Crashed).Lost, true)
	equal(t, survivor.Alive(), false)

	// The next server has a keeper again.
	next := f.Puppet("next")
	next.Become(fleet.Working)
	awaitKeeper(f, 1)
	f.KillDaemon()
	next.Say("done", "heard")
	next.Do("echo >said")
	awaitFile(f, "said")
	f.Await("next", func(s api.Session) bool { return s.Detail == "heard" })
}

func TestRestoreRightAfterTmuxEndsLeavesNobodyBehind(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			f := newFleet(t)
			// Each takes a hang-up its own way: by dying, by failing, by succeeding, or not at all.
			for _, trap := range slices.Repeat([]string{"-", "exit 1", "exit 0", ""}, 5) {
				s := f.Spawn("--", "sh", "-c", `trap "$0" HUP; sleep 1000 & echo set; wait`, trap)
				f.AwaitScreen(string(s.ID), "set")
			}
			before := wiring(f)
			f.EndAll(signal, f.TmuxServers()...)
			equal(t, len(sandbox.JSON[[]api.Session](f, "restore")), 20)
			equal(t, wiring(f), before)
		})
	}
}

func awaitKeeper(f *sandbox.Fleet, replacements int) {
	sandbox.Eventually(f.T, func() error {
		if log, _ := os.ReadFile(f.Home.Log()); bytes.Count(log, []byte("replaced the keeper")) < replacements {
			return errors.New("the keeper was not replaced")
		}
		return nil
	})
}

func TestWithoutItsKeeperTheFleetErrsTowardNeedingInput(t *testing.T) {
	f := newFleet(t)
	p := f.Puppet("p")
	p.Become(fleet.Working)
	f.Kill(f.KeeperPID())
	awaitKeeper(f, 1)
	keeper := f.KeeperPID()
	f.KillDaemon()
	f.Kill(keeper)
	p.Say("done")
	p.Do("echo >said")
	awaitFile(f, "said")
	f.AwaitState("p", fleet.Waiting)
	f.KillDaemon()
	equal(t, f.Session("p").State, fleet.Waiting)
	p.Become(fleet.Working)
}

func TestASuspendedTmuxKillsNobody(t *testing.T) {
	f := newFleet(t)
	chain(f)
	before, servers := wiring(f), f.TmuxServers()
	for _, server := range servers {
		server.Signal(syscall.SIGSTOP)
	}
	f.Refused("suspended", "session", "buffer", "top")
	f.KillDaemon()
	equal(t, wiring(f), before)
	for _, server := range servers {
		server.Signal(syscall.SIGCONT)
	}
	f.Puppet("next").Become(fleet.Working)
	equal(t, strings.HasPrefix(wiring(f), before), true)
	equal(t, fmt.Sprint(f.TmuxServers()[:4]), fmt.Sprint(servers))
}

func TestProgramsAndHooksGoOnWhileTheDaemonIsSuspended(t *testing.T) {
	f := newFleet(t)
	p := f.Puppet("p")
	p.Become(fleet.Working)
	daemon := f.Process(f.Daemon().PID)
	daemon.Signal(syscall.SIGSTOP)
	p.Do(`seq 300000; echo '{"hook_event_name": "Stop"}' | director _note . && echo >printed`)
	p.Say("done")
	awaitFile(f, "printed")
	daemon.Signal(syscall.SIGCONT)
	f.AwaitState("p", fleet.Waiting)
}

func TestSocketsThatACleanerTookComeBack(t *testing.T) {
	f := newFleet(t)
	chain(f)
	before, server := wiring(f), f.Daemon().TmuxPID
	must(t, os.RemoveAll(f.Home.Run))
	equal(t, wiring(f), before)
	f.Puppet("next").Become(fleet.Working)
	equal(t, f.Daemon().TmuxPID, server)
	f.Run("session", "buffer", "top")
}

func TestADamagedDatabaseIsRecovered(t *testing.T) {
	for name, backup := range map[string]bool{"from a stale backup and the panes": true, "from the panes alone": false} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t)
			f.Run("mission", "create", "In the backup")
			f.Run("daemon", "stop")
			stale, err := os.ReadFile(f.Home.Database() + ".backup")
			must(t, err)
			chain(f)
			before := wiring(f)
			f.Run("session", "rename", "middle", "renamed")
			awaitLabel(f, "renamed", "renamed")
			f.KillDaemon()
			must(t, os.Truncate(f.Home.Database(), 9000))
			must(t, os.Remove(f.Home.Database()+".backup"))
			if backup {
				f.Write(f.Home.Database()+".backup", string(stale))
			}

			if told := f.Try("session", "list").Stderr; !strings.Contains(told, "damaged") {
				t.Errorf("the user was told %q", told)
			}
			equal(t, wiring(f), strings.Replace(before, "middle", "renamed", 1))
			equal(t, strings.Contains(f.Run("mission", "list"), "In the backup"), backup)
			setAside, _ := filepath.Glob(f.Home.Database() + ".damaged-*")
			equal(t, len(setAside), 1)
			equal(t, f.Spawn("--", "cat").Number, 4)
		})
	}
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	f := newFleet(t)
	f.Run("mission", "create", "m")
	f.Run("daemon", "stop")
	db, err := bolt.Open(f.Home.Database(), 0o600, nil)
	must(t, err)
	must(t, db.Update(func(tx *bolt.Tx) error { return tx.Bucket([]byte("meta")).Put([]byte("format"), []byte("99")) }))
	must(t, db.Close())
	before, _ := os.ReadFile(f.Home.Database())
	f.Refused("newer Director", "session", "list")
	after, _ := os.ReadFile(f.Home.Database())
	equal(t, bytes.Equal(before, after), true)
}

func TestTheBinaryIsReplacedInBothDirectionsAndMoved(t *testing.T) {
	f := newFleet(t)
	binary, err := os.ReadFile(sandbox.Binary(t))
	must(t, err)
	newer := f.Write("newer/director", string(binary)+"a later build")
	must(t, os.Chtimes(newer, time.Time{}, time.Now().Add(time.Hour)))
	p := f.Puppet("p")
	p.Become(fleet.Working)
	old := f.Daemon().PID

	upgrade := exec.Command(newer, "session", "list")
	upgrade.Env = f.Env
	must(t, upgrade.Run())
	upgraded := f.Daemon().PID
	must(t, os.Remove(newer))
	p.Do("director session rename one")
	p.Become(fleet.Waiting)
	equal(t, upgraded != old && f.Daemon().PID == upgraded && f.Session("one").PID == p.PID, true)

	f.Run("daemon", "stop")
	f.Run("session", "list")
	downgraded := f.Daemon().PID
	p.Do("director session rename two")
	p.Become(fleet.Working)
	equal(t, f.Daemon().PID == downgraded && f.Session("two").PID == p.PID, true)
}

func TestAnOrderlyShutdownLeavesSessionsToRestore(t *testing.T) {
	f := newFleet(t)
	chain(f)
	before := wiring(f)
	var all []proc.Process
	for _, s := range list(f) {
		all = append(all, process(t, s.PID))
	}
	f.EndAll(syscall.SIGTERM, slices.Concat(all, []proc.Process{f.Process(f.Daemon().PID)}, f.TmuxServers())...)
	f.Run("restore")
	equal(t, wiring(f), before)
}
