//go:build agents

package agenttest

import (
	"fmt"
	"os"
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
	"director/internal/testkit/termtest"
)

// edit replaces the first match in one of the user's files.
func (r *rig) edit(name, old, replacement string) {
	data, err := os.ReadFile(filepath.Join(r.Dir, name))
	must(r.t, err)
	r.Write(name, strings.Replace(string(data), old, replacement, 1))
}

// untidy gives the user vim's keys, a tall status line, and looks that take the boxes' borders away.
func (r *rig) untidy(a Agent) {
	r.edit(".claude/settings.json", "{", `{"editorMode": "vim", "statusLine": {"type": "command", "command": "seq 18"},`)
	r.edit(".claude.json", "{", `{"editorMode": "vim",`)
	r.edit(".codex/config.toml", "", "tui.vim_mode_default = true\n")
	r.edit(".gemini/settings.json", `"general": {`, `"general": {"vimMode": true,`)
	r.Write(".config/opencode/tui.json", `{"theme": "lucent-orng"}`)
	r.Write(".copilot/settings.json", `{"editorMode": "vim"}`)
	r.edit(".qwen/settings.json", `"general": {`, `"general": {"vimMode": true,`)
	r.edit(".pi/agent/settings.json", "{", `{"tuiMode": "regular", "editorPaddingX": 2,`)
	if a == Codex {
		r.Env = r.Env.With("NO_COLOR=1")
	}
}

func (s *session) attach(width, height int) *termtest.Terminal {
	return termtest.Open(s.Fleet, width, height, "director", "session", "attach", s.ref()).Await("back")
}

func TestAnyTextGoesInAsAPromptUnderUntidySettings(t *testing.T) {
	eachAgent(t, func(r *rig, a Agent) {
		r.untidy(a)
		s := r.spawn(a, "--prompt", "!touch ran "+r.stub.On("OPENER"))
		s.gets("OPENER", "!touch ran")
		for i, text := range []string{
			"1. add a test\n2. make it pass, %s", strings.Repeat("a step\n", 30) + "%s", "!touch ran %s", "%s :smile", `Try "%s"`,
			"%s cafe\u0301 a\u200bb\tc 日本語 שלום 12 עולם", "%s as in [Pasted text #7 +3 lines]",
		} {
			cue := r.stub.On(fmt.Sprintf("TEXT%dEND", i))
			if got := sandbox.JSON[api.Receipt](r.Fleet, "session", "prompt", s.ref(), fmt.Sprintf(text, cue)); !got.Submitted && got.Reason != "it has not taken the text yet" {
				r.t.Errorf("%q: %+v\n%s", text, got, s.describe())
			}
			s.gets(cue, "")
		}

		s.prompt(r.stub.On("ENDLESS", modelstub.Stream(modelstub.NewGate(), "On and on.")))
		r.asked("ENDLESS")
		if got := sandbox.JSON[api.Session](r.Fleet, "session", "interrupt", s.ref()); got.State != waiting {
			r.t.Errorf("after an interrupt it is %s", got.State)
		}
		s.attach(42, 16)
		s.prompt("a prompt that is long enough to wrap in a narrow box, " + r.stub.On("NARROW"))
		if s.sent("NARROW"); r.made("ran") {
			r.t.Error("a prompt was run as a command")
		}
	})
}

func TestKeysWorkAsInATerminalAndModesTakeNoPrompt(t *testing.T) {
	eachAgent(t, func(r *rig, a Agent) {
		s := r.spawn(a, "--prompt", r.stub.On("HELLO"))
		s.gets("HELLO", "")
		newLine := "\x1b[13;2u"
		if !a.has(shiftEnter) {
			newLine = "\n"
		}
		term := s.attach(120, 36).Type("upper").Await("upper").Type(newLine).Type("lower")
		s.holds("upper\nlower")
		term.Press("C-c")
		s.holds("")

		if a == Claude || a == OpenCode {
			term.Press("C-z")
			s.prompt(r.stub.On("AWAKE"))
			s.gets("AWAKE", "")
		}

		term.Type("!")
		s.sees("shell mode", func(got screen.Reading) bool { return got.Mode != "" })
		s.queues("touch ran", "shell mode")
		term.Close()
		if s.gets("touch ran", ""); r.made("ran") {
			r.t.Error("a prompt was run as a command")
		}
	})
}

