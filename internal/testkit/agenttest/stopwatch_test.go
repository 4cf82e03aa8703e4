//go:build agents

package agenttest

import (
	"bufio"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"director/fleet"
	"director/internal/agent/desk"
)

var measure = flag.Bool("delays", false, "log how long after each agent's signal Director showed the state")

// stopwatch listens to an agent's best signal by its own means, to time Director against it.
type stopwatch struct {
	*session
	mu     sync.Mutex
	signal []change
}

var signalWords = map[string]fleet.State{
	"busy": working, "working": working, "Working": working, "◐": working,
	"waiting": blocked, "blocked": blocked, "Action Required": blocked, "✳": blocked,
	"idle": waiting, "shell": waiting, "ready": waiting, "done": waiting, "error": waiting, "Ready": waiting, "Qwen": waiting,
}

func (s *session) stopwatch() *stopwatch {
	w := &stopwatch{session: s}
	switch {
	case !*measure:
	case s.agent == Claude:
		go w.poll(filepath.Join(s.Dir, ".claude", "sessions", "*.json"))
	case s.agent == OpenCode:
		go w.poll(filepath.Join(desk.Folder(s.Home), "*", "notes.json"))
	default:
		client := exec.CommandContext(s.t.Context(), "tmux", "-u", "-S", s.terminal.Socket, "-C", "attach", "-f", "ignore-size", "-t", s.terminal.Target)
		_, err := client.StdinPipe()
		must(s.t, err)
		output, err := client.StdoutPipe()
		must(s.t, err)
		must(s.t, client.Start())
		go w.listen(bufio.NewScanner(output))
	}
	return w
}

func (w *stopwatch) poll(pattern string) {
	for ; w.t.Context().Err() == nil; time.Sleep(2 * time.Millisecond) {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			var said struct{ Status, State string }
			if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &said) == nil {
				w.hear(said.Status + said.State)
			}
		}
	}
}

var signalSequence = regexp.MustCompile(`\]7501;state=(\w+)|\]0;\S+  (Ready|Working|Action Required)|\]2;(◐|✳|Qwen)`)

func (w *stopwatch) listen(lines *bufio.Scanner) {
	for lines.Buffer(nil, 1<<24); lines.Scan(); {
		for _, match := range signalSequence.FindAllStringSubmatch(lines.Text(), -1) {
			w.hear(match[1] + match[2] + match[3])
		}
	}
}

func (w *stopwatch) hear(word string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if n := len(w.signal); n == 0 || w.signal[n-1].State != signalWords[word] {
		heard := change{at: time.Now()}
		heard.State = signalWords[word]
		w.signal = append(w.signal, heard)
	}
}

// lap logs the delay, which is 0 where the screen told Director before the signal came.
func (w *stopwatch) lap(scenario string, shown change) {
	if !*measure {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	var delay time.Duration
	for _, heard := range slices.Backward(w.signal) {
		if heard.at.Before(shown.at) {
			if heard.State == shown.State {
				delay = shown.at.Sub(heard.at)
			}
			break
		}
	}
	w.t.Logf("delay | %s | %s | %d ms", w.agent.Name, scenario, delay.Milliseconds())
}
