//go:build bench && linux

package bench

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"director/internal/testkit/sandbox"
	"director/internal/testkit/sshtest"
)

var hostCount = flag.Int("hosts", 10, "how many hosts of 100 sessions there are")

// BenchmarkHosts measures the machine whose dashboard shows them. Each is an sshd on loopback.
func BenchmarkHosts(b *testing.B) {
	const size = 100
	laptop := sshtest.NewLaptop(sandbox.New(b))
	c := &cockpit{Fleet: laptop.Fleet, b: b}
	for i := range *hostCount {
		box := laptop.AddBox(fmt.Sprint("box", i))
		if sessions := populate(box.Fleet, size); i == 0 {
			c.ttys = openTerminals(b, programsOf(sessions))
		}
	}
	var r report
	r.add("Hosts / sessions on each", "%.0f", float64(*hostCount), size)
	firstFrame := c.openDashboard()
	time.Sleep(warmUp)
	daemon := int(c.Daemon().PID)
	links := c.Children(daemon)
	cpu := func() time.Duration { return c.CPU(append(links, daemon, c.dashboard.PID())...) }
	r.add("Idle CPU of daemon, dashboard and every ssh, % of a core", "%.2f", load(cpu))
	toRed, keys := c.timeToRed(200), c.timeKeys()
	r.add("A report on a host until the rail is red, ms: median / p99", "%.0f", toRed.median(), toRed.percentile(99))
	r.add("A key until its frame, ms: median / p99", "%.0f", keys.median(), keys.percentile(99))
	r.add("Start until the first full frame, ms", "%.0f", firstFrame.median())
	var status, list timings
	for range samples {
		status.run(b, c.Command("status"))
		list.run(b, c.Command("--host", "box0", "session", "list", "--json"))
	}
	r.add("`status` / `--host NAME session list --json`, ms", "%.1f", status.median(), list.median())
	r.add("Resident MB: daemon / dashboard", "%.0f", c.Megabytes("Rss", daemon), c.Megabytes("Rss", c.dashboard.PID()))
	r.add("Proportional MB of every ssh together", "%.0f", c.Megabytes("Pss", links...))
	r.print()
}
