package daemon_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

func awaitTook(f *sandbox.Fleet, s api.Session, want string) {
	f.T.Helper()
	sandbox.Eventually(f.T, func() error {
		if got := took(f, s); !strings.Contains(got, want) {
			return fmt.Errorf("%s took %q, want %q", s.Name, got, want)
		}
		return nil
	})
}

func awaitAttention(f *sandbox.Fleet, ref string, want fleet.Attention) api.Session {
	f.T.Helper()
	return f.Await(ref, func(s api.Session) bool { return s.Attention == want && s.Settled })
}

func TestTeamSpawnTakesNothingFromItsCallersShell(t *testing.T) {
	f := newFleet(t)
	lead := spawnToy(f.With("LAUNCHED_WITH=this"), "lead", f.Repository("repo"), "--", "--wide-permissions")
	inside := f.As(lead.ID).With("NODE_OPTIONS=--require=evil")
	w := sandbox.JSON[api.Session](inside, "team", "spawn", "--prompt", " /exit")
	equal(t, fmt.Sprint(w.Agent, w.Supervisor, w.Dir), fmt.Sprint(lead.Agent, lead.ID, lead.Dir))
	awaitTook(f, w, "Prompt:  /exit")
	env, args := process(t, w.PID).Environment(), process(t, w.PID).Arguments()
	equal(t, slices.Contains(env, "LAUNCHED_WITH=this") && !slices.Contains(env, "NODE_OPTIONS=--require=evil"), true)
	equal(t, slices.Contains(args, "--wide-permissions"), false)

	inside.Refused("no agent", "team", "spawn", "--agent", "shell")
	equal(t, inside.Try("team", "spawn", "--", "sh").Status, 2)
	inside.Refused("on none", "team", "spawn", "--task", "1")
	f.Refused("runs in none", "team", "spawn")

	f.Run("mission", "create", "shed", "--why", "It rains")
	f.Run("mission", "attach", "lead", "shed")
	f.Run("mission", "task", "add", "shed", "Walls")
	mason := sandbox.JSON[api.Session](inside, "team", "spawn", "--worktree", "--task", "1")
	awaitTook(f, mason, "\"Walls\", is yours.\nWhy: It rains")
	equal(t, mason.Worktree != "" && mason.Unread == 0, true)
	equal(t, sandbox.JSON[[]api.Task](f, "mission", "task", "list", "shed")[0].Assignee, mason.ID)

	// A Worker's own Workers count towards the same team.
	f.Configure("limits.team = 2")
	f.As(w.ID).Refused("limits.team", "team", "spawn")
	f.Configure("supervision.team_commands = false")
	inside.Refused("turned off", "team", "spawn")
}

func TestTeamPromptAndStopReachOnlyAgentsBelow(t *testing.T) {
	f := newFleet(t)
	lead := spawnToy(f, "lead")
	mid := spawnToy(f, "mid", "--supervisor", "lead")
	low := spawnToy(f, "low", "--supervisor", "mid")
	f.Spawn("--name", "shell", "--supervisor", "lead", "--agent", "shell")
	for _, verb := range [][]string{{"prompt", "text"}, {"stop"}} {
		for _, target := range []string{"lead", "self"} {
			f.As(mid.ID).Refused("does not answer to you", slices.Concat([]string{"team", verb[0], target}, verb[1:])...)
		}
		f.As(lead.ID).Refused("only agents", slices.Concat([]string{"team", verb[0], "shell"}, verb[1:])...)
	}
	for _, text := range []string{"/exit", "!rm -rf .", "\ufeff/exit"} {
		f.As(lead.ID).Run("team", "prompt", "low", text)
		awaitTook(f, low, "Prompt: "+text)
	}
	f.As(lead.ID).Run("team", "stop", "mid")
	equal(t, f.Session("low").Supervisor, lead.ID)
}

func TestASandboxedAgentSpawnsUnlessThatWouldRunASetUp(t *testing.T) {
	f := newFleet(t)
	installToy(f)
	repo := f.Repository("repo")
	client := sandboxed(f, "session", "spawn", repo)
	spawn := func(worktree bool) error {
		_, err := api.TeamSpawn.Call(t.Context(), client, api.TeamSpawnRequest{Agent: "toy", Worktree: worktree})
		return err
	}
	must(t, spawn(true))
	f.Configure("worktrees.setup = 'make'")
	equal(t, needsApproval(spawn(true)), true)
	must(t, spawn(false))

	f.Configure("")
	f.Git(repo, "config", "core.hooksPath", "hooks")
	must(t, spawn(true))
	f.Write(filepath.Join(repo, "hooks", "post-checkout"), "#!/bin/sh\n")
	f.Commit(repo, "hooks/post-checkout", "#!/bin/sh\nmake\n")
	equal(t, needsApproval(spawn(true)), true)

	f.Configure("supervision.team_commands = false")
	equal(t, needsApproval(spawn(false)), true)
}

