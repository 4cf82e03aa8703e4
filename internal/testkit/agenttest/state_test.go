//go:build agents

package agenttest

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/agent"
	"director/internal/agent/screen"
	"director/internal/api"
	"director/internal/testkit/modelstub"
	"director/internal/testkit/sandbox"
)

func TestStateThroughEveryScenario(t *testing.T) {
	eachAgent(t, func(r *rig, a Agent) {
		t, stub := r.t, r.stub
		s := r.spawn(a)
		watch := s.stopwatch()
		s.goes(ready)

		gate := modelstub.NewGate()
		s.prompt(stub.On("OPENING_WORDS", modelstub.Stream(gate, "The first answer.")))
		watch.lap("a turn begins", s.goes(working))
		s.AwaitScreen(s.ref(), "step 2")
		gate.Open()
		done := s.goes(waiting)
		if watch.lap("a turn ends", done); !strings.HasSuffix(done.Detail, "The first answer.") || done.Attention != fleet.NeedsYou {
			t.Errorf("after a turn: %+v", done)
		}

		if a.has(permissions) {
			r.Write(filepath.Join(r.project, "slow"), "#!/bin/sh\n"+awaitFile("go-on"))
			watch.lap("a permission is asked", s.blockOn(fleet.Permission, "./slow", "APPROVE", modelstub.Escalated("./slow")))
			s.answer("1")
			watch.lap("it is approved", s.goes(working))
			r.touch("go-on")
			s.goes(waiting)

			s.blockOn(fleet.Permission, "touch refused", "REFUSE", modelstub.Escalated("touch refused"))
			s.answer(a.Refuse)
			if watch.lap("it is refused", s.settles()); r.made("refused") {
				t.Error("the refused command ran")
			}
		}

		s.prompt(stub.On("ENDLESS", modelstub.Stream(modelstub.NewGate(), "")))
		s.goes(working)
		// By this step, the screen of an agent that says when it stops is seldom read.
		s.AwaitScreen(s.ref(), "step 16")
		s.Run("session", "interrupt", s.ref())
		stopped := s.goes(waiting)
		if watch.lap("Esc ends a turn", stopped); stopped.Trouble != "" {
			t.Errorf("after an interrupt: %+v", stopped)
		}
		// The stopwatch counts as a viewer, for whom Director leaves a prompt that is put back in the box.
		if *measure {
			s.press("C-u")
		}

		if a.has(questions) {
			gate = modelstub.NewGate()
			question := modelstub.Ask("Which colour?", "Red", "Blue")
			watch.lap("a question is asked", s.blockOn(fleet.Question, "Which colour?", "CHOOSE", question, modelstub.Say("Painted.").After(gate)))
			s.answer("blue")
			watch.lap("it is answered", s.goes(working))
			gate.Open()
			s.goes(waiting)
			if requests := stub.Requests("CHOOSE"); !strings.Contains(requests[len(requests)-1].Results[0], "Blue") {
				t.Errorf("the model heard %q", requests[len(requests)-1].Results)
			}
		}

		watch.lap("an answer quotes a dialog", s.turn("QUOTE", quotedDialogs))

		gate = modelstub.NewGate()
		s.prompt(stub.On("BREAK", modelstub.Reject().After(gate)))
		s.goes(working)
		gate.Open()
		watch.lap("the API fails", s.goes(waiting))

		s.clear("BREAK")
		watch.lap("a turn ends after /clear", s.turn("AFRESH", "A new start."))

		s.prompt(a.Quit)
		s.goes(exited)
		s.resumes("AGAIN", "AFRESH", "OPENING_WORDS")
		s.goes(waiting, working, waiting)
	})
}

func TestTurnEndsWithAServerInTheBackground(t *testing.T) {
	eachOf(t, allWith(background), func(r *rig, a Agent) {
		r.Write(filepath.Join(r.project, "serve"), "#!/bin/sh\ntouch serving\n"+awaitFile("enough"))
		command := "./serve"
		if a == OpenCode {
			command += " >/dev/null 2>&1 &"
		}
		s := r.spawn(a, "--prompt", r.stub.On("SERVE", modelstub.Background(command), modelstub.Say("It is up.")))
		if a != Codex {
			s.approves()
		}
		s.Await(s.ref(), func(got api.Session) bool {
			return got.State == waiting && got.Detail == "It is up." && r.made("serving") && (got.Background == 1 || a == OpenCode)
		})
		r.touch("enough")
		s.Await(s.ref(), func(got api.Session) bool { return got.State == waiting && got.Background == 0 })
	})
}

