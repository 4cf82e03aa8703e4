package daemon_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

// reviewed is a run of standalone-with-review, whose author is a toy.
type reviewed struct {
	*sandbox.Fleet
	repo, id string
	author   api.Session
}

func startReviewed(f *sandbox.Fleet, flags ...string) reviewed {
	f.T.Helper()
	installToy(f)
	repo := f.Repository("repo")
	run := sandbox.JSON[api.Run](f, append([]string{"workflow", "run", "standalone-with-review", repo, "--agent", "toy", "--prompt", "Fix the totals"}, flags...)...)
	return reviewed{f, repo, string(run.ID), f.Await(string(run.Author), func(s api.Session) bool { return s.State == fleet.Waiting && s.Settled })}
}

func (r reviewed) run() api.Run { return sandbox.JSON[api.Run](r.Fleet, "workflow", "runs", r.id) }

func (r reviewed) await(test func(api.Run) bool) (run api.Run) {
	r.T.Helper()
	sandbox.Eventually(r.T, func() error {
		if run = r.run(); !test(run) {
			return fmt.Errorf("the run did not become as expected: %+v", run)
		}
		return nil
	})
	return run
}

func (r reviewed) awaitStage(stage fleet.Stage) api.Run {
	r.T.Helper()
	return r.await(func(run api.Run) bool { return run.State == stage })
}

// submit commits a file as the author, and submits that.
func (r reviewed) submit(name, content string) (commit string) {
	r.T.Helper()
	commit = r.Commit(r.author.Dir, name, content)
	r.As(r.author.ID).Run("workflow", "submit")
	return commit
}

// reviewer waits until the run has one that is live and has taken its brief.
func (r reviewed) reviewer() (s api.Session) {
	r.T.Helper()
	r.await(func(run api.Run) bool {
		if run.Reviewer != "" {
			s = r.Session(string(run.Reviewer))
		}
		return s.Settled && !s.State.Ended()
	})
	return s
}

func (r reviewed) approved(name, content string) (commit string) {
	r.T.Helper()
	commit = r.submit(name, content)
	r.As(r.reviewer().ID).Run("workflow", "approve")
	return commit
}

func (r reviewed) main() string { return r.Git(r.repo, "rev-parse", "main") }

func (r reviewed) authorsAttention() fleet.Attention { return r.Session(string(r.author.ID)).Attention }

// awaitNoCopy waits until the author's is the only worktree.
func (r reviewed) awaitNoCopy() {
	r.T.Helper()
	r.await(func(api.Run) bool { return len(worktrees(r.Fleet)) == 1 })
	equal(r.T, checkouts(r.Fleet, r.repo), 2)
}

