//go:build bench && linux

package bench

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"director/internal/testkit/sandbox"
	"director/internal/testkit/standin"
)

var window = flag.Duration("window", 15*time.Second, "how long each use of CPU is watched")

func TestMain(m *testing.M) { sandbox.Main(m) }

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// load is the share of a core, in per cent, that a clock of CPU time shows over the window.
func load(clock func() time.Duration) float64 {
	begun, before := time.Now(), clock()
	time.Sleep(*window)
	return 100 * float64(clock()-before) / float64(time.Since(begun))
}

// timings are in milliseconds.
type timings []float64

func (t *timings) time(do func()) {
	begun := time.Now()
	do()
	*t = append(*t, float64(time.Since(begun))/float64(time.Millisecond))
}

func (t *timings) run(b *testing.B, cmd *exec.Cmd) { t.time(func() { must(b, cmd.Run()) }) }

func (t *timings) percentile(p int) float64 {
	return slices.Sorted(slices.Values(*t))[(len(*t)*p+99)/100-1]
}

func (t *timings) median() float64 { return t.percentile(50) }

func openTerminals(b *testing.B, pids []int) (ttys []*os.File) {
	for _, pid := range pids {
		tty, err := sandbox.OpenTerminal(pid)
		must(b, err)
		b.Cleanup(func() { _ = tty.Close() })
		ttys = append(ttys, tty)
	}
	return ttys
}

// repeat calls step with 0, 1, 2 and so on at an interval, until the function that it returns is called.
func repeat(interval time.Duration, step func(int)) (stop func()) {
	stopped := make(chan struct{})
	var stepping sync.WaitGroup
	stepping.Go(func() {
		for i, ticks := 0, time.Tick(interval); ; i++ {
			select {
			case <-ticks:
				step(i)
			case <-stopped:
				return
			}
		}
	})
	return func() {
		close(stopped)
		stepping.Wait()
	}
}

// work has each terminal's stand-in begin a turn and spin ten times a second, each at its own instant.
func work(ttys []*os.File) (stop func()) {
	for _, tty := range ttys {
		_, _ = tty.WriteString(standin.BeginTurn())
	}
	return repeat(100*time.Millisecond/time.Duration(len(ttys)), func(i int) {
		_, _ = ttys[i%len(ttys)].WriteString(standin.Tick(i/len(ttys) + i%len(ttys)))
	})
}

func lastTenth[T any](all []T) []T { return all[len(all)-len(all)/10:] }

// viewers attaches to a terminal every three seconds, stays for one, and leaves by the given keys.
// cpu is what the viewers' own processes have used.
func viewers(f *sandbox.Fleet, attach func(i int) *exec.Cmd, leave string) (cpu func() time.Duration, stop func()) {
	var used atomic.Int64
	return func() time.Duration { return time.Duration(used.Load()) }, repeat(3*time.Second, func(i int) {
		viewer := f.ConsoleFor(attach(i), 120, 37)
		viewer.Await("shortcuts")
		time.Sleep(time.Second)
		viewer.Type(leave)
		used.Add(int64(viewer.Wait()))
	})
}

// report is a Markdown table whose rows and columns appear as they are first filled.
type report struct {
	rows  []string
	cells map[string][]string
}

func (r *report) add(row, format string, values ...float64) {
	var cells []string
	for _, value := range values {
		cells = append(cells, fmt.Sprintf(format, value))
	}
	r.put(row, strings.Join(cells, " / "))
}

func (r *report) put(row, cell string) {
	if r.cells == nil {
		r.cells = map[string][]string{}
	}
	if r.cells[row] == nil {
		r.rows = append(r.rows, row)
	}
	r.cells[row] = append(r.cells[row], cell)
}

func (r *report) print() {
	for i, row := range r.rows {
		fmt.Printf("| %s | %s |\n", row, strings.Join(r.cells[row], " | "))
		if i == 0 {
			fmt.Println("|---" + strings.Repeat("|--:", len(r.cells[row])) + "|")
		}
	}
}
