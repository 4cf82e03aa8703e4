//go:build agents

package agenttest

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/modelstub"
	"director/internal/testkit/sandbox"
)

// wakeCue is in the line that wakes an agent, and in no guide.
const wakeCue = "you have mail"

func TestMailWakesAnAgentAndLeavesItsDraft(t *testing.T) {
	eachAgent(t, func(r *rig, a Agent) {
		r.stub.On(wakeCue, modelstub.Shell("director message inbox"), modelstub.Say("Read it."))
		s := r.spawn(a, "--prompt", r.stub.On("HELLO"))
		s.goes(working, waiting)
		if body := r.asked("HELLO").Body; !strings.Contains(body, "You run inside Director") {
			r.t.Error("the model was given no guide")
		}
		s.drafts("half a line")
		r.Run("message", "send", s.ref(), "The parcel has come.")
		if a.WokenByTyping {
			s.holds("half a line")
			s.press("C-u")
		}
		// Reading mail needs no permission.
		s.goes(working, waiting)
		if heard := r.result(wakeCue); !strings.Contains(heard, "The parcel has come.") {
			r.t.Errorf("the model heard %q", heard)
		}
		if !a.WokenByTyping {
			s.holds("half a line")
		}
		r.Run("message", "send", s.ref(), "And another.")
		if s.goes(working, waiting); len(r.stub.Requests(wakeCue)) != 4 || r.Session(s.ref()).Unread != 0 {
			r.t.Errorf("two wakes made %d requests", len(r.stub.Requests(wakeCue)))
		}
	})
}

func TestMailWakesAnAgentThatHasHadNoTurn(t *testing.T) {
	eachAgent(t, func(r *rig, a Agent) {
		r.stub.On(wakeCue, modelstub.Say("Awake."))
		s := r.spawn(a)
		s.goes(ready)
		r.Run("message", "send", s.ref(), "The parcel has come.")
		s.goes(working, waiting)
		r.asked(wakeCue)
	})
}

// runs has the model run a command, and returns what it is told.
func (s *session) runs(cue, command string) string {
	s.t.Helper()
	s.prompt(s.stub.On(cue, modelstub.Shell(command)))
	heard := s.result(cue)
	s.Run("session", "wait", s.ref())
	return heard
}

func TestCodexReportsFromItsSandboxAndSpawnsOnlyWithApproval(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	boss := r.Puppet("boss")
	r.Run("mission", "create", "shed")
	r.Run("mission", "task", "add", "shed", "paint")
	s := r.spawn(Codex, "--supervisor", "boss", "--mission", "shed")
	s.goes(ready)

	s.runs("REPORT", `director mission task done self 1 && echo "All painted." | director session report -`)
	mail := sandbox.JSON[[]api.Mail](r.As(boss.ID), "message", "inbox")
	if len(mail) != 2 || !strings.Contains(mail[0].Text, "is done") || mail[1].Kind != fleet.Report || mail[1].From != s.id || !strings.Contains(mail[1].Text, "All painted.") {
		t.Errorf("the inbox has %+v\n%s", mail, s.describe())
	}

	const spawn = "director session spawn --name child -- sleep 600"
	for cue, command := range map[string]string{"SPAWN": spawn, "TYPE": "director session prompt boss hello", "STOP": "director session stop boss"} {
		if heard := s.runs(cue, command); !strings.Contains(heard, "escalated permissions") {
			t.Errorf("%s was answered %q", command, heard)
		}
	}
	s.prompt(r.stub.On("ESCALATE", modelstub.Escalated(spawn)))
	s.AwaitState(s.ref(), blocked)
	r.Refused("no session", "session", "show", "child")
	r.As(boss.ID).Refused("only a person", "session", "answer", s.ref(), "1")
	s.answer("1")
	if r.result("ESCALATE"); r.Session("child").Supervisor != s.id {
		t.Errorf("the child is %+v", r.Session("child"))
	}
}

func TestCodexInAReadOnlySandboxIsToldWhatToDo(t *testing.T) {
	t.Parallel()
	s := newRig(t).spawn(Codex, "--", "--sandbox", "read-only")
	if heard := s.runs("MAIL", "director message inbox"); !strings.Contains(heard, "escalated permissions") {
		t.Errorf("the model heard %q", heard)
	}
}

func TestSpawningAsksAndUserSettingsAreNeverChanged(t *testing.T) {
	eachOf(t, allWith(permissions), func(r *rig, a Agent) {
		s := r.spawn(a, "--prompt", r.stub.On("SPAWN", modelstub.Escalated("director message inbox && director session spawn -- sleep 600")))
		if got := s.AwaitState(s.ref(), blocked); got.BlockedOn != fleet.Permission {
			r.t.Errorf("got %+v", got)
		}
		// The agents keep their own state in some of their files, so those are only searched.
		for name := range (Account{Project: r.project, Model: r.stub.URL, Home: r.Dir}).settings() {
			if data, err := os.ReadFile(filepath.Join(r.Dir, name)); err != nil || strings.Contains(string(data), r.Home.State) {
				r.t.Errorf("%s: %v: %s", name, err, data)
			}
		}
	})
}

func TestTheUsersDenialOutranksAFreeCommand(t *testing.T) {
	denials := map[Agent]string{Copilot: "--deny-tool=shell(director)", Qwen: "--exclude-tools=Bash(director session whoami)"}
	eachOf(t, slices.Collect(maps.Keys(denials)), func(r *rig, a Agent) {
		s := r.spawn(a, "--prompt", r.stub.On("DENIED", modelstub.Shell("director session whoami")), "--", denials[a])
		if heard := r.result("DENIED"); strings.Contains(heard, s.ref()) {
			r.t.Errorf("the command ran: %q", heard)
		}
	})
}
