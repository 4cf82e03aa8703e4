package daemon_test

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/term"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

const toyArgument = "toy-agent"

// toy is an agent as dangerous as the real ones: Enter approves its dialog, and a paste joins its
// draft. What it is told decides what it does, and it logs all that it takes in.
type toy struct {
	sync.Mutex
	log           *json.Encoder
	draft, dialog string
	// next is the dialog's further questions, which show only on the screen.
	next []string
	// In shell mode it would run its draft.
	busy, shell bool
	// tears makes each frame lack its last line for a moment, as a real one can on a busy machine.
	tears bool
}

func runToy(args []string) {
	_, _ = term.MakeRaw(os.Stdin.Fd())
	file, _ := os.OpenFile(os.Getenv("DIRECTOR_SESSION_ID")+".log", os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	a := &toy{log: json.NewEncoder(file)}
	_ = os.WriteFile(os.Getenv("DIRECTOR_SESSION_ID")+".args", []byte(strings.Join(args[:2], " ")+"\n"), 0o600)
	fmt.Print("\x1b[?2004h")
	if slices.Contains(args, "--trust-dialog") {
		a.open("Allow it?", "permission")
	} else {
		a.report("idle", "")
	}
	for keys := bufio.NewReader(os.Stdin); ; {
		key, err := keys.ReadByte()
		if err != nil {
			return
		}
		var paste string
		if key == '\x1b' {
			_, _ = keys.Discard(len("[200~"))
			paste, _ = keys.ReadString('\x1b')
			_, _ = keys.Discard(len("[201~"))
		}
		a.Lock()
		a.take(key, strings.ReplaceAll(strings.TrimSuffix(paste, "\x1b"), "\r", "\n"))
		a.draw()
		a.Unlock()
	}
}

func (a *toy) take(key byte, paste string) {
	switch {
	case a.dialog != "" && (key == '\r' || key == '1' || key == '2'):
		_ = a.log.Encode("chose " + strings.Replace(string(key), "\r", "1", 1))
		a.goOn()
	case a.dialog != "":
	case a.draft == "" && (key == '!' || strings.HasPrefix(paste, "!")):
		a.shell, a.draft = true, strings.TrimPrefix(paste, "!")
	case key == '\x7f':
		a.shell = false
	case key == '\x03':
		a.draft = ""
	case strings.HasPrefix(paste, "cut here"):
		a.draft += "cut here"
	case key == '\r' && strings.HasPrefix(a.draft, "stubborn"):
	case key == '\r' && a.shell:
		_ = a.log.Encode("ran " + a.draft)
		a.draft = ""
	case paste != "":
		if a.draft += paste; strings.HasPrefix(paste, "ambush") {
			a.open("Allow it?", "permission")
		}
	case key == '\a' && a.busy:
		a.report("done", "finished")
	case key == '\r' && a.draft != "":
		prompt := a.draft
		a.draft = ""
		_ = a.log.Encode(prompt)
		if prompt == "/exit" {
			os.Exit(0)
		}
		a.turn(prompt)
	case key != '\r':
		a.draft += string(key)
	}
}

func (a *toy) turn(prompt string) {
	if delay, err := time.ParseDuration(strings.TrimPrefix(prompt, "begin after ")); err == nil {
		time.AfterFunc(delay, func() {
			a.Lock()
			defer a.Unlock()
			a.turn("late")
		})
		return
	}
	a.report("working", "")
	switch {
	case prompt == "work": // Until ctrl+g.
	case prompt == "tear":
		a.tears = true
		a.report("done", "tearing")
	case prompt == "permit":
		a.open("Allow it?", "permission")
	case strings.HasPrefix(prompt, "Which"):
		questions := strings.Split(prompt, ", ")
		a.next = questions[1:]
		a.open(questions[0], "question")
	case strings.Contains(prompt, "message inbox"):
		_ = exec.Command("sh", "-c", "director message inbox >>mail; eval \"$ON_MAIL\"").Run()
		a.report("done", "read")
	default:
		a.report("done", "did "+prompt[:min(len(prompt), 20)])
	}
}

func (a *toy) open(question, kind string) {
	a.dialog = question
	a.report("blocked:kind="+kind, question)
}

// goOn closes the dialog, or draws its next question a moment later, as Qwen Code does.
func (a *toy) goOn() {
	if len(a.next) == 0 {
		a.dialog = ""
		a.report("idle", "")
		return
	}
	time.AfterFunc(150*time.Millisecond, func() {
		a.Lock()
		defer a.Unlock()
		a.dialog, a.next = a.next[0], a.next[1:]
		a.draw()
	})
}

func (a *toy) report(state, message string) {
	a.busy = state == "working"
	a.draw()
	fmt.Printf("\x1b]7501;state=%s:msg=%s\a", state, base64.StdEncoding.EncodeToString([]byte(message)))
}

func (a *toy) draw() {
	draft := a.draft
	if strings.Contains(draft, "\n") || len(draft) > 200 {
		draft = "[Pasted text]"
	}
	screen := "========\r\n" + map[bool]string{false: "> ", true: "! "}[a.shell] + draft + "\r\n========\r\n"
	if a.dialog != "" {
		screen = a.dialog + "\r\n1. Yes\r\n2. No\r\n"
	} else if a.busy {
		screen += "busy"
	}
	if a.tears {
		paint(screen[:strings.LastIndex(strings.TrimSpace(screen), "\r\n")] + "\r\n")
		time.Sleep(10 * time.Millisecond)
	}
	paint(screen)
}

func paint(screen string) {
	fmt.Print("\x1b[H" + strings.ReplaceAll(screen, "\r\n", "\x1b[K\r\n") + "\x1b[J")
}

func installToy(f *sandbox.Fleet) {
	f.T.Helper()
	self, err := os.Executable()
	must(f.T, err)
	profile, err := os.ReadFile("testdata/toy.toml")
	must(f.T, err)
	f.Write(filepath.Join(f.Home.Config, "agents", "toy.toml"), fmt.Sprintf("command = [%q, %q]\n%s", self, toyArgument, profile))
}

// spawnToy returns a toy that is at its prompt.
func spawnToy(f *sandbox.Fleet, name string, flags ...string) api.Session {
	f.T.Helper()
	installToy(f)
	f.Spawn(append([]string{"--agent", "toy", "--name", name}, flags...)...)
	return f.AwaitState(name, fleet.Ready)
}

// took is the prompts that a toy has taken and the options chosen in it, with bars between them.
func took(f *sandbox.Fleet, s api.Session) string {
	data, _ := os.ReadFile(filepath.Join(s.Dir, string(s.ID)+".log"))
	var all []string
	for line := range strings.Lines(string(data)) {
		var item string
		must(f.T, json.Unmarshal([]byte(line), &item))
		all = append(all, item)
	}
	return strings.Join(all, "|")
}
