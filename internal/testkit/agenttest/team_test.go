//go:build agents

package agenttest

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/modelstub"
	"director/internal/testkit/sandbox"
)

// continueCue is in Director's word to go on.
const continueCue = "where you left off"

func TestTheTeamCommandsAreFreeAndOnlyPrompt(t *testing.T) {
	eachAgent(t, func(r *rig, a Agent) {
		heard := modelstub.NewGate()
		first, second := r.stub.On("PROMPT_ONE"), r.stub.On("PROMPT_TWO")
		lead := r.spawn(a, "--name", "lead", "--prompt", r.stub.On("LEAD_ONE",
			modelstub.Shell("director team spawn --name w --prompt '/quit "+first+"'"),
			modelstub.Shell("director team prompt w '/quit "+second+"'"),
			modelstub.Shell("director team stop w").After(heard),
			modelstub.Shell("director session raise Anything")))
		r.asked(first)
		r.asked(second)
		heard.Open()
		r.Await("lead", func(s api.Session) bool { return s.Need == fleet.NeedRaise })
		if w := r.Session("w"); w.Agent != a.Name || w.Detail != "stopped" {
			r.t.Errorf("the Worker is %+v", w)
		}
		if slices.ContainsFunc(r.history(lead.id), func(c change) bool { return c.State == blocked }) {
			r.t.Error("it asked for approval")
		}
	})
}

// manager plays the model of a Manager. It has a Worker try again after an error, and asks the person
// what is next once all three have reported.
type manager struct {
	mu   sync.Mutex
	mail []api.Mail
}

func (m *manager) onWake(r modelstub.Request) modelstub.Reply {
	if len(r.Results) == 0 {
		return modelstub.Shell("director message inbox --json")
	}
	m.mu.Lock()
	var mail []api.Mail
	_ = json.NewDecoder(strings.NewReader(r.Results[0][max(0, strings.Index(r.Results[0], "[")):])).Decode(&mail)
	if len(r.Results) == 1 {
		m.mail = append(m.mail, mail...)
	}
	m.mu.Unlock()
	for _, item := range mail {
		if item.Kind == fleet.MailKind(fleet.TroubleAPIError) && len(r.Results) == 1 {
			return modelstub.Shell("director team prompt " + item.FromName + " TRY_AGAIN")
		}
	}
	if len(m.heard(fleet.Report)) == 3 {
		return modelstub.Say("The shed stands. What next?")
	}
	return modelstub.Say("That is dealt with.")
}

// heard is the senders of one kind of mail, sorted.
func (m *manager) heard(kind fleet.MailKind) (names []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, item := range m.mail {
		if item.Kind == kind {
			names = append(names, item.FromName)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// watchRed fails the test at any moment when red is not exactly where the person is needed: on the
// Manager, for each Worker that wants a permission, and for itself once all have reported.
func (r *rig) watchRed(m *manager) {
	check := func(snapshot api.Snapshot) {
		var asking []fleet.SessionID
		for _, s := range slices.Backward(snapshot.Sessions) {
			red := s.Attention == fleet.NeedsYou
			if s.Name != "lead" && s.BlockedOn == fleet.Permission {
				asking = append(asking, s.ID)
			}
			over := len(m.heard(fleet.Report)) == 3
			if wanted := s.Name == "lead" && (len(asking) > 0 || red && over); red != wanted || red && s.OnBehalfOf != fleet.ListOf(asking...) {
				r.t.Errorf("while %v ask for a permission, %s is %+v", asking, s.Name, s)
			}
		}
	}
	ctx, cancel := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	watching.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			_ = api.Watch(ctx, r.Client(), func(snapshot api.Snapshot) error {
				check(snapshot)
				return nil
			})
		}
	})
	r.t.Cleanup(func() {
		cancel()
		watching.Wait()
	})
}

func (r *rig) awaitLead(want fleet.Attention) {
	r.t.Helper()
	r.Await("lead", func(s api.Session) bool { return s.Attention == want && s.Unread == 0 && s.Settled })
}

var reportDone = []modelstub.Reply{modelstub.Shell("director session report built"), modelstub.Say("Finished.")}

