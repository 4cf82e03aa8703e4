package daemon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/standin"
)

func updateOfA(f *sandbox.Fleet) string {
	u := sandbox.JSON[api.BaseUpdate](f, "session", "update", "a")
	return strings.Join(append([]string{string(u.Outcome)}, u.Conflicts...), " ")
}

// promptsTaken waits until a toy has taken so many prompts, and has nothing more to do.
func promptsTaken(f *sandbox.Fleet, s api.Session, count int) []string {
	f.T.Helper()
	f.Await(string(s.ID), func(now api.Session) bool {
		return now.Settled && took(f, s) != "" && strings.Count(took(f, s), "|") == count-1
	})
	return strings.Split(took(f, s), "|")
}

func TestAnUpdateWaitsForTheTurnAndComesBeforeQueuedPrompts(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	s := spawnToy(f, "a", repo, "--worktree")
	equal(t, updateOfA(f), "up-to-date")
	own := f.Commit(s.Dir, "own", "1\n")
	base := f.Commit(repo, "theirs", "1\n")
	f.Write(filepath.Join(s.Dir, "README"), "not committed\n")
	f.Git(repo, "config", "merge.ff", "only")
	f.Run("session", "prompt", "a", "work")
	f.AwaitState("a", fleet.Working)
	equal(t, updateOfA(f), "waiting")
	f.Run("session", "prompt", "a", "next\nstep")
	f.KillDaemon()
	equal(t, f.Git(s.Dir, "rev-parse", "HEAD"), own)

	// The hook holds the merge open, while the daemon dies again.
	f.Shell(repo, `mkfifo ../gate; printf '#!/bin/sh\necho begun >>%s/begun; cat %s/gate\n' "$PWD/.." "$PWD/.." >.git/hooks/pre-merge-commit; chmod +x .git/hooks/pre-merge-commit`)
	f.AwaitState("a", fleet.Working)
	onPane(f, s.ID, "send-keys", "C-g")
	awaitFile(f, "begun")
	f.KillDaemon()
	equal(t, f.Session("a").Settled, false)
	equal(t, took(f, s), "work")
	f.Shell(f.Dir, "echo go on >gate")

	mentions(t, promptsTaken(f, s, 2)[1], "step (Director: main has been merged", `"theirs"`)
	equal(t, f.Git(s.Dir, "log", "-1", "--format=%P %an"), own+" "+base+" Test")
	equal(t, f.Git(s.Dir, "status", "--porcelain"), "M README")
	equal(t, awaitFile(f, "begun"), "begun")
	equal(t, len(inbox(f, "a")), 0)
}

func TestAConflictGoesToTheAgentAndNeverToAShell(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	s, shell := spawnToy(f, "a", repo, "--worktree"), f.Puppet("shell", repo, "--worktree")
	shell.Become(fleet.Ready)
	f.Commit(repo, "README", "theirs\n")

	f.Write(filepath.Join(s.Dir, "README"), "ours\n")
	equal(t, updateOfA(f), "conflict README")
	mentions(t, promptsTaken(f, s, 1)[0], `uncommitted work in "README"`, "git merge main")
	equal(t, f.Shell(s.Dir, "cat README"), "ours")
	f.Git(s.Dir, "commit", "-am", "Ours")
	equal(t, updateOfA(f), "conflict README")
	mentions(t, promptsTaken(f, s, 2)[1], `conflicts in "README"`, "commit the merge")
	f.Refused("a merge in progress", "session", "update", "a")
	f.Commit(s.Dir, "README", "both\n")
	equal(t, updateOfA(f), "up-to-date")

	tip := f.Commit(shell.Dir, "README", "ours\n")
	f.Write(filepath.Join(shell.Dir, ".gitignore"), "edited\n")
	mentions(t, f.Run("session", "update", "shell"), "README", "nothing was changed")
	equal(t, f.Shell(shell.Dir, "git rev-parse HEAD; git status --porcelain; cat README"), tip+"\n M .gitignore\nours")
	if screen := f.Run("session", "buffer", "shell"); strings.Contains(screen, "Director") {
		t.Fatal(screen)
	}
}

