//go:build agents

package agenttest

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/modelstub"
	"director/internal/sandbox"
	"director/internal/screen"
)

// rig is a Director whose user has the four agents, with a record of all that it has shown.
type rig struct {
	*sandbox.Fleet
	t       *testing.T
	stub    *modelstub.Server
	project string

	mu    sync.Mutex
	shown map[fleet.SessionID][]change
}

// change is a session at the moment when its state or its attention became another.
type change struct {
	api.Session
	at time.Time
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t, stub: modelstub.Start(t), Fleet: sandbox.New(t), shown: map[fleet.SessionID][]change{}}
	r.project = filepath.Join(r.Dir, "project")
	must(t, os.Mkdir(r.project, 0o700))
	r.Env = r.Env.With(Account{Home: r.Dir, Project: r.project, Model: r.stub.URL}.Create(t)...)
	r.Run("session", "list")
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	go func() {
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			_ = api.Watch(ctx, r.Client(), r.record)
		}
	}()
	return r
}

// eachAgent runs a test for all four, side by side as far as -parallel allows.
func eachAgent(t *testing.T, test func(*rig, Agent)) {
	for _, a := range All {
		t.Run(string(a.Name), func(t *testing.T) {
			t.Parallel()
			test(newRig(t), a)
		})
	}
}

func (r *rig) record(snapshot api.Snapshot) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, s := range snapshot.Sessions {
		past := r.shown[s.ID]
		if n := len(past); n == 0 || past[n-1].State != s.State || past[n-1].Attention != s.Attention {
			r.shown[s.ID] = append(past, change{s, time.Now()})
		}
	}
	return nil
}

func (r *rig) history(id fleet.SessionID) []change {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.shown[id])
}

// session is a real agent, and the person at its keyboard.
type session struct {
	*rig
	agent Agent
	id    fleet.SessionID
	// checked counts the states that the test has accounted for.
	checked int
}

func (r *rig) spawn(a Agent, flags ...string) *session {
	r.t.Helper()
	s := r.Spawn(append([]string{r.project, "--agent", string(a.Name)}, flags...)...)
	return &session{rig: r, agent: a, id: s.ID}
}

func (s *session) ref() string { return string(s.id) }

// next waits for the first state that the test has not accounted for.
func (s *session) next() change {
	s.t.Helper()
	var all []change
	deadline := time.Now().Add(sandbox.Patience)
	for ; len(all) <= s.checked; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("the state does not change\n%s", s.describe())
		}
		all = slices.DeleteFunc(s.history(s.id), func(c change) bool { return c.State == fleet.Starting })
		all = slices.CompactFunc(all, func(a, b change) bool { return a.State == b.State })
	}
	return all[s.checked]
}

// goes waits for the next states, and fails if Director shows any other on the way.
func (s *session) goes(states ...fleet.State) (last change) {
	s.t.Helper()
	for _, want := range states {
		if last = s.next(); last.State != want {
			s.t.Fatalf("shown as %s (%s) in place of %s\n%s", last.State, last.Detail, want, s.describe())
		}
		s.checked++
	}
	return last
}

func (s *session) describe() string {
	return s.Try("session", "explain", s.ref()).Stdout + s.Try("session", "buffer", s.ref()).Stdout
}

func (s *session) tmux(command string, args ...string) string {
	s.t.Helper()
	terminal, err := api.FindTerminal.Call(s.t.Context(), s.Client(), api.SessionRef{Session: s.ref()})
	must(s.t, err)
	out, err := exec.Command("tmux", append([]string{"-u", "-S", terminal.Socket, command, "-t", terminal.Target}, args...)...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("tmux %s: %v: %s", command, err, out)
	}
	return string(out)
}

func (s *session) press(keys ...string) { s.tmux("send-keys", keys...) }

var builtIn = agent.Load(os.DevNull)

// sees waits until the screen passes a test.
func (s *session) sees(what string, test func(screen.Reading) bool) (reading screen.Reading) {
	s.t.Helper()
	sandbox.Eventually(s.t, func() error {
		lines := strings.Split(s.tmux("capture-pane", "-p", "-e"), "\n")
		if reading = builtIn.Of(s.agent.Name).Screen.Read(lines); !test(reading) {
			return fmt.Errorf("the screen does not show %s: %+v\n%s", what, reading, s.describe())
		}
		return nil
	})
	return reading
}

// drafts types without submitting.
func (s *session) drafts(text string) {
	s.t.Helper()
	s.sees("an empty input box", func(r screen.Reading) bool { return r.Input && r.Draft == "" })
	s.press("-l", text)
	s.holds(text)
}

func (s *session) holds(draft string) {
	s.t.Helper()
	s.sees("the draft "+draft, func(r screen.Reading) bool { return r.Input && r.Draft == draft })
}

// asked waits until the model has had a request in a turn with the cue.
func (r *rig) asked(cue string) modelstub.Request {
	r.t.Helper()
	sandbox.Eventually(r.t, func() error {
		if len(r.stub.Requests(cue)) == 0 {
			return fmt.Errorf("the model was never sent %s", cue)
		}
		return nil
	})
	return r.stub.Requests(cue)[0]
}

// made reports whether a command has made a file in the project.
func (r *rig) made(name string) bool {
	_, err := os.Stat(filepath.Join(r.project, name))
	return err == nil
}

// awaitFile is a command that runs until the test makes the file.
func awaitFile(name string) string { return "until [ -e " + name + " ]; do sleep 0.1; done" }

func (r *rig) touch(name string) { r.Write(filepath.Join(r.project, name), "") }
