//go:build bench && linux

package bench

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/standin"
)

// red is how the dark theme's needs-you colour is written.
const red = "38;2;239;68;68"

const samples = 40

func BenchmarkFleet(b *testing.B) {
	var r report
	for _, size := range []int{10, 200, 1000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			r.add("Sessions", "%.0f", float64(size))
			measure(b, &r, size)
		})
	}
	r.print()
}

// populate spawns sessions that are at their prompts, each in a worktree, in teams of ten. Each team has a
// mission with a budget. All are stand-ins for agents but the first, which is a plain program that reports its state.
func populate(f *sandbox.Fleet, size int) (sessions []api.Session) {
	f.Configure("limits.sessions = 2000\nusage.reserve_percent = 80\nworktrees.check = 'true'\n")
	standin.InstallMetered(f, standin.Idle())
	var repository string
	for i := range size {
		if i%100 == 0 {
			repository = f.Repository(fmt.Sprint("repository-", i/100))
		}
		req := api.SpawnRequest{Dir: repository, WorktreeWish: api.WorktreeWish{Worktree: true}, Env: f.Env, Agent: standin.Name, Name: fmt.Sprintf("session-%04d", i)}
		if i == 0 {
			req.Agent, req.Args = "", []string{"sh", "-c", `printf '\033]7501;state=idle\a'; exec cat`}
		}
		if i%10 != 0 {
			req.Supervisor = fmt.Sprintf("session-%04d", i/10*10)
		} else {
			req.Mission = fmt.Sprintf("mission-%03d", i/10)
			f.Run("mission", "create", req.Mission)
			f.Run("mission", "budget", req.Mission, "1000")
		}
		s, err := api.Spawn.Call(f.T.Context(), f.Client(), req)
		if err != nil {
			f.T.Fatal(err)
		}
		sessions = append(sessions, s)
	}
	f.AwaitState(sessions[size-1].Name, fleet.Ready)
	return sessions
}

func programsOf(sessions []api.Session) (pids []int) {
	for _, s := range sessions {
		pids = append(pids, s.PID)
	}
	return pids
}

// cockpit is a fleet with a dashboard open.
type cockpit struct {
	*sandbox.Fleet
	b         *testing.B
	dashboard *sandbox.Console
	ttys      []*os.File

	daemon, keeper int
	servers        []int
}

func (c *cockpit) findProcesses() {
	c.daemon, c.keeper = int(c.Daemon().PID), c.KeeperPID()
	for _, server := range c.TmuxServers() {
		c.servers = append(c.servers, server.PID)
	}
}

func (c *cockpit) ownCPU() time.Duration { return c.CPU(c.daemon, c.keeper, c.dashboard.PID()) }

func (c *cockpit) gitCPU() time.Duration { return childrenCPU(c.b, c.daemon) }

func (c *cockpit) tmuxCPU() time.Duration { return c.CPU(c.servers...) }

// megabytes sums a field of the memory of everything of Director's.
func (c *cockpit) megabytes(field string) float64 {
	return c.Megabytes(field, slices.Concat([]int{c.daemon, c.keeper, c.dashboard.PID()}, c.servers)...)
}

// warmUp outlasts the timers that a change leaves behind.
const warmUp = 6 * time.Second

func measure(b *testing.B, r *report, size int) {
	c := &cockpit{Fleet: sandbox.New(b), b: b}
	sessions := populate(c.Fleet, size)
	c.ttys = openTerminals(b, programsOf(sessions))
	firstFrame := c.openDashboard()
	c.findProcesses()
	baseline := newBare(b, size)

	c.awaitMeasurements(sessions[0])
	r.add("Idle CPU, % of a core: Director", "%.2f", load(func() time.Duration { return c.ownCPU() + c.tmuxCPU() + c.gitCPU() }))
	r.add("Idle CPU: bare tmux / the poller", "%.2f", load(baseline.cpu), baseline.pollerLoad())

	parts, memory := c.measureBusy(lastTenth(sessions))
	busy, bare := parts[0]+parts[1]+parts[2]+parts[3], baseline.busyLoad(b)
	r.add("CPU with a tenth at work: Director / bare tmux", "%.1f", busy, bare)
	r.add("Director as a share of bare tmux", "%.2f", busy/bare)
	r.add("Of which daemon, keeper and dashboard / tmux / viewers / git", "%.1f", parts...)
	r.add("Proportional MB meanwhile, tmux included / allowed", "%.0f", memory, float64(45+2*size))

	toRed := c.timeToRed(200)
	r.add("A report until the rail is red, ms: median / p99", "%.0f", toRed.median(), toRed.percentile(99))
	stop := flood(c.ttys[size-1])
	toRed = c.timeToRed(100)
	stop()
	r.add("The same while another session floods", "%.0f", toRed.median(), toRed.percentile(99))
	keys := c.timeKeys()
	r.add("A key until its frame, ms: median / p99", "%.0f", keys.median(), keys.percentile(99))
	r.add("Start until the first full frame, ms", "%.0f", firstFrame.median())

	var list, version, spawn, newSession timings
	for range samples {
		list.run(b, c.Command("session", "list", "--json"))
		version.run(b, c.Command("version"))
	}
	r.add("`session list --json` / `version`, ms", "%.1f", list.median(), version.median())
	for range samples / 2 {
		spawn.run(b, c.Command("session", "spawn", "--", "cat"))
		newSession.run(b, baseline.newSession("cat"))
	}
	r.add("`session spawn` / bare `tmux new-session`, ms", "%.1f", spawn.median(), newSession.median())
	r.add("Resident MB: daemon / dashboard", "%.1f", c.Megabytes("Rss", c.daemon), c.Megabytes("Rss", c.dashboard.PID()))
}