func TestAnAgentInAShellIsReadAsThatAgent(t *testing.T) {
	eachAgent(t, func(r *rig, a Agent) {
		s := r.spawn(Agent{Name: agent.Shell})
		s.agent = a
		s.prompt(string(a.Name))
		if a.has(permissions) {
			s.prompt(r.stub.On("GUEST", modelstub.Escalated("touch approved")))
			s.AwaitState(s.ref(), blocked)
		} else {
			s.prompt(r.stub.On("GUEST", modelstub.Say("").After(modelstub.NewGate())))
			s.sent("GUEST")
			s.Await(s.ref(), func(got api.Session) bool {
				return got.State == working && sandbox.JSON[api.Explanation](r.Fleet, "session", "explain", s.ref()).Source == agent.FromScreen
			})
		}
		r.Refused("--fresh", "session", "restart", s.ref())

		// What was meant for the agent is not given to the shell.
		s.prompt("touch meant-for-the-agent")
		for _, process := range r.Process(api.PID(r.Session(s.ref()).PID)).Foreground() {
			r.Kill(process.PID)
		}
		s.Await(s.ref(), func(got api.Session) bool { return strings.Contains(got.QueueReason, "meant for") })
		if r.made("meant-for-the-agent") || r.made("approved") {
			r.t.Error("a prompt went to the wrong place")
		}
		s.Run("session", "restart", s.ref())
	})
}

func TestARestartFindsTheConversationWhereverItIsKept(t *testing.T) {
	for name, start := range map[string]func(r *rig, folder string) *session{
		"variable": func(r *rig, folder string) *session {
			defer func(env agent.Env) { r.Env = env }(r.Env)
			r.Env = r.Env.With("CLAUDE_CONFIG_DIR=" + folder)
			return r.spawn(Claude)
		},
		"wrapper": func(r *rig, folder string) *session {
			wrapper := r.Write("wrapper", fmt.Sprintf("#!/bin/sh\nCLAUDE_CONFIG_DIR=%s claude \"$@\"\necho over\n", folder))
			r.Write(filepath.Join(r.Home.Config, "agents", "second.toml"), fmt.Sprintf("command = [%q]\nadapter = 'claude'", wrapper))
			return r.spawn(Agent{Name: "second"})
		},
		"command": func(r *rig, folder string) *session {
			return r.spawn(Agent{Name: agent.Command}, "--", "env", "CLAUDE_CONFIG_DIR="+folder, "claude")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			folder := filepath.Join(r.Dir, "second")
			must(t, os.Rename(filepath.Join(r.Dir, ".claude"), folder))
			must(t, os.Rename(filepath.Join(r.Dir, ".claude.json"), filepath.Join(folder, ".claude.json")))
			s := start(r, folder)
			s.prompt(r.stub.On("GOOSEBERRY"))
			s.gets("GOOSEBERRY", "")
			s.resumes("AGAIN", "GOOSEBERRY")
			s.Run("session", "wait", s.ref())

			s.Run("session", "stop", s.ref())
			must(t, os.RemoveAll(filepath.Join(folder, "projects")))
			r.Refused("--fresh", "session", "restart", s.ref())
			r.With("CLAUDE_CONFIG_DIR="+folder).Run("session", "restart", s.ref(), "--fresh")
			s.prompt(r.stub.On("ANEW"))
			s.gets("ANEW", "")
		})
	}
}

func TestAResumedClaudeCodeKnowsItsNewSupervisor(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	s := r.spawn(Claude, "--prompt", r.stub.On("EARLIER"))
	s.gets("EARLIER", "")
	r.Puppet("newcomer")
	r.Run("session", "supervisor", s.ref(), "newcomer")
	s.resumes("LATER", "newcomer")
}

func TestAWorkerHasThePersonsEnvironment(t *testing.T) {
	eachAgent(t, func(r *rig, a Agent) {
		r.Env = r.Env.With("PAGER=most", "GIT_EDITOR=nano")
		environment := func(ref string) agent.Env {
			env := agent.Env(r.Process(api.PID(r.Session(ref).PID)).Environment()).Outside()
			// These are a shell's own, or are given at a launch to the agent and all below it.
			env = env.Without("PATH", "SHLVL", "CLAUDE_CODE_DISABLE_AGENT_VIEW", "OPENCODE_CONFIG_CONTENT", "PI_PROGRAM_STATUS", "COPILOT_CUSTOM_INSTRUCTIONS_DIRS")
			// It keeps these from its commands on purpose, so they are not put back.
			if a == Copilot {
				env = env.Without("ANTHROPIC_API_KEY", "COPILOT_OFFLINE", "COPILOT_PROVIDER_API_KEY", "COPILOT_PROVIDER_BASE_URL", "COPILOT_PROVIDER_TYPE")
			}
			return slices.Sorted(slices.Values(env))
		}
		s := r.spawn(a, "--prompt", r.stub.On("HIRE", modelstub.Escalated("WISH=kept director session spawn --name worker -- sleep 600")))
		s.approves()
		r.result("HIRE")
		r.With("WISH=kept").Spawn(r.project, "--name", "own", "--", "sleep", "600")
		if worker, own := environment("worker"), environment("own"); !slices.Equal(worker, own) {
			only := func(a, b agent.Env) agent.Env {
				return slices.DeleteFunc(slices.Clone(a), func(v string) bool { return slices.Contains(b, v) })
			}
			r.t.Errorf("the Worker has %q, and lacks %q", only(worker, own), only(own, worker))
		}
	})
}

