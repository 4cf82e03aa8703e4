//go:build bench && linux

package bench

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"director/internal/testkit/sandbox"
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

// terminals opens every pane of a tmux server but its first, so that printing needs no process.
func terminals(b *testing.B, socket string) (ttys []*os.File) {
	listing, err := exec.Command("tmux", "-S", socket, "list-panes", "-a", "-F", "#{pane_id} #{pane_tty}").Output()
	must(b, err)
	paths := map[int]string{}
	for line := range strings.Lines(string(listing)) {
		var id int
		var path string
		_, err := fmt.Sscanf(line, "%%%d %s", &id, &path)
		must(b, err)
		paths[id] = path
	}
	for id := 1; paths[id] != ""; id++ {
		tty, err := os.OpenFile(paths[id], os.O_WRONLY|syscall.O_NOCTTY, 0)
		must(b, err)
		b.Cleanup(func() { _ = tty.Close() })
		ttys = append(ttys, tty)
	}
	return ttys
}

// printing has the last tenth of the terminals print a line ten times a second, each at its own
// instant, until the function that it returns is called.
func printing(ttys []*os.File) (stop func()) {
	busy := ttys[len(ttys)-len(ttys)/10:]
	ticker, stopped := time.NewTicker(100*time.Millisecond/time.Duration(len(busy))), make(chan struct{})
	go func() {
		for i := 0; ; i++ {
			select {
			case <-ticker.C:
				_, _ = fmt.Fprintf(busy[i%len(busy)], "\x1b[32mok\x1b[m line %d of a build's ordinary output\n", i)
			case <-stopped:
				return
			}
		}
	}()
	return func() {
		ticker.Stop()
		close(stopped)
	}
}

// report is a Markdown table whose rows and columns appear as they are first filled.
type report struct {
	rows  []string
	cells map[string][]string
}

func (r *report) add(row, format string, values ...float64) {
	if r.cells == nil {
		r.cells = map[string][]string{}
	}
	if r.cells[row] == nil {
		r.rows = append(r.rows, row)
	}
	var cells []string
	for _, value := range values {
		cells = append(cells, fmt.Sprintf(format, value))
	}
	r.cells[row] = append(r.cells[row], strings.Join(cells, " / "))
}

func (r *report) print() {
	for i, row := range r.rows {
		fmt.Printf("| %s | %s |\n", row, strings.Join(r.cells[row], " | "))
		if i == 0 {
			fmt.Println("|---" + strings.Repeat("|--:", len(r.cells[row])) + "|")
		}
	}
}