func TestARunIsRejectedFixedApprovedAndLandedAcrossKills(t *testing.T) {
	f := newFleet(t)
	f.Run("mission", "create", "Billing")
	r := startReviewed(f, "--mission", "Billing")
	author := f.As(r.author.ID)
	mentions(t, took(f, r.author), "Fix the totals", "director workflow submit", r.author.Branch)
	f.KillDaemon()

	first := r.submit("total", "wrong\n")
	reviewer := r.reviewer()
	f.KillDaemon()
	equal(t, f.Git(reviewer.Dir, "rev-parse", "HEAD"), first)
	mentions(t, took(f, reviewer), "Fix the totals", first)
	equal(t, reviewer.Mission, r.author.Mission)
	for i, s := range list(f) {
		equal(t, fmt.Sprint(s.Seat, " ", s.Role, s.Badge, s.Supervisor), []string{"author standalone", "reviewer standalone"}[i])
	}
	equal(t, r.authorsAttention(), fleet.AttentionSnoozed)
	author.Refused("never judges its own work", "workflow", "approve")
	f.Refused("is in review", "workflow", "land", r.id)

	f.As(reviewer.ID).Run("workflow", "reject", "It rounds too early.")
	f.KillDaemon()
	f.Await("1", func(s api.Session) bool { return s.Unread == 0 && s.Settled })
	f.AwaitState(string(reviewer.ID), fleet.Exited)
	equal(t, strings.Count(contents(f, r.author.Dir, "mail"), "It rounds too early."), 1)
	author.Refused("has been rejected", "workflow", "submit")

	fixed := r.submit("total", "right\n")
	second := r.reviewer()
	f.KillDaemon()
	mentions(t, took(f, second), fixed, "It rounds too early.")
	f.As(reviewer.ID).Refused("only the reviewer of its latest commit", "workflow", "approve")
	f.As(second.ID).Run("workflow", "approve")
	f.KillDaemon()
	equal(t, r.authorsAttention(), fleet.NeedsYou)
	mentions(t, f.Session("1").AttentionReason, "director workflow land "+r.id)
	equal(t, api.Count(list(f)).NeedsYou, 1)
	author.Refused("only the person lands", "workflow", "land")

	f.Run("workflow", "land", r.id)
	f.KillDaemon()
	equal(t, r.run().State, fleet.Landed)
	equal(t, r.main(), fixed)
	equal(t, contents(f, r.repo, "total"), "right\n")
	equal(t, api.Count(list(f)).NeedsYou, 0)
	equal(t, len(list(f)), 3)
	mentions(t, f.Run("workflow", "runs", "1"), "rejected by review: Fix the totals (2)", "approved by")

	r.awaitNoCopy()
	f.Run("session", "stop", "1")
	f.Run("session", "remove", "1")
	equal(t, branches(f, r.repo), "main")
}

func TestKillsWhileAReviewerIsStartedNeverGiveTwo(t *testing.T) {
	r := startReviewed(newFleet(t), "--rounds", "10")
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 6 {
		commit := r.submit("total", fmt.Sprintln(round))
		time.Sleep(time.Duration(random.IntN(150)) * time.Millisecond) // The instant of the kill.
		r.KillDaemon()
		reviewer := r.reviewer()
		equal(t, strings.Count(took(r.Fleet, reviewer), commit), 1)
		live := slices.DeleteFunc(list(r.Fleet), func(s api.Session) bool { return s.Seat != fleet.Reviewer || s.State.Ended() })
		equal(t, len(live), 1)
		r.Run("session", "stop", string(reviewer.ID))
	}
	r.Run("workflow", "cancel", r.id)
	r.awaitNoCopy()
}

func TestALandingThatWasCutOffIsFinishedOnce(t *testing.T) {
	for hook, condition := range map[string]string{
		"reference-transaction": `[ "$1" = prepared ] && grep -q refs/heads/main`,
		"post-merge":            "true",
	} {
		t.Run(hook, func(t *testing.T) {
			r := startReviewed(newFleet(t))
			commit, moved := r.approved("total", "right\n"), r.Commit(r.repo, "other", "meanwhile\n")
			reached, release := holdAt(r.Fleet, r.repo, hook, condition)
			land := r.Command("workflow", "land", r.id)
			must(t, land.Start())
			reached()
			r.KillDaemon()
			_ = land.Wait()
			r.run()
			release()
			r.awaitStage(fleet.Landed)
			equal(t, r.Git(r.repo, "log", "-1", "--format=%P", "main"), moved+" "+commit)
			equal(t, r.Git(r.repo, "status", "--porcelain"), "")
		})
	}
}