func TestGeminiTrustsTheWorktreesOfAFolderThatItTrusts(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	must(t, os.Remove(r.project))
	r.Repository("project")
	s := r.spawn(Gemini, "--worktree", "--prompt", r.stub.On("TRUSTING"))
	s.gets("TRUSTING", "")
}

func TestGeminiIsResumedAfterItHasRestartedItselfToBeTrusted(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Write(".gemini/trustedFolders.json", "{}")
	s := r.spawn(Gemini)
	s.AwaitState(s.ref(), blocked)
	// The dialog stays on the screen until Gemini has started again, which on a busy machine outlasts the wait for it to close.
	if answered := s.Try("session", "answer", s.ref(), "1"); answered.Stderr != "" && !strings.Contains(answered.Stderr, "was sent the answer") {
		t.Fatal(answered.Stderr)
	}
	s.Await(s.ref(), func(now api.Session) bool { return now.State != blocked })
	gate := modelstub.NewGate()
	s.prompt(r.stub.On("QUINCE", modelstub.Say("A quince it is.").After(gate)))
	s.AwaitState(s.ref(), working)
	gate.Open()
	s.gets("QUINCE", "")
	s.resumes("AGAIN", "QUINCE")
}

func TestClaudeCodeReportsFromItsSandbox(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.edit(".claude/settings.json", "{", `{"sandbox": {"enabled": true, "failIfUnavailable": true, "enableWeakerNestedSandbox": true},`)
	boss := r.Puppet("boss")
	s := r.spawn(Claude, "--supervisor", "boss")
	s.goes(ready)
	heard := s.runs("REPORT", `director session report painted; director session wait boss`)
	mail := sandbox.JSON[[]api.Mail](r.As(boss.ID), "message", "inbox")
	if len(mail) == 0 || mail[0].Kind != fleet.Report || !strings.Contains(heard, "sandbox") {
		t.Errorf("the inbox has %+v, and the model heard %q", mail, heard)
	}
}

func TestQwenCodeTakesNoSuggestionForADraftAndNoMailForACommand(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.stub.On("SUGGESTION MODE", modelstub.Say("paint the shed"))
	s := r.spawn(Qwen, "--prompt", r.stub.On("HELLO"))
	s.goes(working, waiting)
	s.turn("SECOND", "Twice.")
	s.AwaitScreen(s.ref(), "paint the shed")
	s.prompt(r.stub.On("THIRD"))
	s.gets("THIRD", "")

	s.press("!")
	s.sees("shell mode", func(got screen.Reading) bool { return got.Mode != "" })
	// This has Director look at the screen.
	r.Refused("no dialog", "session", "dialog", s.ref())
	r.stub.On(wakeCue)
	r.Run("message", "send", s.ref(), "The parcel has come.")
	s.gets(wakeCue, "")
}

func TestADialogOfAPiExtensionIsLeftToThePerson(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Write(".pi/agent/extensions/guard.js", `export default (pi) =>
		pi.on("tool_call", async ({ input }, { ui }) => ({ block: !(await ui.confirm("Run this?", input.command)) }))`)
	s := r.spawn(Pi)
	s.goes(ready)
	s.blockOn(fleet.Permission, "touch approved", "RISKY", modelstub.Shell("touch approved"))
	s.queues("BEHIND", "dialog")
	s.answer("No")
	if s.gets("BEHIND", ""); r.made("approved") {
		t.Error("the refused command ran")
	}
}

func TestCopilotIsFollowedBesideItsSidebar(t *testing.T) {
	t.Parallel()
	r, gate := newRig(t), modelstub.NewGate()
	s := r.spawn(Copilot, "--prompt", r.stub.On("HELLO", modelstub.Say("Beside it.").After(gate)))
	s.goes(working)
	r.asked("HELLO")
	s.press("Left")
	s.sees("the sidebar", func(got screen.Reading) bool { return got.Mode == "its sidebar" && got.State == working })
	gate.Open()
	if got := s.goes(waiting); got.Detail != "Beside it." {
		t.Errorf("got %+v", got)
	}
	s.prompt(r.stub.On("CLOSED"))
	s.gets("CLOSED", "")
}
