//go:build bench && linux

package bench

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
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

// populate spawns sessions that are at their prompts, in teams of ten.
func populate(f *sandbox.Fleet, size int) {
	f.Configure("[limits]\nsessions = 2000\n")
	f.Run("session", "list")
	req := api.SpawnRequest{Dir: f.Dir, Env: f.Env, Args: []string{"sh", "-c", `printf '\033]7501;state=idle\a'; exec cat`}}
	for i := range size {
		if req.Name, req.Supervisor = fmt.Sprintf("session-%04d", i), fmt.Sprintf("session-%04d", i/10*10); i%10 == 0 {
			req.Supervisor = ""
		}
		if _, err := api.Spawn.Call(f.T.Context(), f.Client(), req); err != nil {
			f.T.Fatal(err)
		}
	}
	f.AwaitState(req.Name, fleet.Ready)
}

// cockpit is a fleet with a dashboard open.
type cockpit struct {
	*sandbox.Fleet
	b         *testing.B
	dashboard *sandbox.Console
	ttys      []*os.File
}

func measure(b *testing.B, r *report, size int) {
	c := &cockpit{Fleet: sandbox.New(b), b: b}
	populate(c.Fleet, size)
	c.ttys = terminals(b, c.Home.TmuxSocket())
	firstFrame := c.openDashboard()
	daemon, keeper := c.Daemon(), c.KeeperPID()
	cpu := func() time.Duration { return c.CPU(daemon.PID, daemon.TmuxPID, keeper, c.dashboard.PID()) }
	baseline := newBare(b, size)

	// Each new session has a timer for its first silence.
	time.Sleep(6 * time.Second)
	r.add("Idle CPU, % of a core: Director", "%.2f", load(cpu))
	r.add("Idle CPU: bare tmux / the poller", "%.2f", load(baseline.cpu), baseline.pollerLoad())

	for _, tty := range c.ttys[size-size/10:] {
		say(tty, "working")
	}
	stop := printing(c.ttys)
	parts := make([]float64, 3)
	var watching sync.WaitGroup
	for i, pid := range []int{daemon.PID, c.dashboard.PID(), daemon.TmuxPID} {
		watching.Go(func() { parts[i] = load(func() time.Duration { return c.CPU(pid) }) })
	}
	busy := load(cpu)
	watching.Wait()
	stop()
	stop = printing(terminals(b, baseline.socket))
	r.add("CPU with a tenth printing at 10 Hz: Director / bare tmux", "%.1f", busy, load(baseline.cpu))
	stop()
	r.add("Of which daemon / dashboard / tmux", "%.1f", parts...)

	toRed := c.timeToRed(200)
	resident := []float64{c.Megabytes("Rss", daemon.PID), c.Megabytes("Rss", c.dashboard.PID())}
	proportional := c.Megabytes("Pss", daemon.PID, c.dashboard.PID(), keeper)
	r.add("A report until the rail is red, ms: median / p99", "%.0f", toRed.median(), toRed.percentile(99))
	stop = flood(c.ttys[size-1])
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
		newSession.run(b, baseline.newSession())
	}
	r.add("`session spawn` / bare `tmux new-session`, ms", "%.1f", spawn.median(), newSession.median())
	r.add("Resident MB: daemon / dashboard", "%.1f", resident...)
	r.add("Proportional MB of daemon, dashboard and keeper together", "%.1f", proportional)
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
