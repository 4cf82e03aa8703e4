package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/termtest"
)

// inRepository opens the dashboard in a repository that has one commit.
func inRepository(f *sandbox.Fleet) (*termtest.Terminal, string) {
	repo := f.Repository("repo")
	f.Commit(repo, "notes.txt", "one\ntwo\n")
	return termtest.Open(f, 130, 36, "sh", "-c", "cd repo && exec director").Await("No sessions yet"), repo
}

func TestAWorktreeFromTheFormToItsRemoval(t *testing.T) {
	f := newFleet(t)
	term, _ := inRepository(f)
	term.Type("n\tfix").Await("Agent shell").Type("\t\t\t").Await("▌Worktree").Type(" \tmy-branch\r").Await("▌◇ 1 fix", "my-branch")
	term.Type("d").Await("fix has changed nothing against main.")

	term.Type("pprintf 'one\\n2\\n' > notes.txt; echo fresh > new.txt; echo wrote$?\r").Await("wrote0")
	term.Type("d").Await("fix: my-branch against main", "2 files +2 −1", "new.txt +1 untracked", "- two", "+ 2", "+ fresh").Type("q")
	term.Await("my-branch +2 −1")

	worktree := f.Session("fix").Worktree
	term.Type("xy").Await("exited").Type("xy").Await("cannot be removed", "1 fix")
	term.Type("xf").Await("Discard the work of fix?", "untracked files (new.txt)").Type("y").Await("No sessions yet")
	if _, err := os.Stat(worktree); err == nil {
		t.Error("the worktree is still there")
	}
}

func TestAWorkflowFromTheFormToItsLanding(t *testing.T) {
	f := newFleet(t)
	idle := f.Write("idle", `#!/bin/sh
		report() { printf '\033]7501;state=%s\007' "$1"; }
		while report done && read -r line; do report working; sleep 0.1; done`)
	f.Write(filepath.Join(f.Home.Config, "agents", "idle.toml"), `command = ["`+idle+`"]`)
	f.Configure(`default_agent = "idle"`)
	term, repo := inRepository(f)
	term.Type("wn").Await("Run a workflow", "standalone-with-review").Type("Say hello.\t\tgreet\r").Await("1 greet")
	author := f.Await("greet", func(s api.Session) bool { return s.Worktree != "" })

	f.Commit(author.Worktree, "hello.txt", "hullo\n")
	term.Await("· author").Type("ws").Await("is in review, round 1").Type("v").Await("greet Author in review", "Reviewer").Type("v")
	term.Type("wrIt is misspelt.\r").Await("was rejected")
	f.Commit(author.Worktree, "hello.txt", "hello\n")
	term.Type("w").Await("Review: It is misspelt.", "Submit it").Type("s").Await("round 2")
	term.Type("w").Await("Approve it yourself").Type("a").Await(" approved", "w workflow").Type("wl").Await("This lands 2 commits").Type("y").Await("has landed on main")
	if got, _ := os.ReadFile(filepath.Join(repo, "hello.txt")); string(got) != "hello\n" {
		t.Errorf("main has %q", got)
	}
}

func TestAVerdictIsOnTheCommitWhoseDiffWasRead(t *testing.T) {
	f := newFleet(t)
	term, repo := inRepository(f)
	f.Run("workflow", "run", "standalone-with-review", repo, "--name", "greet", "--prompt", "true")
	dir := f.Session("greet").Worktree
	read := f.Commit(dir, "hello.txt", "hullo\n")
	f.Run("workflow", "submit", "greet")
	unread := f.Commit(dir, "hello.txt", "goodbye\n")

	term.Await("review: greet").Type("w").Await("See the diff of " + read[:10]).Type("d").Await("+ hullo")
	f.Run("workflow", "submit", "greet")
	term.Type("q").Await("Approve it yourself").Type("a").Await(unread[:10])
	if run := sandbox.JSON[api.Run](f, "workflow", "runs", "greet"); run.State != fleet.Reviewing {
		t.Errorf("the run is %s", run.State)
	}
}