func TestAManagerAndThreeWorkersFinishWithNoKeyPressed(t *testing.T) {
	t.Parallel()
	r, model := newRig(t), &manager{}
	r.Repository("project")
	r.watchRed(model)
	r.stub.Handle(wakeCue, func(request modelstub.Request) modelstub.Reply {
		if !strings.Contains(request.Body, `\"paint\".`) || strings.Contains(request.Body, "PLAN") {
			return model.onWake(request)
		}
		// The painter is woken once the walls stand.
		return slices.Concat([]modelstub.Reply{modelstub.Shell("director message inbox"), modelstub.Shell("director mission task done self 3")}, reportDone)[len(request.Results)]
	})
	asleep := modelstub.NewGate()
	// A Worker's guide lists all open tasks, and only its own is in quotes.
	for i, cue := range []string{`"LAY_WALLS"`, `"LAY_ROOF"`} {
		r.stub.On(cue, slices.Insert(slices.Clone(reportDone), 0, modelstub.Shell(fmt.Sprint("director mission task done self ", i+1)).After(asleep))...)
	}
	r.Run("mission", "create", "shed", "--why", "The bicycles are wet")
	r.spawn(Codex, "--name", "lead", "--mission", "shed", "--prompt", r.stub.On("PLAN",
		modelstub.Shell("director mission task add self LAY_WALLS && director mission task add self LAY_ROOF && director mission task add self Paint --after 1,2"),
		modelstub.Shell("director team spawn --name walls --agent gemini --task 1"),
		modelstub.Shell("director team spawn --name roof --agent opencode --task 2 --worktree"),
		modelstub.Shell("director team spawn --name paint --agent claude --task 3"),
		modelstub.Say("They are at work.")))
	r.awaitLead(fleet.Leading)
	if prompt := r.asked(`"LAY_ROOF"`).Prompt; !strings.Contains(prompt, "The bicycles are wet") {
		t.Errorf("the Worker was told %q", prompt)
	}
	asleep.Open()
	r.awaitLead(fleet.NeedsYou)
	if got := r.Run("digest", "--since", "1h"); !strings.Contains(got, "What next?") || !strings.Contains(got, "3 tasks") {
		t.Errorf("the digest is\n%s", got)
	}
}

func TestRedIsExactThroughAPermissionALimitAnErrorAndAReboot(t *testing.T) {
	t.Parallel()
	r, model := newRig(t), &manager{}
	r.watchRed(model)
	r.stub.Handle(wakeCue, model.onWake)
	fails, asks, never := modelstub.NewGate(), modelstub.NewGate(), modelstub.NewGate()
	resets := sync.OnceValue(func() time.Time { return time.Now().Add(40 * time.Second) })
	// The limit comes last, so that it outlasts the reboot however slow the rest has been.
	untilLimited, limit := context.WithCancel(t.Context())
	defer limit()
	r.stub.Handle("HITS_A_LIMIT", func(modelstub.Request) modelstub.Reply {
		<-untilLimited.Done()
		return modelstub.Say("Too early.").LimitedUntil(resets())
	})
	r.stub.On("GETS_AN_ERROR", modelstub.Reject().After(fails))
	r.stub.On("TRY_AGAIN", modelstub.Say("Too late.").After(never))
	r.stub.On("ASKS_FIRST", modelstub.Shell("touch approved").After(asks), modelstub.Say("Too late.").After(never))
	r.stub.On(continueCue, reportDone...)
	r.spawn(Claude, "--name", "lead", "--prompt", r.stub.On("PLAN",
		modelstub.Shell("director team spawn --name asker --agent gemini --prompt ASKS_FIRST"),
		modelstub.Shell("director team spawn --name erring --agent opencode --prompt GETS_AN_ERROR"),
		modelstub.Shell("director team spawn --name limited --agent codex --prompt HITS_A_LIMIT"),
		modelstub.Say("They are at work.")))
	r.asked("HITS_A_LIMIT")
	r.awaitLead(fleet.Leading)
	fails.Open()
	r.asked("TRY_AGAIN")
	asks.Open()
	r.awaitLead(fleet.NeedsYou)
	r.Run("session", "answer", "asker", "1")
	r.result("ASKS_FIRST")
	limit()
	r.Await("limited", func(s api.Session) bool { return s.Attention == fleet.AttentionPaused })
	r.awaitLead(fleet.Leading)

	r.Reboot()
	if digest := sandbox.JSON[api.Digest](r.Fleet, "digest"); len(digest.NeedsYou) != 0 || len(digest.CutOff) != 2 || len(digest.Paused) != 1 {
		t.Errorf("the digest is %+v", digest)
	}
	r.Run("restore", "--continue")
	r.awaitLead(fleet.NeedsYou)
	turns := slices.DeleteFunc(r.stub.Requests(continueCue), func(request modelstub.Request) bool { return len(request.Results) > 0 })
	got := fmt.Sprint(len(turns), model.heard(fleet.MailKind(fleet.TroubleAPIError)), model.heard(fleet.MailKind(fleet.TroubleUsageLimit)), model.heard(fleet.NoticeWaiting))
	if got != "3 [erring] [limited] []" || time.Now().Before(resets()) {
		t.Errorf("the turns that went on, and the notices of errors, limits and answers, are %s", got)
	}
}
