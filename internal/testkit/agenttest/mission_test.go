//go:build agents

package agenttest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/modelstub"
	"director/internal/testkit/sandbox"
)

// allowDirector is a user who lets Claude Code run every Director command.
func (r *rig) allowDirector() {
	r.Write(".claude/settings.json", `{"permissions": {"defaultMode": "manual", "allow": ["Bash(director *)"]}}`)
}

// architect plays the model of a Supervisor, which knows only what its inbox has told it.
type architect struct {
	mu      sync.Mutex
	reports map[string]string
}

func (a *architect) onWake(r modelstub.Request) modelstub.Reply {
	if len(r.Results) == 0 {
		return modelstub.Shell("director message inbox --json")
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	var mail []api.Mail
	_ = json.NewDecoder(strings.NewReader(r.Results[0])).Decode(&mail)
	var commands []string
	for _, m := range mail {
		switch {
		case m.Kind == fleet.Report:
			a.reports[m.FromName] = m.Text
		case m.Kind == fleet.MailKind(blocked) && strings.Contains(m.Text, "Which colour?"):
			commands = append(commands, "director session answer "+m.FromName+" Blue")
		}
	}
	if len(a.reports) == 3 {
		commands = append(commands, "director mission complete self")
	}
	if next := len(r.Results) - 1; next < len(commands) {
		return modelstub.Shell(commands[next])
	}
	return modelstub.Say("That is dealt with.")
}

func TestArchitectRunsAMissionWithNobodyAtTheKeys(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.allowDirector()
	plan := []modelstub.Reply{
		modelstub.Shell(`director mission create shed --why "The bicycles are wet"`),
		modelstub.Shell("director mission attach self shed"),
	}
	// The Workers finish only after the Architect has ended its turn, so it has to be woken.
	asleep := modelstub.NewGate()
	for i, worker := range []struct {
		name  string
		agent Agent
	}{{"walls", Claude}, {"roof", Codex}, {"paint", Claude}} {
		cue := "BUILD_" + strings.ToUpper(worker.name)
		plan = append(plan,
			modelstub.Shell(fmt.Sprintf("director session spawn --name %s --agent %s --prompt %s", worker.name, worker.agent.Name, cue)),
			modelstub.Shell(fmt.Sprintf("director mission task add self %s --assign %[1]s", worker.name)))
		r.stub.Handle(cue, func(request modelstub.Request) modelstub.Reply {
			result := "built"
			var steps []modelstub.Reply
			if worker.name == "paint" {
				steps = append(steps, modelstub.Ask("Which colour?", "Red", "Blue"))
				if len(request.Results) > 0 && strings.Contains(request.Results[0], "Blue") {
					result = "blue"
				}
			}
			return append(steps,
				modelstub.Shell(fmt.Sprintf("director mission task done self %d", i+1)),
				modelstub.Shell("director session report "+result),
				modelstub.Say("Finished."))[len(request.Results)].After(asleep)
		})
	}
	model := &architect{reports: map[string]string{}}
	r.stub.Handle(wakeCue, func(request modelstub.Request) modelstub.Reply {
		if strings.Contains(request.Body, "You are the Architect") {
			return model.onWake(request)
		}
		// A Worker is told of its task.
		return []modelstub.Reply{modelstub.Shell("director message inbox"), modelstub.Say("That is done.")}[len(request.Results)]
	})
	s := r.spawn(Claude, "--name", "design", "--role", "architect", "--prompt", r.stub.On("PLAN", append(plan, modelstub.Say("They are at work."))...))
	s.goes(working, waiting)
	asleep.Open()

	var mission api.Mission
	sandbox.Eventually(t, func() error {
		if mission = sandbox.JSON[api.Mission](r.Fleet, "mission", "show", "shed"); mission.State != "complete" {
			return fmt.Errorf("the mission is not complete: %+v\n%s%s", mission, r.Run("session", "list"), s.describe())
		}
		return nil
	})
	if len(mission.Tasks) != 3 || slices.ContainsFunc(mission.Tasks, func(task api.Task) bool { return task.State != "done" }) {
		t.Errorf("the tasks are %+v", mission.Tasks)
	}
	model.mu.Lock()
	defer model.mu.Unlock()
	if got := fmt.Sprint(model.reports); got != "map[paint:blue roof:built walls:built]" {
		t.Errorf("the Architect heard %s", got)
	}
	for _, name := range []string{"walls", "roof", "paint"} {
		worker := r.AwaitState(name, waiting)
		for _, was := range r.history(worker.ID) {
			if was.Attention == fleet.NeedsYou || was.Role != fleet.Worker {
				t.Errorf("%s was once %+v", name, was.Session)
			}
		}
	}
}
