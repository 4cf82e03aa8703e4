//go:build agents

package agenttest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/modelstub"
	"director/internal/testkit/sandbox"
)

// lander plays the model of a Manager. Once four Workers have reported and it knows of their
// collision, it lands the work of each one that reports.
type lander struct {
	mu     sync.Mutex
	mail   []api.Mail
	ready  []string
	landed int
}

func (l *lander) onWake(r modelstub.Request) modelstub.Reply {
	if len(r.Results) == 0 {
		return modelstub.Shell("director message inbox --json")
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if last := r.Results[len(r.Results)-1]; len(r.Results) == 1 {
		var mail []api.Mail
		_ = json.NewDecoder(strings.NewReader(last[max(0, strings.Index(last, "[")):])).Decode(&mail)
		l.mail = append(l.mail, mail...)
		for _, item := range mail {
			if item.Kind == fleet.Report {
				l.ready = append(l.ready, item.FromName)
			}
		}
	} else if strings.Contains(last, `"state": "landed"`) {
		l.landed++
	}
	switch {
	case l.landed == 4:
		return modelstub.Say("It is all on my branch. Will you land it?")
	case len(l.ready) == 0 || len(l.of(fleet.Report)) < 4 || len(l.of(fleet.NoticeCollision)) == 0:
		return modelstub.Say("I wait for the rest.")
	}
	next := l.ready[0]
	l.ready = l.ready[1:]
	return modelstub.Shell("director team land --json " + next)
}

func (l *lander) of(kind fleet.MailKind) []api.Mail {
	return slices.DeleteFunc(slices.Clone(l.mail), func(m api.Mail) bool { return m.Kind != kind })
}

// mendWork plays the model of a Worker that is woken, and that goes by what its mail says.
func mendWork(r modelstub.Request) modelstub.Reply {
	switch {
	case len(r.Results) == 0:
		return modelstub.Shell("director message inbox")
	case len(r.Results) > 1:
		return reportDone[min(len(r.Results)-2, 1)]
	case strings.Contains(r.Results[0], "the roof leaks"):
		return modelstub.Shell("./write roof tiles")
	case strings.Contains(r.Results[0], "conflict") && strings.Contains(r.Results[0], "front"):
		return modelstub.Shell("./write front both")
	}
	return modelstub.Say("There is nothing to mend.")
}

func TestAManagerLandsFourWorkersThoughTwoCollideAndOneFailsTheCheck(t *testing.T) {
	t.Parallel()
	r, model := newRig(t), &lander{}
	r.Repository("project")
	r.Commit(r.project, "write", "#!/bin/sh\ngit merge -q lead\necho $2 >$1 && git add $1 && git commit -qm \"$1: $2\"\n")
	r.Write(".claude/settings.json", `{"permissions": {"defaultMode": "manual", "allow": ["Bash(./write *)"]}}`)
	r.Configure("[worktrees]\ncheck = 'if grep -qs straw roof; then echo the roof leaks; exit 1; fi'")
	before := r.Git(r.project, "rev-parse", "main")
	r.stub.Handle(wakeCue, func(request modelstub.Request) modelstub.Reply {
		if strings.Contains(request.Body, "PLAN_THE_SHED") {
			return model.onWake(request)
		}
		return mendWork(request)
	})
	var plan []modelstub.Reply
	for _, w := range [][3]string{{"door", "claude", "front door"}, {"window", "pi", "front window"}, {"roof", "pi", "roof straw"}, {"floor", "claude", "floor boards"}} {
		cue := r.stub.On("BUILD_"+w[0], slices.Insert(slices.Clone(reportDone), 0, modelstub.Shell("./write "+w[2]))...)
		plan = append(plan, modelstub.Shell(fmt.Sprintf("director team spawn --worktree --name %s --agent %s --prompt %s", w[0], w[1], cue)))
	}
	r.Run("mission", "create", "shed", "--why", "The bicycles are wet")
	r.spawn(Claude, "--name", "lead", "--branch", "lead", "--mission", "shed", "--prompt", r.stub.On("PLAN_THE_SHED", append(plan, modelstub.Say("They are at work."))...))

	sandbox.Eventually(t, func() error {
		model.mu.Lock()
		defer model.mu.Unlock()
		if model.landed < 4 {
			return fmt.Errorf("%d have landed, and the Manager has heard %+v", model.landed, model.mail)
		}
		return nil
	})
	r.awaitLead(fleet.NeedsYou)
	model.mu.Lock()
	// Once one of the two has landed, the other may collide with the Manager too.
	collisions := slices.DeleteFunc(model.of(fleet.NoticeCollision), func(m api.Mail) bool { return strings.Contains(m.Text, "your own") })
	model.mu.Unlock()
	if len(collisions) != 1 || !strings.HasSuffix(collisions[0].Text, "\nfront") || r.Git(r.project, "rev-parse", "main") != before {
		t.Fatalf("the Manager was told %+v, and the landings are\n%s", collisions, r.Run("landing", "list"))
	}
	refused := slices.DeleteFunc(sandbox.JSON[[]api.Landing](r.Fleet, "landing", "list"), func(l api.Landing) bool { return l.State == fleet.LandingDone })
	if len(refused) != 2 {
		t.Errorf("these did not land: %+v", refused)
	}
	for _, s := range sandbox.JSON[[]api.Session](r.Fleet, "session", "list") {
		if slices.ContainsFunc(r.history(s.ID), func(c change) bool { return c.State == blocked || s.Name != "lead" && c.Attention == fleet.NeedsYou }) {
			t.Errorf("%s once needed the person", s.Name)
		}
	}

	r.Run("session", "land", "lead")
	r.Run("mission", "finish", "shed", "--yes")
	for name, want := range map[string]string{"front": "both\n", "roof": "tiles\n", "floor": "boards\n"} {
		if got, _ := os.ReadFile(filepath.Join(r.project, name)); string(got) != want {
			t.Errorf("%s is %q", name, got)
		}
	}
	if left := r.Git(r.project, "for-each-ref", "--format=%(refname)") + r.Git(r.project, "status", "--porcelain"); left != "refs/heads/main" {
		t.Errorf("the repository has %q", left)
	}
	if left := sandbox.JSON[[]api.Session](r.Fleet, "session", "list"); len(left) > 0 || strings.Contains(r.Git(r.project, "worktree", "list"), "\n") {
		t.Errorf("a worktree or a session is left: %+v", left)
	}
}
