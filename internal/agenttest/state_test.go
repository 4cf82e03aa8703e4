//go:build agents

package agenttest

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"director/fleet"
	"director/internal/modelstub"
	"director/internal/screen"
)

const (
	ready   = fleet.Ready
	working = fleet.Working
	waiting = fleet.Waiting
	blocked = fleet.Blocked
	exited  = fleet.Exited
)

func (s *session) prompt(text string) {
	s.t.Helper()
	s.drafts(text)
	time.Sleep(400 * time.Millisecond)
	s.press("Enter")
}

// turn is a whole turn that ends with an answer.
func (s *session) turn(cue, answer string) {
	s.t.Helper()
	s.prompt(s.stub.On(cue, modelstub.Say(answer)))
	s.goes(working, waiting)
}

// blockOn has the agent open a dialog.
func (s *session) blockOn(kind fleet.Dialog, detail, cue string, replies ...modelstub.Reply) screen.Reading {
	s.t.Helper()
	// The model takes a moment, as real ones do, or the work before the dialog might go unseen.
	gate := modelstub.NewGate()
	replies[0] = replies[0].After(gate)
	s.prompt(s.stub.On(cue, replies...))
	s.goes(working)
	gate.Open()
	if got := s.goes(blocked); got.BlockedOn != kind || !strings.Contains(got.Detail, detail) {
		s.t.Fatalf("blocked on %s %q, want %s %q\n%s", got.BlockedOn, got.Detail, kind, detail, s.describe())
	}
	time.Sleep(time.Second)
	return s.sees("options", func(r screen.Reading) bool { return len(r.Options) > 0 })
}

// settles allows for a moment of work on the way to waiting.
func (s *session) settles() {
	s.t.Helper()
	if s.next().State == working {
		s.goes(working)
	}
	s.goes(waiting)
}

func TestStateThroughEveryScenario(t *testing.T) {
	eachAgent(t, func(r *rig, a Agent) {
		t, stub := r.t, r.stub
		s := r.spawn(a)
		s.goes(ready)

		gate := modelstub.NewGate()
		s.prompt(stub.On("FIRST", modelstub.Stream(gate, "The first answer.")))
		s.goes(working)
		s.AwaitScreen(s.ref(), "step 2")
		gate.Open()
		if got := s.goes(waiting); !strings.HasSuffix(got.Detail, "The first answer.") || got.Attention != fleet.NeedsYou {
			t.Errorf("after a turn: %+v", got)
		}

		r.Write(filepath.Join(r.project, "slow"), "#!/bin/sh\n"+awaitFile("go-on"))
		dialog := s.blockOn(fleet.Permission, "./slow", "APPROVE", modelstub.Escalated("./slow"))
		s.press(dialog.Options[0].Keys...)
		s.goes(working)
		r.touch("go-on")
		s.goes(waiting)

		s.blockOn(fleet.Permission, "touch refused", "REFUSE", modelstub.Escalated("touch refused"))
		s.press("Escape")
		s.settles()
		if r.made("refused") {
			t.Error("the refused command ran")
		}

		s.prompt(stub.On("ENDLESS", modelstub.Stream(modelstub.NewGate(), "")))
		s.goes(working)
		s.AwaitScreen(s.ref(), "step 6")
		for _, k := range builtIn.Of(a.Name).Screen.Interrupt {
			s.press(k)
			time.Sleep(200 * time.Millisecond)
		}
		s.goes(waiting)

		gate = modelstub.NewGate()
		dialog = s.blockOn(fleet.Question, "Which colour?", "CHOOSE", modelstub.Ask("Which colour?", "Red", "Blue"), modelstub.Say("Painted.").After(gate))
		s.press(dialog.Options[1].Keys...)
		s.goes(working)
		gate.Open()
		s.goes(waiting)

		s.turn("QUOTE", quotedDialogs)

		gate = modelstub.NewGate()
		s.prompt(stub.On("BREAK", modelstub.Fail(http.StatusBadRequest).After(gate)))
		s.goes(working)
		gate.Open()
		s.goes(waiting)

		s.prompt(map[Agent]string{Claude: "/clear", Codex: "/clear", Gemini: "/clear", OpenCode: "/new"}[a])
		s.sees("a cleared screen", func(screen.Reading) bool { return !strings.Contains(s.tmux("capture-pane", "-p"), "BREAK") })
		s.turn("AFRESH", "A new start.")

		s.prompt(map[Agent]string{Claude: "/exit", Codex: "/quit", Gemini: "/quit", OpenCode: "/exit"}[a])
		s.goes(exited)
	})
}
