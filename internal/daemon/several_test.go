package daemon_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

func states(f *sandbox.Fleet) string {
	var all []string
	for _, s := range list(f) {
		all = append(all, fmt.Sprint(s.Name, " ", s.State.Ended()))
	}
	return strings.Join(all, ", ")
}

func TestCommandsTakeSeveralSessions(t *testing.T) {
	f := newFleet(t)
	f.Puppet("a")
	f.Puppet("b", "--supervisor", "a")
	f.Puppet("c", "--supervisor", "a")
	for _, verb := range []string{"stop", "restart", "remove", "hold"} {
		f.Refused("nobody", "session", verb, "a", "nobody")
	}
	f.Refused("being stopped", "session", "stop", "a", "b", "--hand-to", "b")
	equal(t, states(f), "a false, b false, c false")
	equal(t, f.Session("a").Snoozed, false)

	mentions(t, f.Run("session", "stop", "a", "b", "1"), "need input: c (3).", "a (1) has exited.\nb (2) has exited.")
	f.Refused("nothing to snooze", "session", "hold", "a", "c")
	equal(t, f.Session("c").Snoozed, true)
	restarted := sandbox.JSON[[]api.Session](f, "session", "restart", "b", "a")
	equal(t, restarted[0].Name+restarted[1].Name, "ab")
	equal(t, restarted[1].Role, fleet.Worker)

	equal(t, sandbox.JSON[api.Session](f, "session", "stop", "b").State, fleet.Exited)
	f.Refused("still running", "session", "remove", "a", "b")
	equal(t, states(f), "a false, c false")
	equal(t, len(sandbox.JSON[[]api.Ended](f, "session", "stop", "a", "--team", "--remove")), 2)
	equal(t, states(f), "")
}

func TestNobodyTurnsRedWhileATeamIsStopped(t *testing.T) {
	f := newFleet(t)
	f.Puppet("lead").Become(fleet.Working)
	slow := f.Puppet("slow", "--supervisor", "lead")
	slow.Do("trap 'sleep 0.3; exit' HUP TERM")
	slow.Become(fleet.Waiting)
	f.Puppet("quick", "--supervisor", "slow").Become(fleet.Waiting)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stop := f.Command("session", "stop", "lead", "slow", "quick")
	_ = api.Watch(ctx, f.Client(), func(now api.Snapshot) error {
		if stop.Process == nil {
			must(t, stop.Start())
		}
		for _, s := range now.Sessions {
			if s.Attention == fleet.NeedsYou || s.Attention == fleet.AttentionCrashed {
				t.Errorf("%s is %s", s.Name, s.Attention)
			}
		}
		if !slices.ContainsFunc(now.Sessions, func(s api.Session) bool { return !s.State.Ended() }) {
			cancel()
		}
		return nil
	})
	must(t, stop.Wait())
}

func TestStoppingAndRemovingLosesNoWork(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	base := f.Puppet("base", repo, "--worktree")
	f.Puppet("top", base.Dir, "--worktree")
	draft := f.Puppet("draft", repo, "--worktree")
	f.Write(filepath.Join(draft.Dir, "draft"), "1\n")
	f.Refused("draft (3) is kept", "session", "stop", "base", "top", "draft", "--remove")
	equal(t, states(f), "draft true")
	equal(t, branches(f, repo), draft.Branch+"\nmain")
	equal(t, f.Git(draft.Dir, "status", "--porcelain"), "?? draft")
}

func TestAnAuthorStaysWhileItsRunIsOpenAndThenGoesWithItsReviewer(t *testing.T) {
	f := newFleet(t)
	r := startReviewed(f, "--name", "a")
	r.submit("total", "1\n")
	reviewer := r.reviewer()
	f.As(reviewer.ID).Run("workflow", "approve")
	f.Refused("neither landed nor", "session", "stop", "a", "--remove")
	mentions(t, f.Run("session", "prune", "--dry-run"), "keep: its run")
	f.Run("session", "land", "a")
	f.Run("session", "stop", "a", "--remove")
	equal(t, states(f), "")
}

func TestPruningKeepsWhatIsStillWanted(t *testing.T) {
	f := newFleet(t)
	mentions(t, f.Run("session", "prune"), "No session has ended.")
	repo := f.Repository("repo")
	f.Puppet("lost")
	f.Reboot()
	f.Await("lost", func(s api.Session) bool { return s.Lost })
	f.Puppet("lead")
	f.Puppet("live", "--supervisor", "lead")
	f.Puppet("plain")
	f.Puppet("merged", repo, "--worktree")
	f.Commit(f.Puppet("unmerged", repo, "--worktree").Dir, "work", "1\n")
	f.Run("session", "stop", "lead", "plain", "merged", "unmerged")

	mentions(t, f.Run("session", "prune", "--dry-run"), "can be restored", `"live" (3) of its team`, "keep: its worktree has", "Nothing has been done")
	equal(t, len(list(f)), 6)
	// The dashboard removes only those that it has shown.
	only, err := api.Prune.Call(t.Context(), f.Client(), api.PruneRequest{Sessions: []string{string(f.Session("plain").ID)}})
	must(t, err)
	equal(t, len(only.Steps), 1)
	equal(t, len(sandbox.JSON[api.Pruning](f, "session", "prune").Steps), 4)
	equal(t, states(f), "lost true, lead true, live false, unmerged true")
	equal(t, checkouts(f, repo), 2)
}