func TestAnUpdateThatCannotBeMadeChangesNothing(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	f.Git(repo, "switch", "-c", "base")
	s := f.Spawn(repo, "--worktree", "--name", "a", "--", "true")
	f.Spawn(repo, "--name", "plain", "--", "true")
	f.AwaitState("a", fleet.Exited)
	f.Refused("no worktree of its own", "session", "update", "plain")
	tip := f.Commit(s.Dir, "own", "1\n")
	f.Shell(repo, "echo theirs >.env; git add -f .env; git commit -m Env")

	f.Shell(s.Dir, "echo secret >.env; echo 2 >own; git add own")
	equal(t, updateOfA(f), "conflict .env own")
	equal(t, f.Shell(s.Dir, "cat .env own; rm .env; git reset -q --hard"), "secret\n2")

	for _, c := range []struct{ cause, do, undo string }{
		{"has left the branch", "git switch --detach", "git switch -"},
		{"base is gone", "git branch -m base other", "git branch -m other base"},
		{"failed to sign", "git config commit.gpgsign true; git config gpg.program false", "git config commit.gpgsign false"},
		{"a hook refused", `h=$(git rev-parse --git-path hooks/commit-msg); printf '#!/bin/sh\nexit 1\n' >$h; chmod +x $h`, "rm $(git rev-parse --git-path hooks/commit-msg)"},
	} {
		f.Shell(s.Dir, c.do)
		f.Refused(c.cause, "session", "update", "a")
		f.Shell(s.Dir, c.undo)
		equal(t, f.Shell(s.Dir, "git rev-parse HEAD; git status --porcelain --ignored; git rev-parse -q --verify MERGE_HEAD || true"), tip)
	}
	equal(t, updateOfA(f), "updated")
}

func TestSubmodulesFollowAnUpdateFromARemoteBranch(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	f.Submodule(repo, "lib")
	f.Git(repo, "update-ref", "refs/remotes/origin/main", "main")
	s := f.Spawn(repo, "--base", "origin/main", "--name", "a", "--", "true")
	f.AwaitState("a", fleet.Exited)
	f.Commit(s.Dir, "own", "1\n")
	f.Commit(filepath.Join(repo, "lib"), "unpushed", "1\n")
	f.Git(repo, "add", "lib")
	f.Submodule(repo, "new")
	equal(t, updateOfA(f), "up-to-date")
	f.Git(repo, "update-ref", "refs/remotes/origin/main", "main")
	equal(t, updateOfA(f), "updated")
	equal(t, f.Shell(s.Dir, "git status --porcelain; ls lib/unpushed new/README"), "lib/unpushed\nnew/README")
}

func TestAnyWorktreesWorkIsReviewed(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	f.Run("mission", "create", "Billing", "--why", "Invoices round wrongly")
	boss := f.Puppet("boss", "--mission", "Billing")
	s := spawnToy(f, "a", repo, "--worktree", "--supervisor", "boss", "--mission", "Billing")
	f.Refused("no worktree", "session", "review", "boss")
	f.Refused("nothing to review", "session", "review", "a")
	f.Write(filepath.Join(s.Dir, "total"), "wrong\n")
	f.Refused("untracked files (total)", "session", "review", "a")
	f.Commit(s.Dir, "total", "wrong\n")
	mentions(t, f.Try("session", "review", "a", "--rounds", "21").Stderr, "rounds must be")

	r := reviewed{f, repo, string(sandbox.JSON[api.Run](f, "session", "review", "a").ID), s}
	reviewer := r.reviewer()
	mentions(t, took(f, reviewer), "Invoices round wrongly", "Write total")
	f.Refused("Reviewer's copy", "session", "review", string(reviewer.ID))
	now := f.Session("a")
	equal(t, fmt.Sprint(now.Role, now.Supervisor, now.Mission), fmt.Sprint(fleet.Worker, boss.ID, s.Mission))
	f.As(reviewer.ID).Run("workflow", "reject", "It rounds too early.")
	promptsTaken(f, s, 1)
	mentions(t, f.Shell(s.Dir, "cat mail"), "too early", "director workflow submit")
	f.Refused("has been rejected", "session", "review", "a")

	f.Commit(s.Dir, "total", "right\n")
	equal(t, string(sandbox.JSON[api.Run](f.As(boss.ID), "session", "review", "a").ID), r.id)
	f.As(r.reviewer().ID).Run("workflow", "approve")
	f.Commit(repo, "theirs", "1\n")
	f.Refused("lands without a conflict", "session", "update", "a")
	f.Run("workflow", "land", "a")
	f.Refused("nothing to review", "session", "review", "a")
	f.Commit(s.Dir, "more", "1\n")
	if again := sandbox.JSON[api.Run](f, "session", "review", "a"); string(again.ID) == r.id || again.State != fleet.Reviewing {
		t.Fatalf("the run after a landing is %+v", again)
	}
}