func TestNextSignalTakesOver(t *testing.T) {
	for name, c := range map[string]struct {
		agent Agent
		// spoil takes the better signals away, and returns more arguments for the agent.
		spoil func(*rig) []string
		want  fleet.Source
	}{
		"claude with hooks off": {Claude, func(r *rig) []string {
			r.Write("project/.claude/settings.json", `{"disableAllHooks": true}`)
			return nil
		}, agent.FromStatusFile},
		"claude with no status file": {Claude, func(r *rig) []string {
			r.Write(".claude/sessions", "in the way")
			return nil
		}, agent.FromScreen},
		"gemini with no title": {Gemini, func(r *rig) []string {
			r.Write("project/.gemini/settings.json", `{"ui": {"hideWindowTitle": true}}`)
			r.Env = r.Env.With("COLORTERM=truecolor")
			return nil
		}, agent.FromScreen},
		"opencode with no plugins": {OpenCode, func(*rig) []string { return []string{"--pure"} }, agent.FromScreen},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			s := r.spawn(c.agent, append([]string{"--"}, c.spoil(r)...)...)
			s.goes(ready)
			gate := modelstub.NewGate()
			s.blockOn(fleet.Question, "Which colour?", "CHOOSE", modelstub.Ask("Which colour?", "Red", "Blue"), modelstub.Say("Painted.").After(gate))
			s.answer("1")
			s.goes(working)
			gate.Open()
			s.goes(waiting)
			if got := sandbox.JSON[api.Explanation](r.Fleet, "session", "explain", s.ref()); got.Source != c.want {
				t.Errorf("the state came from %+v", got)
			}
		})
	}
}

func TestTurnThatEndsWithNoDaemonIsNoticedOnce(t *testing.T) {
	eachAgent(t, func(r *rig, a Agent) {
		boss, gate := r.Puppet("boss"), modelstub.NewGate()
		s := r.spawn(a, "--supervisor", "boss", "--prompt", r.stub.On("ALONE", modelstub.Say("Nobody saw this.").After(gate)))
		s.goes(working)
		r.asked("ALONE")
		r.KillDaemon()
		gate.Open()
		s.sees("the answer", func(got screen.Reading) bool {
			return got.State == waiting && strings.Contains(s.tmux("capture-pane", "-p"), "Nobody saw this.")
		})
		s.AwaitState(s.ref(), waiting)
		r.KillDaemon()
		s.prompt(r.stub.On("SEEN", modelstub.Say("That is all.")))
		r.Run("session", "wait", s.ref())
		mail := sandbox.JSON[[]api.Mail](r.As(boss.ID), "message", "inbox")
		if len(mail) != 2 || mail[0].Text != "Nobody saw this." || mail[1].Text != "That is all." {
			r.t.Errorf("the inbox has %+v", mail)
		}
	})
}

func TestAgentRunAsAToolIsNotTheSession(t *testing.T) {
	for a, command := range map[Agent]string{Claude: "claude -p INNER", OpenCode: "opencode run INNER", Copilot: "copilot -p INNER", Qwen: "qwen INNER"} {
		t.Run(string(a.Name), func(t *testing.T) {
			t.Parallel()
			r, gate := newRig(t), modelstub.NewGate()
			r.stub.On("INNER", modelstub.Say("The tool's answer."))
			// Copilot CLI keeps these from its commands.
			provider := slices.DeleteFunc(slices.Clone(r.Env), func(v string) bool { return !strings.HasPrefix(v, "COPILOT_") })
			r.Write("project/tool", "#!/bin/sh\n"+strings.Join(provider, " ")+" "+command+" </dev/null")
			s := r.spawn(a)
			s.goes(ready)
			s.blockOn(fleet.Permission, "./tool", "OUTER", modelstub.Shell("./tool"), modelstub.Say("The session's answer.").After(gate))
			conversation := func() string {
				return sandbox.JSON[api.Explanation](r.Fleet, "session", "explain", s.ref()).Conversation
			}
			before := conversation()
			s.answer("1")
			s.goes(working)
			if heard := r.result("OUTER"); !strings.Contains(heard, "The tool's answer.") {
				t.Fatalf("the tool said %q", heard)
			}
			gate.Open()
			if got := s.goes(waiting); got.Detail != "The session's answer." || conversation() != before {
				t.Errorf("got %+v in conversation %s, which was %s", got, conversation(), before)
			}
		})
	}
}

func TestNeighboursResumeTheirOwnConversations(t *testing.T) {
	eachAgent(t, func(r *rig, a Agent) {
		var all []*session
		for _, cue := range []string{"APPLES", "PEARS", "PLUMS"} {
			s := r.spawn(a, "--prompt", r.stub.On(cue, modelstub.Say("Noted "+strings.ToLower(cue))))
			s.goes(working, waiting)
			all = append(all, s)
		}
		all[1].clear("PEARS")
		all[1].turn("FIGS", "Noted.")
		all[2].turn("DATES", "Noted.")
		for _, s := range all {
			r.Run("session", "stop", s.ref())
		}
		all[0].resumes("ONE", "APPLES", "FIGS", "PLUMS")
		all[1].resumes("TWO", "FIGS", "APPLES", "PEARS", "PLUMS")
		all[2].resumes("THREE", "PLUMS", "APPLES", "FIGS")
	})
}
