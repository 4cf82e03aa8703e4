package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"director/internal/testkit/sandbox"
	"director/internal/testkit/termtest"
)

// scribe stands in for Claude Code. The tests write its log.
const scribe = `title = "Claude Code"
adapter = "claude"
command = ["sh", "-c", 'echo "started with $*" | tail -c 200; printf "\033]7501;state=idle\007"; exec cat', "scribe"]

[launch]
fresh = ["--new", "{conversation}"]
resume = ["--resume", "{conversation}"]
fork = ["--fork", "{source}", "{conversation}"]
model = ["--model", "{model}"]
`

// agentLog is a conversation in Claude Code's format.
type agentLog struct {
	t         *testing.T
	path, dir string
}

func newLog(t *testing.T, f *sandbox.Fleet, id string) agentLog {
	f.Write(filepath.Join(f.Home.Config, "agents", "claude.toml"), scribe)
	return agentLog{t, f.Write(filepath.Join(f.Dir, ".claude", "projects", "x", id+".jsonl"), ""), f.Dir}
}

func (l agentLog) add(kind string, content any) agentLog {
	l.t.Helper()
	file, err := os.OpenFile(l.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		l.t.Fatal(err)
	}
	defer file.Close()
	if err := json.NewEncoder(file).Encode(map[string]any{"type": kind, "cwd": l.dir, "timestamp": time.Now(), "message": map[string]any{"content": content}}); err != nil {
		l.t.Fatal(err)
	}
	return l
}

func (l agentLog) prompt(words string) agentLog { return l.add("user", words) }

func (l agentLog) answer(words string) agentLog { return l.add("assistant", words) }

func (l agentLog) call(tool, command, output string) agentLog {
	l.add("assistant", []map[string]any{{"type": "tool_use", "id": command, "name": tool, "input": map[string]string{"command": command}}})
	return l.add("user", []map[string]any{{"type": "tool_result", "tool_use_id": command, "content": output}})
}

// talker spawns a session whose conversation has one turn.
func talker(t *testing.T, f *sandbox.Fleet, name string) agentLog {
	log := newLog(t, f, name+"-log").prompt("Why is the build slow?").call("Bash", "make -n", "412 targets").answer("It links **twice**.")
	f.Run("session", "import", name+"-log", "--name", name)
	return log
}

func TestTheReaderFollowsThroughARestartOfTheDaemonAndCopies(t *testing.T) {
	f := newFleet(t)
	log := talker(t, f, "one")
	// With no option set, tmux would keep a program's copy to itself.
	term := termtest.OpenInTmux(f, 100, 24, "", "director").Await("1 one").Type("c").Await("Why is the build slow?", "It links twice.", "following")
	term.Type("k\r").Await("412 targets").Type("G")
	f.KillDaemon()
	log.prompt("And now?").answer("It links once.")
	term.Await("It links once.").Type("y").AwaitOutput(ansi.SetSystemClipboard("It links once."))
	f.Run("session", "stop", "one")
	term.Press("Escape").AwaitGone("It links once.").Type("c").Await("It links once.")
	term.Resize(24, 10).Type("g").Await("❯ Why is the build")
}

func TestASearchLeadsToAConversationThatIsThenContinuedAndForked(t *testing.T) {
	f := newFleet(t)
	log := newLog(t, f, "outside").prompt("Name a bird").answer("The pelican, of course.")
	for i := range 1000 {
		log.answer(fmt.Sprint("filler ", i, strings.Repeat(" and so on", 20)))
	}
	term := cockpit(f).Await("No sessions yet").Type("Spelican").Await("Nothing matches").Press("Tab").Await("Name a bird", "no session")
	term.Press("Enter").Await("❯ Name a bird", "The pelican", "filler 0").Type("obirds\r").Await("1 birds", "birds · Standalone")
	// The row appears before the daemon answers. Only then is it selected, and named over the preview.
	term.Type("ftwin\topus\r").Await("2 twin", "twin · Standalone", "opus")
	if s := f.Session("twin"); s.Model != "opus" {
		t.Errorf("the fork's model is %q", s.Model)
	}
	term.Type("c").Await("twin · claude", "filler 999")
}

func TestTheReaderFollowsTheScrollbackOfAProgramWithNoLog(t *testing.T) {
	f := newFleet(t)
	f.Spawn("--name", "count", "--", "sh", "-c", `seq -f "line %g." 500; printf '\033]7501;state=idle\007'; while read -r line; do echo "heard $line"; done`)
	term := cockpit(f).Await("line 500.").Type("c").Await("count · scrollback", "line 500.")
	f.Run("session", "prompt", "count", "more")
	term.Await("heard more").Type("/line 7.\r").Await("line 8.")
}
