package demo

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/api/autostart"
	"director/internal/system/proc"
)

// reading is how long a caption stays.
const reading = 4500 * time.Millisecond

// story stages the fleet. After an error, each further step does nothing.
type story struct {
	ctx      context.Context
	link     autostart.Link
	dir      string
	env      []string
	captions chan string
	err      error
}

func (s *story) tell() {
	defer close(s.captions)
	billing := s.mission("Billing rewrite", "Invoices round wrongly in three currencies.")
	flaky := s.mission("Flaky tests", "One CI run in six fails for no reason.")
	release := s.mission("Release 2.4", "Customers are waiting for the export fix.")

	// Each session is spawned by the one that would really spawn it, so the edges are derived.
	design := s.spawn("", api.SpawnRequest{Name: "design", Role: fleet.Architect, Mission: billing}, "billing")
	invoices := s.spawn(design.ID, api.SpawnRequest{Name: "invoice api", Agent: spender}, "billing")
	schema := s.spawn(design.ID, api.SpawnRequest{Name: "schema"}, "billing")
	s.spawn(invoices.ID, api.SpawnRequest{Name: "fixtures"}, "billing")
	triage := s.spawn("", api.SpawnRequest{Name: "triage", Agent: spender, Mission: flaky}, "ci")
	s.spawn(triage.ID, api.SpawnRequest{Name: "retry logic"}, "ci")
	s.spawn(triage.ID, api.SpawnRequest{Name: "quarantine", Role: fleet.Worker}, "ci")
	captain := s.spawn("", api.SpawnRequest{Name: "release", Agent: spender, Mission: release}, "app")
	changelog := s.spawn(captain.ID, api.SpawnRequest{Name: "changelog", Agent: spender}, "app")
	s.spawn(design.ID, api.SpawnRequest{Name: "pricing docs", Supervisor: "none"}, "docs")

	s.task(billing, "List the currencies and their minor units", fleet.Done, api.Session{})
	s.task(billing, "Store totals in minor units", fleet.Doing, schema)
	s.task(billing, "Return minor units from the API", fleet.Doing, invoices)
	s.task(billing, "Migrate the old invoices", fleet.Todo, api.Session{})
	ask(s, "", api.ChangeTask, api.TaskChange{Mission: billing, Number: 4, After: &[]int{2}})
	s.task(flaky, "Find the five worst", fleet.Doing, triage)
	s.task(flaky, "Quarantine them", fleet.Done, api.Session{})
	s.task(release, "Freeze the branch", fleet.Done, captain)
	s.task(release, "Write the changelog", fleet.Doing, changelog)
	ask(s, "", api.SetBudget, api.BudgetRequest{Mission: billing, Budget: "25"})
	ask(s, design.ID, api.Decide, api.DecisionRequest{Mission: billing, Text: "Round once, on the total"})

	s.say("design is a declared Architect (A). Who supervises is a Manager (M), and who is supervised a Worker (W).")
	s.cue("workers")
	s.say("Workers that wait are slate: their Supervisor is told, and you are not. design only waits for its team.")
	s.cue("question")
	s.say("Only you can give schema its permission, so design turns red for it. pricing docs has a question of its own.")
	s.kill(triage)
	s.say("triage was just killed. retry logic is no Worker any more, so it turns red.")
	s.say("quarantine was declared a Worker, so it stays slate, and is counted as unattended.")
	s.say("Your turn: tab finds the red, enter opens, p answers, i says why, v is the map, u the usage. Quitting removes it all.")
	s.say("")
	if s.err != nil {
		s.caption("The demo broke off: " + s.err.Error())
	}
}

func (s *story) script() string { return filepath.Join(s.dir, "actor.sh") }

// ask calls the daemon, as a session or as a person.
func ask[Request, Answer any](s *story, caller fleet.SessionID, route api.Route[Request, Answer], request Request) (answer Answer) {
	if s.err == nil {
		answer, s.err = route.Call(s.ctx, api.NewClient(s.link, caller), request)
	}
	return answer
}

func (s *story) mission(name, why string) string {
	return string(ask(s, "", api.CreateMission, api.MissionRequest{Name: name, Why: why}).ID)
}

func (s *story) task(mission, title string, state fleet.TaskState, assignee api.Session) {
	task := ask(s, "", api.AddTask, api.TaskRequest{Mission: mission, Title: title, Assignee: string(assignee.ID)})
	ask(s, "", api.ChangeTask, api.TaskChange{Mission: mission, Number: task.Number, State: state})
	// An actor that is in its part would never read the notice.
	if assignee.ID != "" {
		ask(s, assignee.ID, api.ReadInbox, api.InboxRequest{Session: string(assignee.ID)})
	}
}

func (s *story) spawn(caller fleet.SessionID, request api.SpawnRequest, folder string) api.Session {
	request.Dir, request.Env = filepath.Join(s.dir, folder), s.env
	request.Agent, request.Args = cmp.Or(request.Agent, actor), []string{s.script(), request.Name}
	s.err = errors.Join(s.err, os.MkdirAll(request.Dir, 0o700))
	return ask(s, caller, api.Spawn, request)
}

// cue lets the actors that wait for it go on.
func (s *story) cue(name string) {
	s.err = errors.Join(s.err, os.WriteFile(filepath.Join(s.dir, name+".cue"), nil, 0o600))
}

// kill does nothing if the person has stopped the session already.
func (s *story) kill(session api.Session) {
	if now := ask(s, "", api.ShowSession, api.SessionRef{Session: string(session.ID)}); s.err == nil && !now.State.Ended() {
		if process, err := proc.Find(now.PID); err == nil {
			process.Signal(syscall.SIGKILL)
		}
	}
}

func (s *story) say(caption string) {
	if s.err != nil {
		return
	}
	s.caption(caption)
	select {
	case <-time.After(reading):
	case <-s.ctx.Done():
		s.err = s.ctx.Err()
	}
}

func (s *story) caption(caption string) {
	select {
	case s.captions <- caption:
	case <-s.ctx.Done():
	}
}
