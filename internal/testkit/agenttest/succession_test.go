//go:build agents

package agenttest

import (
	"fmt"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/modelstub"
	"director/internal/testkit/sandbox"
)

// These are in the request for a note, and in the successor's first prompt.
const (
	noteCue      = "Answer with a hand-over note"
	successorCue = "say in one line that you are ready"
)

func TestCodexSucceedsAClaudeManagerWithNoNoticeLostAndNoRedRow(t *testing.T) {
	t.Parallel()
	r, model := newRig(t), &manager{}
	r.stub.Handle(wakeCue, model.onWake)
	walls, roof, noted, ready := modelstub.NewGate(), modelstub.NewGate(), modelstub.NewGate(), modelstub.NewGate()
	r.stub.On("LAY_WALLS", modelstub.Say("The walls stand.").After(walls))
	r.stub.On("LAY_ROOF", modelstub.Say("The roof is on.").After(roof))
	r.stub.On(noteCue, modelstub.Say("The door faces north.").After(noted))
	r.stub.On(successorCue, modelstub.Say("Shall I begin?").After(ready))
	r.Run("mission", "create", "shed", "--why", "The bicycles are wet")
	old := r.spawn(Claude, "--name", "lead", "--mission", "shed", "--prompt", r.stub.On("PLAN",
		modelstub.Shell("director mission decide self 'It is made of oak'"),
		modelstub.Shell("director team spawn --name walls --prompt LAY_WALLS"),
		modelstub.Shell("director team spawn --name roof --prompt LAY_ROOF"),
		modelstub.Say("They are at work.")))
	r.asked("LAY_WALLS")
	r.asked("LAY_ROOF")
	r.awaitLead(fleet.Leading)

	succeeding := r.Command("session", "succeed", "lead", "--agent", "codex")
	must(t, succeeding.Start())
	r.asked(noteCue)
	walls.Open()
	r.Await("lead", func(s api.Session) bool { return s.Unread == 1 })
	noted.Open()
	first := r.asked(successorCue).Body
	for _, words := range []string{"The door faces north.", "The bicycles are wet", "It is made of oak", "You are a Manager"} {
		if !strings.Contains(first, words) {
			t.Errorf("the successor was not told %q", words)
		}
	}
	ready.Open()
	must(t, succeeding.Wait())
	r.result(wakeCue)
	r.awaitLead(fleet.Leading)
	for _, s := range sandbox.JSON[[]api.Session](r.Fleet, "session", "list") {
		for _, c := range r.history(s.ID) {
			if c.Attention == fleet.NeedsYou || c.Attention == fleet.AttentionCrashed || c.Need != "" {
				t.Errorf("%s was %+v", s.Name, c.Session)
			}
		}
	}

	roof.Open()
	r.awaitLead(fleet.NeedsYou)
	lead, was := r.Session("lead"), r.Session(string(old.id))
	got := fmt.Sprint(lead.Agent, " ", lead.Role, " ", was.State, " ", was.Successor == lead.ID, model.heard(fleet.NoticeWaiting), len(model.mail))
	if got != "codex manager exited true [roof walls] 2" {
		t.Errorf("the lead, the old one and the notices that were read are: %s", got)
	}
}

func TestASessionInTroubleIsSucceededFromItsTranscriptOnceTheModelWorks(t *testing.T) {
	eachOf(t, []Agent{Claude}, func(r *rig, a Agent) {
		old := r.spawn(a, "--name", "lead", "--prompt", r.stub.On("BUILD_A_SHED", modelstub.Reject()))
		r.Await("lead", func(s api.Session) bool { return s.Trouble == fleet.TroubleAPIError })
		r.stub.On(successorCue, modelstub.Reject())
		r.Refused("Scripted failure", "session", "succeed", "lead")
		if all := sandbox.JSON[[]api.Session](r.Fleet, "session", "list"); len(all) != 1 || all[0].ID != old.id || all[0].Attention != fleet.NeedsYou {
			r.t.Fatalf("the fleet is %+v", all)
		}
		r.stub.On(successorCue, modelstub.Say("Ready."))
		continued := r.stub.On("you have taken over")
		r.Run("session", "succeed", "lead")
		if body := r.asked(continued).Body; !strings.Contains(body, "[prompt] BUILD_A_SHED") || len(r.stub.Requests(noteCue)) > 0 {
			r.t.Errorf("the successor was sent %s", body)
		}
	})
}

// Gemini CLI stands for the rest, as the one that takes its guide in a prompt.
func TestAnAgentIsToldItsMissionAndWritesItsNote(t *testing.T) {
	eachOf(t, []Agent{Gemini}, func(r *rig, a Agent) {
		r.Run("mission", "create", "shed")
		r.Run("mission", "decide", "shed", "It is made of oak")
		r.stub.On(noteCue, modelstub.Say("The door faces north."))
		r.stub.On(successorCue)
		r.spawn(a, "--name", "lead", "--mission", "shed")
		r.Run("session", "prompt", "lead", r.stub.On("BUILD"))
		if !strings.Contains(r.asked("BUILD").Body, "It is made of oak") {
			r.t.Error("it was not told the decision")
		}
		r.Run("session", "succeed", "lead")
		if body := r.asked(successorCue).Body; !strings.Contains(body, "This is its note.") || !strings.Contains(body, "The door faces north.") {
			r.t.Errorf("the successor was sent %q", r.asked(successorCue).Prompt)
		}
	})
}