func TestLandingRefusesAndChangesNothing(t *testing.T) {
	r := startReviewed(newFleet(t))
	commit := r.approved("total", "right\n")
	refused := func(words string) {
		t.Helper()
		state := func() string { return r.Git(r.repo, "for-each-ref") + r.Git(r.repo, "status") + r.Git(r.repo, "diff") }
		before := state()
		r.Refused(words, "workflow", "land", r.id)
		equal(t, state(), before)
		equal(t, r.run().State, fleet.Approved)
	}

	r.Commit(r.author.Dir, "more", "unreviewed\n")
	refused("new commits since")
	r.Git(r.author.Dir, "reset", "--hard", commit)

	r.Write(filepath.Join(r.repo, "README"), "edited\n")
	refused("the target is dirty")
	r.Git(r.repo, "checkout", "README")

	r.Write(filepath.Join(r.repo, "total"), "mine\n")
	refused("would be overwritten")
	equal(t, contents(r.Fleet, r.repo, "total"), "mine\n")

	r.Commit(r.repo, "total", "mine\n")
	refused("conflict in total")
	r.Run("session", "stop", "1")
	r.Refused("neither landed nor been cancelled", "session", "remove", "1", "--force")

	r.Git(r.repo, "reset", "--hard", "HEAD^")
	r.Git(r.repo, "checkout", "-b", "elsewhere")
	r.Write(filepath.Join(r.author.Dir, "total"), "uncommitted\n")
	r.Run("workflow", "land", r.id)
	r.Run("workflow", "land", r.id)
	equal(t, r.main(), commit)
	equal(t, onDisk(r.repo, "total"), false)
}

func TestOnlyCommittedWorkIsSubmitted(t *testing.T) {
	r := startReviewed(newFleet(t))
	author := r.As(r.author.ID)
	author.Refused("nothing to review", "workflow", "submit")
	r.Write(filepath.Join(r.author.Dir, "total"), "forgotten\n")
	author.Refused("untracked files (total)", "workflow", "submit")

	r.submit("total", "first\n")
	first := r.reviewer()
	author.Run("workflow", "submit")
	equal(t, len(r.run().Rounds), 1)
	r.submit("total", "second thoughts\n")
	r.As(first.ID).Refused("only the reviewer of its latest commit", "workflow", "approve")
	r.AwaitState(string(first.ID), fleet.Exited)
	r.As(r.reviewer().ID).Refused("only its author", "workflow", "submit")
}

func TestAReviewerThatDiesIsReplacedAndThenReported(t *testing.T) {
	r := startReviewed(newFleet(t))
	r.submit("total", "1\n")
	for range 3 {
		reviewer := r.reviewer()
		r.Kill(reviewer.PID)
		r.AwaitState(string(reviewer.ID), fleet.Crashed)
	}
	mentions(t, r.awaitStage(fleet.Stalled).Outlook, "3 reviewers have crashed")
	equal(t, r.authorsAttention(), fleet.NeedsYou)
	r.Refused("cannot be landed", "workflow", "land", r.id)

	profile := filepath.Join(r.Home.Config, "agents", "toy.toml")
	must(t, os.Rename(profile, profile+".away"))
	r.Run("workflow", "submit", r.id)
	mentions(t, r.awaitStage(fleet.Stalled).Outlook, `there is no agent "toy"`)
	must(t, os.Rename(profile+".away", profile))
	r.Run("workflow", "submit", r.id)
	r.As(r.reviewer().ID).Run("workflow", "approve")
	r.awaitNoCopy()
}

func TestAReviewerGetsTheRunsEnvironmentAndAShellIsNotTypedItsBrief(t *testing.T) {
	f := newFleet(t)
	r := startReviewed(f.With("OF_THE_RUN=yes"), "--reviewer", "shell")
	r.Fleet = f
	f.KillDaemon()
	r.submit("total", "1\n")
	reviewer := r.reviewer()
	f.Run("session", "prompt", string(reviewer.ID), "echo $OF_THE_RUN >$HOME/env")
	equal(t, awaitFile(f, "env"), "yes")
	mentions(t, f.Run("message", "inbox", string(reviewer.ID)), "Fix the totals")
	equal(t, r.run().State, fleet.Reviewing)
}

