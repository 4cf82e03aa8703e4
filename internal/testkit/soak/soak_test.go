//go:build soak && linux

package soak

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"director/internal/api"
	"director/internal/system/proc"
	"director/internal/terminals/tmux"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/standin"
)

var (
	kills = flag.Int("kills", 1000, "how often the daemon is killed")
	seed  = flag.Uint64("seed", 1, "chooses every action and fault, though not how they interleave")
)

const crews = 3

func TestMain(m *testing.M) { sandbox.Main(m) }

// soak is what the crews and the saboteur share.
type soak struct {
	*sandbox.Fleet
	dashboard *sandbox.Console
	// era is odd while a tmux server is being killed. A notice may then be on its way to anybody.
	era atomic.Int64
	// killedServers has the api.PID of each. No other server's session may die.
	killedServers          sync.Map
	acknowledged, cutShort atomic.Int64
}

func TestSoak(t *testing.T) {
	s := &soak{Fleet: sandbox.New(t)}
	standin.Install(s.Fleet, standin.BeginTurn())
	var all []*crew
	for i := range crews {
		all = append(all, newCrew(s, i))
	}
	working := func(during func()) {
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer stop()
		for _, c := range all {
			running.Go(func() {
				for ctx.Err() == nil && !t.Failed() {
					c.act()
				}
			})
		}
		during()
	}
	// rest checks all that was acknowledged, and measures the fleet with the same sessions each time.
	rest := func() usage {
		for _, c := range all {
			c.disband()
		}
		s.checkNoneRunsUnlisted()
		return s.usage()
	}
	s.dashboard = s.Console()
	saboteur := &saboteur{soak: s, random: rand.New(rand.NewPCG(*seed, crews)), done: map[string]int{}}

	// tmux is killed in the first half only, so that it and the keeper can age in the second.
	working(func() { saboteur.run(*kills/2, true) })
	young, keeper := rest(), s.KeeperPID()
	working(func() { saboteur.run(*kills-*kills/2, false) })
	if s.KeeperPID() != keeper {
		t.Error("the keeper was replaced, though nobody killed it")
	}
	s.checkFlat("over the kills", young, rest(), "tmux", "keeper")

	calm := func() {
		for target := s.acknowledged.Load() + int64(2**kills); s.acknowledged.Load() < target && !t.Failed(); {
			time.Sleep(10 * time.Millisecond)
		}
	}
	working(calm)
	young = rest()
	working(calm)
	s.checkFlat("with no kills", young, rest(), "daemon", "dashboard", "tmux", "keeper")
	t.Logf("seed %d: %d changes acknowledged and %d cut short, under %v", *seed, s.acknowledged.Load(), s.cutShort.Load(), saboteur.done)
}

type saboteur struct {
	*soak
	random *rand.Rand
	done   map[string]int
}

func (s *saboteur) pause(most time.Duration) { time.Sleep(time.Duration(s.random.Int64N(int64(most)))) }

func (s *saboteur) run(kills int, tmuxToo bool) {
	for i := 1; i <= kills && !s.T.Failed(); i++ {
		s.pause(300 * time.Millisecond)
		switch roll := s.random.IntN(30); {
		case tmuxToo && i%25 == 0:
			s.killServers(s.servers())
		case tmuxToo && i%10 == 0:
			s.killServers(s.servers()[:1])
		case roll == 0:
			s.suspend("tmux", s.servers()[0])
		case roll == 1:
			s.suspend("daemon", s.daemon())
		case roll == 2:
			dashboard, _ := proc.Find(s.dashboard.PID())
			s.suspend("dashboard", dashboard)
		case roll < 6:
			s.dashboard.Close()
			s.dashboard = s.Console()
			s.done["dashboard kills"]++
		}
		s.kill("daemon", s.daemon())
	}
}

// servers are the tmux servers, in a random order.
func (s *saboteur) servers() []proc.Process {
	servers := []proc.Process{tmux.SharedProcess(s.Home)}
	for _, session := range insist[[]api.Session](s.Fleet, "session", "list") {
		if server, err := proc.Find(int(session.TmuxPID)); err == nil {
			servers = append(servers, server)
		}
	}
	s.random.Shuffle(len(servers), func(i, j int) { servers[i], servers[j] = servers[j], servers[i] })
	return servers
}

func (s *saboteur) killServers(servers []proc.Process) {
	s.era.Add(1)
	defer s.era.Add(1)
	for _, server := range servers {
		s.killedServers.Store(api.PID(server.PID), true)
		s.kill("tmux", server)
	}
}

func (s *saboteur) daemon() (daemon proc.Process) {
	sandbox.Eventually(s.T, func() (err error) {
		daemon, err = proc.Find(s.Home.DaemonPID())
		return err
	})
	return daemon
}

func (s *saboteur) kill(name string, p proc.Process) {
	p.Signal(syscall.SIGKILL)
	_ = p.Wait(s.T.Context())
	s.done[name+" kills"]++
}

func (s *saboteur) suspend(name string, p proc.Process) {
	p.Signal(syscall.SIGSTOP)
	s.pause(time.Second)
	p.Signal(syscall.SIGCONT)
	s.done[name+" suspensions"]++
}

// processes finds the fleet's among the machine's, without asking Director.
func (s *soak) processes(name string) (pids []int) {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		command, _ := os.ReadFile(filepath.Join(folder, "comm"))
		env, _ := os.ReadFile(filepath.Join(folder, "environ"))
		if string(command) == name+"\n" && strings.Contains(string(env), "HOME="+s.Dir+"\x00") {
			pid, _ := strconv.Atoi(filepath.Base(folder))
			pids = append(pids, pid)
		}
	}
	return pids
}

func (s *soak) checkNoneRunsUnlisted() {
	sandbox.Eventually(s.T, func() error {
		listed := sandbox.JSON[[]api.Session](s.Fleet, "session", "list")
		var alive []int
		for _, session := range listed {
			if !session.State.Ended() {
				alive = append(alive, session.PID)
			}
		}
		running := s.processes("cat")
		slices.Sort(alive)
		slices.Sort(running)
		if !slices.Equal(running, alive) {
			return fmt.Errorf("the processes %v run, and %v are listed", running, alive)
		}
		if servers := len(s.processes("tmux: server")); len(listed) != crews || servers != crews+1 {
			return fmt.Errorf("%d sessions and %d tmux servers are left of %d Supervisors and a keeper", len(listed), servers, crews)
		}
		return nil
	})
}
