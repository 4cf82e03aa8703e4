//go:build agents

package agenttest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/modelstub"
	"director/internal/testkit/sandbox"
)

const defect = "The total is not four."

// review plays the model of a reviewer, which judges by what it finds in its own folder.
func review(r modelstub.Request) modelstub.Reply {
	switch {
	case len(r.Results) == 0:
		return modelstub.Shell("git diff main...HEAD")
	case len(r.Results) > 1:
		return modelstub.Say("That is my verdict.")
	case strings.Contains(r.Results[0], "+four"):
		return modelstub.Shell("director workflow approve")
	default:
		return modelstub.Shell(fmt.Sprintf("director workflow reject %q", defect))
	}
}

// commits is an author's steps. Only the user's own settings allow the first.
func commits(total string) []modelstub.Reply {
	return []modelstub.Reply{
		modelstub.Shell("./write " + total), modelstub.Shell("director workflow submit"), modelstub.Say("It is submitted."),
	}
}

func TestClaudeWritesAndCodexReviews(t *testing.T) {
	r := newRig(t)
	r.Repository("project")
	r.Commit(r.project, "write", "#!/bin/sh\ntest -e prepared.log && echo $1 >total && git add total && git commit -qm $1\n")
	r.Write(".claude/settings.json", `{"permissions": {"defaultMode": "manual", "allow": ["Bash(./write *)"]}}`)
	r.Configure("[worktrees]\nsetup = 'seq 100; touch prepared.log'")
	// The gates keep an agent from asking for the daemon while the test kills that.
	rejecting, approving := modelstub.NewGate(), modelstub.NewGate()
	r.stub.On("ADD_THEM_UP", commits("five")...)
	r.stub.On(wakeCue, append([]modelstub.Reply{modelstub.Shell("director message inbox")}, commits("four")...)...)
	reviewCue := r.stub.Handle("give exactly one verdict", func(request modelstub.Request) modelstub.Reply {
		if strings.Contains(request.Prompt, defect) {
			return review(request).After(approving)
		}
		return review(request).After(rejecting)
	})

	run := sandbox.JSON[api.Run](r.Fleet, "workflow", "run", "standalone-with-review", r.project,
		"--agent", "claude", "--reviewer", "codex", "--name", "sum", "--prompt", "ADD_THEM_UP")
	await := func(what string, test func() bool) {
		t.Helper()
		sandbox.Eventually(t, func() error {
			if run = sandbox.JSON[api.Run](r.Fleet, "workflow", "runs", "sum"); !test() {
				return fmt.Errorf("no %s: %+v\n%s\n%s", what, run, r.Try("session", "buffer", "sum").Stdout, r.Try("session", "buffer", string(run.Reviewer)).Stdout)
			}
			return nil
		})
	}
	for round, gate := range []*modelstub.Gate{rejecting, approving} {
		await("review", func() bool {
			return len(run.Rounds) == round+1 && slices.ContainsFunc(r.stub.Requests(reviewCue), func(asked modelstub.Request) bool {
				return strings.Contains(asked.Prompt, string(run.Commit))
			})
		})
		r.Await("sum", func(s api.Session) bool { return s.State == waiting && s.Attention == fleet.AttentionSnoozed })
		r.KillDaemon()
		r.AwaitState(string(run.Reviewer), working)
		gate.Open()
	}
	await("approval", func() bool { return run.State == fleet.Approved })
	r.AwaitState(string(run.Reviewer), exited)
	r.KillDaemon()
	r.Await("sum", func(s api.Session) bool { return s.Attention == fleet.NeedsYou })
	r.Run("workflow", "land", "sum")

	if got := r.Git(r.project, "log", "--format=%s", "--", "total"); got != "four\nfive" || r.Git(r.project, "rev-parse", "main") != string(run.Commit) {
		t.Errorf("main has %q, and the run is %+v", got, run)
	}
	if !slices.ContainsFunc(r.stub.Requests(wakeCue), func(asked modelstub.Request) bool { return strings.Contains(asked.Body, defect) }) {
		t.Error("the author was never told the defect")
	}
	var seats []string
	for _, s := range sandbox.JSON[[]api.Session](r.Fleet, "session", "list") {
		seats = append(seats, fmt.Sprint(s.Agent, " ", s.Seat))
		submitted := false
		for _, was := range r.history(s.ID) {
			submitted = submitted || was.RunState == fleet.Reviewing
			if was.Badge != "" || submitted && was.Attention == fleet.NeedsYou && was.RunState != fleet.Approved {
				t.Errorf("%s was once %+v", s.Name, was.Session)
			}
		}
	}
	if got := strings.Join(seats, ", "); got != "claude author, codex reviewer, codex reviewer" {
		t.Errorf("the sessions are %s", got)
	}
}
