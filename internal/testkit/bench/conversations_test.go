//go:build bench && linux

package bench

import (
	"bufio"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"director/internal/api"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/standin"
)

func BenchmarkConversations(b *testing.B) {
	var r report
	f, turns := sandbox.New(b), newTurns(b)
	standin.InstallScribe(f)
	for _, megabytes := range []int{2, 200} {
		r.add("Log, MB", "%.0f", float64(megabytes))
		measureReading(b, &r, f, turns, megabytes)
	}
	r.print()
	r = report{}
	for i := range 200 {
		turns.fill(standin.LogOf(f, fmt.Sprint("outside-", i)), 4).Say("Where is it?", "In the zeppelin's hangar.")
	}
	for _, words := range []string{"zeppelin", "is not set", "return"} {
		r.put("Search of 1 GB for", "`"+words+"`")
		measureSearch(b, &r, f, words)
	}
	r.print()
}

// turns makes conversations in which the tools print Go's own source, and the answers are its comments.
type turns struct {
	files  []string
	random *rand.Rand
}

func newTurns(b *testing.B) turns {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	must(b, err)
	t := turns{random: rand.New(rand.NewPCG(1, 2))}
	must(b, filepath.WalkDir(filepath.Join(strings.TrimSpace(string(root)), "src", "net"), func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.HasSuffix(path, ".go") {
			t.files = append(t.files, string(data[:min(len(data), 30_000)]))
		}
		return err
	}))
	return t
}

func (t turns) fill(log *standin.Log, megabytes int) *standin.Log {
	for size := 0; size < megabytes<<20; {
		file := t.files[t.random.IntN(len(t.files))]
		var answer strings.Builder
		for line := range strings.Lines(file) {
			if comment, found := strings.CutPrefix(line, "// "); found && answer.Len() < 1000 {
				answer.WriteString(comment)
			}
		}
		turn := log.Turn("Go on.", file, answer.String())
		log.Add(turn)
		size += len(turn)
	}
	return log
}

func measureReading(b *testing.B, r *report, f *sandbox.Fleet, turns turns, megabytes int) {
	name := fmt.Sprint("log-", megabytes)
	f.Spawn("--agent", standin.Scribe, "--name", name)
	log := standin.LogOf(f, sandbox.JSON[api.Explanation](f, "session", "explain", name).Conversation)
	turns.fill(log, megabytes).Say("Are you done?", "Quite finished.")
	f.KillDaemon()
	f.Run("session", "list")
	var printing timings
	for range 11 {
		printing.run(b, f.Command("session", "transcript", name, "--last", "1"))
	}
	r.add("`session transcript --last 1`, ms", "%.0f", printing.median())
	dashboard := f.Console()
	defer dashboard.Close()
	dashboard.Await(name)
	var opening timings
	for range 11 {
		dashboard.Type("G")
		dashboard.Forget()
		opening.time(func() {
			dashboard.Type("c")
			dashboard.Await("finished.")
		})
		dashboard.Forget()
		dashboard.Type("\x1b")
		dashboard.Await("filter")
	}
	r.add("A key until the reader shows the end, ms: median / worst", "%.0f", opening.median(), opening.percentile(100))
	r.add("Resident MB afterwards: daemon / dashboard", "%.0f", f.Megabytes("Rss", int(f.Daemon().PID)), f.Megabytes("Rss", dashboard.PID()))
}

func measureSearch(b *testing.B, r *report, f *sandbox.Fleet, words string) {
	var first, whole, exact, folded timings
	for range 5 {
		search := f.Command("search", "--all", words)
		printed, err := search.StdoutPipe()
		must(b, err)
		lines := bufio.NewScanner(printed)
		whole.time(func() {
			first.time(func() {
				must(b, search.Start())
				lines.Scan()
			})
			for lines.Scan() {
				continue
			}
			must(b, search.Wait())
		})
		// It stops at a file's first match if it prints to /dev/null.
		for flag, timed := range map[string]*timings{"--case-sensitive": &exact, "--ignore-case": &folded} {
			rg := exec.Command("rg", "--no-config", "--no-ignore", "--fixed-strings", flag, words, filepath.Join(f.Dir, ".claude"))
			rg.Stdout = struct{ io.Writer }{io.Discard}
			timed.run(b, rg)
		}
	}
	r.add("The first result / all of them, ms", "%.0f", first.median(), whole.median())
	r.add("`rg -F` / `rg -F -i`, ms", "%.0f", exact.median(), folded.median())
	r.add("Director as a multiple of each", "%.1f", whole.median()/exact.median(), whole.median()/folded.median())
	r.add("The daemon's resident MB", "%.0f", f.Megabytes("Rss", int(f.Daemon().PID)))
}
