//go:build agents

package agenttest

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"director/fleet"
	"director/internal/agent/screen"
	"director/internal/api"
	"director/internal/testkit/modelstub"
	"director/internal/testkit/sandbox"
)

const (
	ready   = fleet.Ready
	working = fleet.Working
	waiting = fleet.Waiting
	blocked = fleet.Blocked
	exited  = fleet.Exited
)

// session is a real agent, and the person at its keyboard.
type session struct {
	*rig
	agent    Agent
	id       fleet.SessionID
	terminal api.Terminal
	// checked counts the states that the test has accounted for.
	checked int
}

func (r *rig) spawn(a Agent, flags ...string) *session {
	r.t.Helper()
	s := r.Spawn(append([]string{r.project, "--agent", string(a.Name)}, flags...)...)
	terminal, err := api.FindTerminal.Call(r.t.Context(), r.Client(), api.SessionRef{Session: string(s.ID)})
	must(r.t, err)
	return &session{rig: r, agent: a, id: s.ID, terminal: terminal}
}

func (s *session) ref() string { return string(s.id) }

// next waits for the first state that the test has not accounted for.
func (s *session) next() change {
	s.t.Helper()
	var all []change
	deadline := time.Now().Add(sandbox.Timeout)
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
	out, err := exec.Command("tmux", append([]string{"-u", "-S", s.terminal.Socket, command, "-t", s.terminal.Target}, args...)...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("tmux %s: %v: %s", command, err, out)
	}
	return string(out)
}

func (s *session) press(keys ...string) { s.tmux("send-keys", keys...) }

// sees waits until the screen passes a test.
func (s *session) sees(what string, test func(screen.Reading) bool) {
	s.t.Helper()
	sandbox.Eventually(s.t, func() error {
		lines := strings.Split(s.tmux("capture-pane", "-p", "-e"), "\n")
		if reading := s.agent.profile().Screen.Read(lines, nil); !test(reading) {
			return fmt.Errorf("the screen does not show %s: %+v\n%s", what, reading, s.describe())
		}
		return nil
	})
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

func (s *session) prompt(text string) {
	s.t.Helper()
	s.Run("session", "prompt", s.ref(), text)
}

func (s *session) answer(choice string) {
	s.t.Helper()
	s.Run("session", "answer", s.ref(), choice)
}

// approves lets a command run, if the agent is one that asks.
func (s *session) approves() {
	s.t.Helper()
	if s.agent.has(permissions) {
		s.AwaitState(s.ref(), blocked)
		s.answer("1")
	}
}

// clear starts a new conversation, and waits until the old one's last words have left the screen.
func (s *session) clear(lastWords string) {
	s.t.Helper()
	s.prompt(s.agent.Clear)
	s.sees("a new conversation", func(r screen.Reading) bool {
		return r.Input && !strings.Contains(s.tmux("capture-pane", "-p"), lastWords)
	})
}

// resumes restarts the session, and checks which earlier prompts the model is reminded of.
func (s *session) resumes(cue, remembered string, forgotten ...string) {
	s.t.Helper()
	s.Run("session", "restart", s.ref())
	s.prompt(s.stub.On(cue, modelstub.Say("Back again.")))
	body := s.sent(cue).Body
	if !strings.Contains(body, remembered) {
		s.t.Errorf("the conversation has lost %s\n%s", remembered, s.describe())
	}
	for _, other := range forgotten {
		if strings.Contains(body, other) {
			s.t.Errorf("the conversation has gained %s", other)
		}
	}
}

// sent is asked, with the session's screen if that fails.
func (s *session) sent(cue string) modelstub.Request {
	s.t.Helper()
	s.Await(s.ref(), func(api.Session) bool { return len(s.stub.Requests(cue)) > 0 })
	return s.asked(cue)
}

// turn is a whole turn that ends with an answer.
func (s *session) turn(cue, answer string) change {
	s.t.Helper()
	s.prompt(s.stub.On(cue, modelstub.Say(answer)))
	return s.goes(working, waiting)
}

// blockOn has the agent open a dialog.
func (s *session) blockOn(kind fleet.Dialog, detail, cue string, replies ...modelstub.Reply) change {
	s.t.Helper()
	// The model takes a moment, as real ones do, or the work before the dialog might go unseen.
	gate := modelstub.NewGate()
	replies[0] = replies[0].After(gate)
	s.prompt(s.stub.On(cue, replies...))
	s.goes(working)
	if *measure {
		// Claude Code and Codex draw no dialog within a second of the last key.
		time.Sleep(1500 * time.Millisecond)
	}
	gate.Open()
	got := s.goes(blocked)
	if got.BlockedOn != kind || !strings.Contains(got.Detail, detail) {
		s.t.Fatalf("blocked on %s %q, want %s %q\n%s", got.BlockedOn, got.Detail, kind, detail, s.describe())
	}
	return got
}

// settles allows for a moment of work on the way to waiting.
func (s *session) settles() change {
	s.t.Helper()
	if s.next().State == working {
		s.goes(working)
	}
	return s.goes(waiting)
}
