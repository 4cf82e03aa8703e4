package demo

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/api/autostart"
	"director/internal/system/async"
	"director/internal/system/proc"
)

const (
	// reading is how long a caption stays, and trying how long one waits for the person.
	reading = 4500 * time.Millisecond
	trying  = 90 * time.Second
)

// story stages the fleet. After an error, each further step does nothing.
type story struct {
	ctx      context.Context
	link     autostart.Link
	dir      string
	env      []string
	hasGit   bool
	captions chan string
	err      error
}

// cast is what the captions refer to.
type cast struct {
	invoices, schema, triage, export, pricing api.Session
}

func (s *story) tell() {
	defer close(s.captions)
	s.caption("design is a declared Architect (A). Who supervises is a Manager (M), and who is supervised a Worker (W).")
	read := time.Now().Add(reading)
	c := s.stage()
	s.pause(time.Until(read))
	s.measure(c.invoices)
	s.cue("workers")
	s.say("Workers that wait are slate: their Supervisor is told, and you are not. design only waits for its team.")
	s.cue("question")
	s.prompt(c.schema, "Run the migration.")
	s.say("Red needs you. Only you can give schema its permission, so design turns red for it.")
	s.kill(c.triage)
	s.say("triage was just killed. retry logic is no Worker any more, so it turns red. quarantine was declared one, and stays slate.")
	if s.hasGit {
		s.say("Workers have worktrees. invoice api has landed the work of fixtures on its branch, which would conflict with schema's.")
	}
	s.invite("Your turn: tab goes to the next red row, and p answers what it asks.", func() bool {
		return s.now(c.schema).State != fleet.Blocked || s.now(c.pricing).State != fleet.Blocked
	})
	if s.hasGit {
		s.invite("Select csv export. d shows its changes, where c comments and S sends the comments. L checks and lands it.", func() bool {
			return slices.ContainsFunc(ask(s, "", api.ListLandings, api.None{}), func(l api.Landing) bool { return l.Session == c.export.ID && l.Commit != "" })
		})
	}
	s.invite("The palette finds any action by name. On csv export, type :finish to stop and tidy its mission.", func() bool {
		return s.now(c.export).State.Ended()
	})
	s.say("n starts a session, enter opens one, c reads it, x stops it, and : finds the rest. q quits, and removes the demo.")
	if s.err != nil {
		s.caption("The demo broke off: " + s.err.Error())
	}
}

// stage starts the sessions. An actor knows its part by the start of its prompt.
func (s *story) stage() (c cast) {
	if s.hasGit {
		s.err = errors.Join(makeRepository(s.ctx, filepath.Join(s.dir, shop)), makeRepository(s.ctx, filepath.Join(s.dir, gateway)))
	}
	billing := s.mission("Billing rewrite", "Invoices round wrongly in three currencies.")
	flaky := s.mission("Flaky tests", "One CI run in six fails for no reason.")
	release := s.mission("Release 2.4", "Customers are waiting for the export fix.")

	// Each session is spawned by the one that would really spawn it, so the edges are derived.
	type request = api.SpawnRequest
	design := s.spawn("", shop, request{Name: "design", Role: fleet.Architect, Mission: billing,
		Prompt: "Invoices round wrongly. Find out why, and hand out the fix."})
	c.invoices = s.spawn(design.ID, shop, request{Name: "invoice api", WorktreeWish: s.branch("invoice-api", "main"),
		Prompt: "Return totals in minor units from the invoice API."})
	c.schema = s.spawn(design.ID, shop, request{Name: "schema", WorktreeWish: s.branch("schema", "main"),
		Prompt: "Store totals in minor units."})
	s.spawn(c.invoices.ID, shop, request{Name: "fixtures", WorktreeWish: s.branch("fixtures", "invoice-api"),
		Prompt: "Write invoices in JPY, KWD and CHF for the tests."})
	c.triage = s.spawn("", gateway, request{Name: "triage", Mission: flaky,
		Prompt: "Find out why CI is flaky, and get it fixed."})
	s.spawn(c.triage.ID, gateway, request{Name: "retry logic", WorktreeWish: s.branch("retry", "main"),
		Prompt: "TestRetry sleeps. Make it wait for its condition."})
	s.spawn(c.triage.ID, gateway, request{Name: "quarantine", Role: fleet.Worker, WorktreeWish: s.branch("quarantine", "main"),
		Prompt: "Move the five worst tests out of the merge gate."})
	c.export = s.spawn("", shop, request{Name: "csv export", Mission: release, WorktreeWish: s.branch("csv-export", "main"),
		Prompt: "A comma in a customer's name breaks the export. Fix it."})
	c.pricing = s.spawn("", shop, request{WorktreeWish: s.branch("pricing", "main"),
		Prompt: "Explain the new rounding. It goes on the pricing page."})

	s.task(billing, "List the currencies and their minor units", fleet.Done, api.Session{})
	s.task(billing, "Store totals in minor units", fleet.Doing, c.schema)
	s.task(billing, "Return minor units from the API", fleet.Doing, c.invoices)
	s.task(billing, "Migrate the old invoices", fleet.Todo, api.Session{})
	ask(s, "", api.ChangeTask, api.TaskChange{Mission: billing, Number: 4, After: &[]int{2}})
	s.task(flaky, "Find the five worst", fleet.Doing, c.triage)
	s.task(flaky, "Quarantine them", fleet.Done, api.Session{})
	s.task(release, "Write the changelog", fleet.Done, api.Session{})
	s.task(release, "Quote the export's fields", fleet.Done, c.export)
	ask(s, "", api.SetBudget, api.BudgetRequest{Mission: billing, Budget: "25"})
	ask(s, design.ID, api.Decide, api.DecisionRequest{Mission: billing, Text: "Round once, on the total"})
	return c
}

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