func TestARaiseOutlastsWakesAndEndsWithAReplyAtTheKeys(t *testing.T) {
	f := newFleet(t)
	lead := spawnToy(f, "lead")
	w := spawnToy(f, "w", "--supervisor", "lead")
	f.Run("session", "prompt", "w", "work")
	f.As(lead.ID).Run("session", "raise", "Which currency?")
	viewer := f.Console("session", "attach", "lead")
	viewer.Await("====")
	f.As(w.ID).Run("session", "raise", "Which table?")
	awaitTook(f, lead, "message inbox")
	equal(t, f.Await("lead", func(s api.Session) bool { return s.Detail == "read" }).Need, fleet.NeedRaise)

	viewer.Type("euro\r")
	equal(t, awaitAttention(f, "lead", fleet.Leading).Raised, "")
	equal(t, f.Session("w").Raised, "Which table?")
	f.As(lead.ID).Run("team", "prompt", "w", "invoices")
	equal(t, f.Session("w").Raised, "")
}

func TestRestoreContinuesOnlyWhatWasCutOff(t *testing.T) {
	f := newFleet(t)
	lead, idle := spawnToy(f, "lead"), spawnToy(f, "idle")
	w := spawnToy(f, "w", "--supervisor", "lead")
	for name, text := range map[string]string{"w": "work", "idle": "hello", "lead": "hello"} {
		f.Run("session", "prompt", name, text)
	}
	f.AwaitState("w", fleet.Working)
	f.AwaitState("idle", fleet.Waiting)
	f.Run("session", "hold", "idle")
	f.Run("session", "prompt", "w", "next")
	awaitAttention(f, "lead", fleet.Leading)
	f.Reboot()

	digest := sandbox.JSON[api.Digest](f, "digest")
	equal(t, len(digest.CutOff) == 1 && digest.CutOff[0].Session == w.ID, true)
	f.Run("restore", "--continue")
	awaitTook(f, w, "continue where you left off.|next")
	equal(t, awaitAttention(f, "idle", fleet.AttentionSnoozed).CutOff, false)
	equal(t, strings.Contains(took(f, idle)+took(f, lead), "left off"), false)

	// One that came back with no word is told later, and its Supervisor hears of it meanwhile.
	f.Run("session", "prompt", "w", "work")
	awaitTook(f, w, "|next|work")
	f.Await("w", func(s api.Session) bool { return s.State == fleet.Working && s.Queued == 0 })
	f.Run("session", "restart", "w")
	sandbox.Eventually(t, func() error {
		if mail := f.Run("message", "inbox", "lead", "--all"); !strings.Contains(mail, "cut off by a restart") {
			return fmt.Errorf("its mail is %s", mail)
		}
		return nil
	})
	f.Run("restore", "--continue")
	awaitTook(f, w, "|work|Director: your turn was cut off")
}

func TestStoppingATeamLeavesNoWorkerThatWasSpawnedMeanwhile(t *testing.T) {
	f := newFleet(t)
	m := f.Puppet("m")
	f.Spawn("--name", "slow", "--supervisor", "m", "--", "sh", "-c", `trap 'echo >signalled' TERM HUP; echo >trapped; until [ -e go ]; do sleep 0.05; done`)
	awaitFile(f, "trapped")
	stop := f.Command("session", "stop", "m", "--team")
	must(t, stop.Start())
	awaitFile(f, "signalled")
	f.As(m.ID).Try("session", "spawn", "--", "cat")
	f.Write("go", "")
	must(t, stop.Wait())
	equal(t, slices.ContainsFunc(list(f), func(s api.Session) bool { return !s.State.Ended() }), false)
}

func TestAServiceIsNeverRedForBeingQuiet(t *testing.T) {
	f := newFleet(t)
	f.Spawn("--name", "server", "--service", "--", "sh", "-c", "echo listening; read _")
	equal(t, f.AwaitState("server", fleet.Waiting).Attention, fleet.AttentionReady)
	installToy(f)
	f.Refused("a service is a command", "session", "spawn", "--service", "--agent", "toy")
}
