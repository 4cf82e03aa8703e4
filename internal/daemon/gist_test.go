package daemon_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/standin"
)

func TestAnUnnamedSessionShowsItsFirstPromptHoweverThatCame(t *testing.T) {
	f := newFleet(t)
	atSpawn := f.Spawn("--agent", "shell", "--prompt", "echo at spawn")
	later := f.Puppet("")
	later.Become(fleet.Working)
	later.Become(fleet.Waiting)
	f.Run("session", "prompt", later.Name, "Sent later on. And more.")

	typed := standin.NewSpender(f, "")
	typed.Log.Say("Director: you have mail.", "None.").Say("Please mend what was typed", "Done.")
	typed.Become(fleet.Working)
	typed.Become(fleet.Waiting)
	f.Await(string(typed.ID), func(s api.Session) bool { return s.Gist != "" })

	f.KillDaemon()
	list := f.Run("session", "list")
	for gist, s := range map[string]api.Session{"echo at spawn": atSpawn, "Sent later on": later.Session, "mend what was typed": typed.Session} {
		mentions(t, list, gist)
		equal(t, f.Session(s.Name).Gist, gist)
		equal(t, f.Session(gist).Name, s.Name)
	}
}

func TestWorktreesShareARepositoryAndOnlyACheckoutIsShared(t *testing.T) {
	f := newFleet(t)
	repo, own := f.Repository("shop"), filepath.Join(f.Dir, "own")
	f.Git(repo, "worktree", "add", "--quiet", own)
	below := filepath.Dir(f.Write(filepath.Join(repo, "below", "new"), "text\n"))
	f.Spawn(repo, "--name", "top", "--", "cat")
	other := f.Spawn(below, "--name", "below", "--", "cat")
	f.Spawn(own, "--name", "own", "--", "cat")
	f.Spawn(repo, "--name", "made", "--worktree", "--", "cat")

	want := f.Session("made").Repository
	equal(t, filepath.Base(want), "shop")
	for _, name := range []string{"top", "below", "own"} {
		f.Await(name, func(s api.Session) bool { return s.Repository == want })
	}
	mentions(t, f.Try("session", "diff", "top").Stderr, "the checkout is shared with below (2),")
	equal(t, fmt.Sprint(changes(f, "top").SharedWith.All(), changes(f, "made").SharedWith.All()), fmt.Sprintf("[%s] []", other.ID))
}