func (s *story) spawn(caller fleet.SessionID, repository string, request api.SpawnRequest) api.Session {
	request.Dir, request.Env = filepath.Join(s.dir, repository), s.env
	return ask(s, caller, api.Spawn, request)
}

func (s *story) branch(name, base string) api.WorktreeWish {
	if !s.hasGit {
		return api.WorktreeWish{}
	}
	return api.WorktreeWish{Worktree: true, Branch: name, Base: base}
}

// now is a session as it is by now. One that the person has removed has ended.
func (s *story) now(session api.Session) api.Session {
	for _, now := range ask(s, "", api.Fleet, api.None{}).Sessions {
		if now.ID == session.ID {
			return now
		}
	}
	return api.Session{State: fleet.Exited}
}

// cue lets the actors that wait for it go on.
func (s *story) cue(name string) {
	s.err = errors.Join(s.err, os.WriteFile(filepath.Join(s.dir, name+".cue"), nil, 0o600))
}

// measure has the daemon see a session's changes now, so that a collision with them is found at the next turn's end.
func (s *story) measure(session api.Session) {
	if s.hasGit && !s.now(session).State.Ended() {
		ask(s, "", api.ShowChanges, api.ChangesRequest{Session: string(session.ID)})
	}
}

// prompt does nothing if the person has stopped the session.
func (s *story) prompt(session api.Session, text string) {
	if !s.now(session).State.Ended() {
		ask(s, "", api.Prompt, api.PromptRequest{Session: string(session.ID), Text: text})
	}
}

// kill does nothing if the person has stopped the session already.
func (s *story) kill(session api.Session) {
	if now := s.now(session); !now.State.Ended() {
		if process, err := proc.Find(now.PID); err == nil {
			process.Signal(syscall.SIGKILL)
		}
	}
}

func (s *story) say(caption string) {
	if s.err == nil {
		s.caption(caption)
		s.pause(reading)
	}
}

// invite shows a caption until the person has done what it suggests, or has had time to.
func (s *story) invite(caption string, done func() bool) {
	if done() || s.err != nil {
		return
	}
	s.caption(caption)
	for begun := time.Now(); s.err == nil && time.Since(begun) < trying && !done(); {
		s.pause(time.Second / 4)
	}
}

func (s *story) pause(length time.Duration) {
	async.Sleep(s.ctx, length)
	s.err = cmp.Or(s.err, s.ctx.Err())
}

func (s *story) caption(caption string) {
	select {
	case s.captions <- caption:
	case <-s.ctx.Done():
	}
}