func finishOf(f *sandbox.Fleet, flags ...string) string {
	var steps []string
	for _, step := range sandbox.JSON[api.Finish](f, append([]string{"mission", "finish", "Billing"}, flags...)...).Steps {
		steps = append(steps, fmt.Sprint(step.Name, " ", step.Stop, " ", step.Remove))
	}
	return strings.Join(steps, ", ")
}

func TestFinishingAMissionClearsAwayOnlyWhatIsMerged(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	f.Run("mission", "create", "Billing")
	lead := f.Puppet("lead", repo, "--mission", "Billing")
	manager := f.Puppet("manager", repo, "--worktree", "--supervisor", "lead", "--mission", "Billing")
	worker := f.Puppet("worker", manager.Dir, "--worktree", "--supervisor", "manager", "--mission", "Billing")
	draft := f.Puppet("draft", repo, "--worktree", "--supervisor", "manager", "--mission", "Billing")
	f.Puppet("other", "--supervisor", "manager", "--mission", "none")
	f.Commit(worker.Dir, "work", "1\n")
	f.Git(manager.Dir, "merge", worker.Branch)
	f.Commit(manager.Dir, "work", "2\n")
	f.Write(filepath.Join(draft.Dir, "draft"), "1\n")

	equal(t, finishOf(f), "lead true true, manager true false, worker true false, draft true false, other false false")
	mentions(t, f.Run("mission", "finish", "Billing"), "its work is on "+manager.Branch, "untracked", "no Supervisor", "Nothing has been done")
	equal(t, f.Session("worker").State.Ended(), false)

	f.Shell(repo, "git merge --squash "+manager.Branch+"; git commit -m Squash")
	const plan = "lead false false, manager true true, worker true true, draft true false, other false false"
	equal(t, finishOf(f.As(lead.ID)), plan)
	equal(t, finishOf(f.As(lead.ID), "--yes"), plan)
	equal(t, branches(f, repo), draft.Branch+"\nmain")
	equal(t, f.Session("other").Supervisor, lead.ID)
	equal(t, f.Session("draft").State, fleet.Exited)
	equal(t, sandbox.JSON[api.Mission](f, "mission", "show", "Billing").State, fleet.Complete)

	must(t, os.Remove(filepath.Join(draft.Dir, "draft")))
	equal(t, finishOf(f, "--yes"), "lead true true, draft false true, other false false")
	equal(t, finishOf(f, "--yes"), "")
	equal(t, len(list(f)), 1)
	equal(t, checkouts(f, repo), 1)
}

func TestFinishingAMissionEndsItsReview(t *testing.T) {
	f := newFleet(t)
	f.Run("mission", "create", "Billing")
	r := startReviewed(f, "--mission", "Billing", "--name", "a")
	r.submit("total", "1\n")
	r.reviewer()
	equal(t, finishOf(f, "--yes"), "a true false, review: a true true")
	equal(t, r.run().State, fleet.Cancelled)
	equal(t, f.Session("a").Need, "")
	r.awaitNoCopy()
}

func TestAReviewerIsToldTheFirstPromptAndAFinishedMissionKeepsItsUsage(t *testing.T) {
	f := newFleet(t)
	installToy(f)
	repo := f.Repository("repo")
	f.Run("mission", "create", "Billing")
	s := standin.NewSpender(f, "a", repo, "--worktree", "--mission", "Billing")
	s.Log.Say("Round half to even", "Done").Say("Thanks", "Welcome")
	f.Commit(s.Dir, "total", "1\n")
	r := reviewed{f, repo, string(sandbox.JSON[api.Run](f, "session", "review", "a", "--reviewer", "toy").ID), s.Session}
	reviewer := r.reviewer()
	mentions(t, took(f, reviewer), "Its first prompt was: Round half to even")
	f.As(reviewer.ID).Run("workflow", "approve")
	mentions(t, f.Run("mission", "finish", "Billing"), "not merged into main", "is approved")

	f.Git(repo, "merge", s.Branch)
	s.SpendUnseen(standin.Answer{Tokens: inputOf(20), Dollars: 2})
	if said := f.Run("mission", "finish", "Billing", "--yes"); len(list(f)) > 0 {
		t.Fatalf("a session stays:\n%s", said)
	}
	mentions(t, spentOn(f, "Billing"), " 2")
}