// awaitMeasurements waits until git has looked at each new session. That goes in batches with long
// pauses between them, and the plain program's turn puts it in the last.
func (c *cockpit) awaitMeasurements(plain api.Session) {
	c.Write(filepath.Join(plain.Dir, "new"), "")
	say(c.ttys[0], "working")
	c.AwaitState(plain.Name, fleet.Working)
	say(c.ttys[0], "done")
	for c.Session(plain.Name).FilesChanged == 0 {
		time.Sleep(time.Second)
	}
	for used := time.Duration(-1); used != c.gitCPU(); time.Sleep(warmUp) {
		used = c.gitCPU()
	}
}

// measureBusy has the sessions work while viewers come and go. It gives the loads of Director's own
// processes, of tmux, of the viewers and of git, and the memory of the first two.
func (c *cockpit) measureBusy(sessions []api.Session) (loads []float64, megabytes float64) {
	defer work(lastTenth(c.ttys))()
	defer c.spend(sessions)()
	viewing, stop := viewers(c.Fleet, func(i int) *exec.Cmd {
		return c.Command("session", "attach", sessions[i%len(sessions)].Name)
	}, "\x1d")
	defer stop()
	time.Sleep(warmUp)
	loads = make([]float64, 4)
	var watching sync.WaitGroup
	for i, clock := range []func() time.Duration{c.ownCPU, c.tmuxCPU, viewing, c.gitCPU} {
		watching.Go(func() { loads[i] = load(clock) })
	}
	watching.Wait()
	if s := c.Session(sessions[0].Name); s.State != fleet.Working || !s.Usage.CostUSD.Known {
		c.b.Fatalf("a stand-in at work is %+v", s)
	}
	if !slices.ContainsFunc(sessions, func(s api.Session) bool { return c.Session(s.Name).FilesChanged > 0 }) {
		c.b.Fatal("no worktree was measured")
	}
	return loads, c.megabytes("Pss")
}

// spend has each session log an answer and change a file of its own every five seconds.
func (c *cockpit) spend(sessions []api.Session) (stop func()) {
	var logs []*standin.Log
	for _, s := range sessions {
		logs = append(logs, standin.LogOf(c.Fleet, sandbox.JSON[api.Explanation](c.Fleet, "session", "explain", s.Name).Conversation))
	}
	return repeat(5*time.Second/time.Duration(len(sessions)), func(i int) {
		s := sessions[i%len(sessions)]
		logs[i%len(logs)].Add(standin.UsageLine(fmt.Sprint("msg_", i), time.Now(), "", fleet.Tokens{Input: 40, Output: 900}))
		c.Write(filepath.Join(s.Dir, s.Name), strings.Repeat("a line\n", i+1))
	})
}

var growthTime = flag.Duration("growth", 5*time.Minute, "how long the memory of ten working agents is watched")

// BenchmarkGrowth has ten agents work, one of them in the preview, while viewers come and go.
func BenchmarkGrowth(b *testing.B) {
	c := &cockpit{Fleet: sandbox.New(b), b: b}
	agents := populate(c.Fleet, 11)[1:]
	c.openDashboard()
	c.dashboard.Type("j")
	c.findProcesses()
	defer work(openTerminals(b, programsOf(agents)))()
	defer c.spend(agents)()
	_, stop := viewers(c.Fleet, func(i int) *exec.Cmd { return c.Command("session", "attach", agents[i%len(agents)].Name) }, "\x1d")
	defer stop()
	var r report
	for minute := 1; minute <= int(growthTime.Minutes()); minute++ {
		time.Sleep(time.Minute)
		r.add("Minutes of work", "%.0f", float64(minute))
		r.add("Anonymous MB: everything / the tmux servers", "%.1f", c.megabytes("Anonymous"), c.Megabytes("Anonymous", c.servers...))
	}
	r.print()
}

// openDashboard times several starts, and leaves the last one open.
func (c *cockpit) openDashboard() (starts timings) {
	for range 11 {
		if c.dashboard != nil {
			c.dashboard.Close()
		}
		starts.time(func() {
			c.dashboard = c.Console()
			c.dashboard.Await("session-0009")
		})
	}
	return starts
}

func say(tty *os.File, state string) { _, _ = fmt.Fprintf(tty, "\x1b]7501;state=%s\a", state) }

// rest lets the last frame go out, and keeps samples from falling in step with the frames.
func rest() { time.Sleep(time.Duration(60+rand.N(40)) * time.Millisecond) }

func (c *cockpit) timeToRed(count int) (t timings) {
	for range count {
		c.dashboard.Forget()
		say(c.ttys[0], "working")
		c.dashboard.Await("working")
		rest()
		c.dashboard.Forget()
		t.time(func() {
			say(c.ttys[0], "done")
			c.dashboard.Await(red)
		})
		rest()
	}
	return t
}

func (c *cockpit) timeKeys() (t timings) {
	for i := range 100 {
		rest()
		c.dashboard.Forget()
		t.time(func() {
			c.dashboard.Type("jk"[i%2:][:1])
			c.dashboard.Await("▌")
		})
	}
	return t
}

func flood(tty *os.File) (stop func()) {
	stopped := make(chan struct{})
	var flooding sync.WaitGroup
	flooding.Go(func() {
		for lines := bytes.Repeat([]byte("a flood of output, as fast as the terminal takes it\n"), 100); ; {
			select {
			case <-stopped:
				return
			default:
				_, _ = tty.Write(lines)
			}
		}
	})
	return func() {
		close(stopped)
		flooding.Wait()
	}
}