func TestTheOtherWorkflows(t *testing.T) {
	f := newFleet(t)
	installToy(f)
	run := sandbox.JSON[api.Run](f, "workflow", "run", "mission", "--agent", "toy", "--prompt", "Rewrite billing\nIt rounds wrongly.")
	s, mission := f.Session("1"), sandbox.JSON[api.Mission](f, "mission", "show", string(run.Mission))
	equal(t, fmt.Sprint(s.Badge, s.Seat, " ", mission.Name, ": ", mission.Why), "A Rewrite billing: Rewrite billing\nIt rounds wrongly.")
	f.As(s.ID).Refused("has no review", "workflow", "submit")

	run = sandbox.JSON[api.Run](f.As(s.ID), "workflow", "run", "Standalone", "--prompt", "echo done >out; exit")
	equal(t, awaitFile(f, "out"), "done")
	equal(t, f.AwaitState("2", fleet.Exited).RunState, fleet.Over)
	equal(t, f.Session("2").Supervisor, "")
}

func TestAnAuthorThatEndedBeforeItsFirstTurnIsGivenItsTaskAgain(t *testing.T) {
	f := newFleet(t)
	f.Write(filepath.Join(f.Home.Config, "agents", "shy.toml"), `launch.prompt = ['{prompt}']
command = ['sh', '-c', 'test -e go || exit 1; echo "$1" >>prompts; printf "\033]7501;state=working\a"; exec cat', 'sh']`)
	f.Run("workflow", "run", "standalone", "--agent", "shy", "--prompt", "the task")
	f.AwaitState("1", fleet.Crashed)
	f.Write("go", "")
	for range 2 {
		f.Run("session", "restart", "1")
		f.AwaitState("1", fleet.Working)
	}
	equal(t, contents(f, f.Dir, "prompts"), "the task\n\n")
}

func TestARefusedRunLeavesNothing(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	f.Git(repo, "tag", "v1")
	for words, args := range map[string][]string{
		"there is no workflow":    {"nothing"},
		"not in a git repository": {"standalone-with-review"},
		"on a local branch":       {"standalone-with-review", repo, "--base", "v1"},
		"there is no agent":       {"standalone-with-review", repo, "--reviewer", "nobody"},
		"not on your PATH":        {"mission", repo, "--worktree", "--", "no-such-program"},
	} {
		f.Refused(words, append([]string{"workflow", "run", "--prompt", "task"}, args...)...)
	}
	for _, args := range [][]string{
		{"run", "standalone"}, {"run", "standalone", "--prompt", "task", "--reviewer", "shell"},
		{"run", "standalone-with-review", repo, "--prompt", "task", "--rounds", "0"}, {"approve"}, {"reject", "1"},
	} {
		equal(t, f.Try(append([]string{"workflow"}, args...)...).Status, 2)
	}
	equal(t, f.Run("workflow", "runs", "--json")+f.Run("mission", "list", "--all", "--json"), "[]\n[]\n")
	equal(t, fmt.Sprint(len(list(f)), checkouts(f, repo)), "0 1")
}

func TestAMalformedWorkflowIsRefusedAndTheOthersLoad(t *testing.T) {
	f := newFleet(t)
	broken := f.Write(filepath.Join(f.Home.Config, "workflows", "broken.toml"), "worktree = true\n\n[author\n")
	f.Write(filepath.Join(f.Home.Config, "workflows", "mine.toml"), "description = 'Of my own'\nauthor.role = 'manager'\n")
	listed := f.Try("workflow", "list")
	equal(t, listed.Status, 0)
	mentions(t, listed.Stdout, "Of my own", "standalone-with-review")
	mentions(t, listed.Stderr, broken+", line 3")
	f.Refused(broken+", line 3", "workflow", "run", "broken", "--prompt", "true")
	f.Refused(broken+", line 3", "workflow", "show", "broken")
	f.Run("workflow", "run", "mine", "--prompt", "true")
	equal(t, f.Session("1").Badge, "M")
}
