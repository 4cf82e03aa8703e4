package daemon_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

// notePass is the last step of a check. It notes the commit in one write.
const notePass = `commit=$(git rev-parse HEAD); echo $commit >>$HOME/passed`

func passes(f *sandbox.Fleet) string {
	data, _ := os.ReadFile(filepath.Join(f.Dir, "passed"))
	return strings.TrimSpace(string(data))
}

// holdCheck sets a check that passes once it is released.
func holdCheck(f *sandbox.Fleet) (reached, release func()) {
	f.Configure("worktrees.check = '''\necho $$ >$HOME/check.pid\n" + holding + notePass + "'''")
	return func() { awaitFile(f, "reached") }, func() { f.Write("go", "") }
}

// withWork is a session that has ended, and has committed a file of its own name.
func withWork(f *sandbox.Fleet, repo, name string) api.Session {
	f.T.Helper()
	s := endedIn(f, repo, name)
	f.Commit(s.Dir, name, name+"\n")
	return s
}

// landAll runs `session land`, and returns its exit status and each landing's state.
func landAll(f *sandbox.Fleet, args ...string) (outcome string, landings []api.Landing) {
	f.T.Helper()
	result := f.Try(append([]string{"session", "land", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(result.Stdout), &landings); err != nil {
		f.T.Fatalf("%v: %+v", err, result)
	}
	outcome = fmt.Sprint(result.Status)
	for _, l := range landings {
		outcome += " " + string(l.State)
	}
	return outcome, landings
}

// awaitLanding waits until the landing at a place in the list is in a state.
func awaitLanding(f *sandbox.Fleet, place int, state fleet.LandingState) api.Landing {
	f.T.Helper()
	var all []api.Landing
	sandbox.Eventually(f.T, func() error {
		all = sandbox.JSON[[]api.Landing](f, "landing", "list")
		if len(all) <= place || all[place].State != state {
			return fmt.Errorf("the landings are %+v", all)
		}
		return nil
	})
	return all[place]
}

func TestAConflictOrAFailedCheckGoesToItsAuthorAndHoldsUpNobody(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	f.Write(filepath.Join(repo, ".env"), "secret\n")
	f.Configure(`[worktrees]
copy = [".env"]
setup = "touch built"
check = 'test -e .env; test -e built; test $ASKED = here; if [ -e a ] && [ -e broken ]; then echo "want 2, got 3" >&2; exit 1; fi; ` + notePass + `'`)
	broken := spawnToy(f, "broken", repo, "--worktree")
	a, rival := withWork(f, repo, "a"), withWork(f, repo, "rival")
	withWork(f, repo, "last")
	// It passes by itself, and fails only when merged.
	f.Commit(broken.Dir, "broken", "1\n")
	f.Commit(rival.Dir, "a", "another\n")

	outcome, landings := landAll(f.With("ASKED=here"), "a", "rival", "broken", "last")
	equal(t, outcome, "1 landed refused refused landed")
	equal(t, string(landings[0].Commit), f.Git(a.Dir, "rev-parse", "HEAD"))
	equal(t, passes(f), f.Git(repo, "rev-parse", "main^", "main"))
	equal(t, f.Shell(repo, "git status --short; cat a last; test ! -e broken"), "a\nlast")
	mentions(t, f.Run("message", "inbox", "rival"), "Files in conflict:", "conflict in a")
	sandbox.Eventually(t, func() error {
		if mail, _ := os.ReadFile(filepath.Join(broken.Dir, "mail")); !strings.Contains(string(mail), "want 2, got 3") {
			return fmt.Errorf("the author has read %q", mail)
		}
		return nil
	})
	equal(t, checkouts(f, repo), 5)
	equal(t, scratches(f), "")
}

func TestSquashedWorkLandsAgainAndIsThenRemoved(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	p := f.Puppet("a", repo, "--worktree")
	f.Commit(p.Dir, "a", "1\n")
	f.Commit(p.Dir, "a", "2\n")
	f.Run("session", "land", "a", "--squash")
	equal(t, f.Git(repo, "log", "-1", "--format=%B"), "a\n\n* Write a\n\n* Write a")
	mentions(t, f.Run("session", "land", "a", "--squash"), "has this work already")

	f.Write(filepath.Join(p.Dir, "a"), "3\n")
	f.Write(filepath.Join(p.Dir, "new"), "new\n")
	outcome, landings := landAll(f, "a", "--squash", "--remove", "--commit", "-n 'three'")
	equal(t, fmt.Sprint(outcome, " ", landings[0].Removed, landings[0].Reason), "0 landed true")
	equal(t, f.Shell(repo, "git log --format=%s; cat a new"), "-n 'three'\na\nWrite README\n3\nnew")
	equal(t, fmt.Sprint(len(list(f)), checkouts(f, repo), onDisk(p.Dir)), "0 1 false")
	equal(t, branches(f, repo), "main")
}

func TestRemoveKeepsASessionThatHasWorkedOn(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	p := f.Puppet("a", repo, "--worktree")
	work := f.Commit(p.Dir, "a", "1\n")
	reached, release := holdCheck(f)
	land := inBackground(f, "session", "land", "a", "--remove")
	reached()
	f.Commit(p.Dir, "later", "1\n")
	release()
	mentions(t, land().Stdout, "a has landed", "the session is kept")
	equal(t, f.Git(repo, "rev-parse", "main"), work)
	equal(t, f.Session("a").State.Ended(), false)
}

func TestALeadsLandingTakesAlongItsWorkersInTheSameCommand(t *testing.T) {
	// Reading the lead's work is slow, which gives a landing that starts early time to overtake it.
	f := wrapGit(newFleet(t), `case "$SLOW $2 $*" in "1 "*/lead-*--untracked-files=all*) sleep 0.5; esac`)
	repo := f.Repository("repo")
	lead := endedIn(f, repo, "lead")
	withWork(f, lead.Dir, "a")
	outcome, _ := landAll(f.With("SLOW=1"), "a", "lead", "--remove")
	equal(t, outcome, "0 landed landed")
	equal(t, contents(f, repo, "a"), "a\n")
	equal(t, fmt.Sprint(len(list(f)), checkouts(f, repo)), "0 1")
}

func TestARefusedLandingOfASessionChangesNothing(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	s := withWork(f, repo, "a")
	endedIn(f, repo, "idle")
	state := func() string { return fingerprint(f, repo, s.Dir) + f.Git(s.Dir, "status", "--short") }
	refused := func(f *sandbox.Fleet, words string, args ...string) {
		t.Helper()
		before := state()
		f.Refused(words, append([]string{"session", "land"}, args...)...)
		equal(t, state(), before)
	}
	refused(f, "no commit of its own", "idle", "--squash")
	refused(f, "nobody", "a", "nobody")
	refused(f.As(f.Puppet("other").ID), "only the person", "a")
	f.Write(filepath.Join(s.Dir, "draft"), "1\n")
	refused(f, "uncommitted work (draft)", "a")
	f.Write(filepath.Join(repo, ".git", "hooks", "pre-commit"), "#!/bin/sh\necho lint says no; exit 1\n")
	refused(f, "lint says no", "a", "--commit", "Draft")
	f.Shell(repo, "rm .git/hooks/pre-commit; echo mine >README")
	refused(f, "the target is dirty", "a", "--commit", "Draft")
	equal(t, len(inbox(f, "a")), 0)
}

func TestACheckHasATimeLimit(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	before := f.Git(repo, "rev-parse", "main")
	withWork(f, repo, "a")
	f.Configure("[worktrees]\ncheck_timeout = '1s'\ncheck = 'trap \"exit 0\" TERM; sleep 600 & wait'")
	f.Refused("ran out of time after 1s", "session", "land", "a")
	equal(t, f.Git(repo, "rev-parse", "main"), before)
	equal(t, scratches(f), "")
}

func TestACancelledCheckEndsAndOneThatIsOvertakenRunsAgain(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	withWork(f, repo, "a")
	withWork(f, repo, "b")
	work := f.Git(withWork(f, repo, "c").Dir, "rev-parse", "HEAD")
	reached, release := holdCheck(f)
	land := inBackground(f, "session", "land", "a", "b", "c")
	reached()
	check := awaitProcess(f, "check.pid")
	awaitLanding(f, 0, fleet.LandingChecking)
	awaitLanding(f, 2, fleet.LandingQueued)
	equal(t, sandbox.JSON[api.LandingPlan](f, "session", "land", "c", "--dry-run").Queued, 2)
	f.Refused("neither ended nor been cancelled", "worktree", "remove", "a", "--force")
	must(t, os.Remove(filepath.Join(f.Dir, "reached")))
	f.Run("landing", "cancel", "b")
	f.Run("landing", "cancel", "a")
	equal(t, check.Alive(), false)

	reached()
	meanwhile := f.Commit(repo, "mine", "1\n")
	release()
	result := land()
	equal(t, result.Status, 1)
	mentions(t, result.Stderr, "a has not landed: it was cancelled", "b has not landed: it was cancelled")
	equal(t, passes(f), work+"\n"+f.Git(repo, "rev-parse", "main"))
	equal(t, f.Git(repo, "log", "-1", "--format=%P"), meanwhile+" "+work)
	equal(t, len(inbox(f, "a")), 0)
}

func TestOnlyATrustedCheckOfThePersonsCheckoutRuns(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	const settings = "[worktrees]\ncheck = 'touch $HOME/ran; test -e fixed'\n"
	f.Commit(repo, ".director.toml", settings)
	s := withWork(f, repo, "a")
	f.Refused("is not trusted", "session", "land", "a")
	equal(t, onDisk(f.Dir, "ran"), false)

	f.Run("worktree", "trust", repo)
	f.Commit(s.Dir, ".director.toml", "[worktrees]\ncheck = 'true'\n")
	f.Refused("test -e fixed` failed", "session", "land", "a")
	f.Commit(repo, ".director.toml", "")
	f.Refused("no longer has the check", "session", "land", "a")
	f.Commit(repo, ".director.toml", settings)

	f.Commit(s.Dir, "fixed", "1\n")
	f.Configure("worktrees.check = 'false'")
	f.Refused("`false` failed", "session", "land", "a")
	f.Configure("")
	f.Run("session", "land", "a")
	f.Commit(s.Dir, "more", "1\n")
	f.Refused("is not trusted", "session", "land", "a")
}

func TestALandingIsSignedAsItsAskerEvenByALaterDaemon(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	withWork(f, repo, "a")
	before := f.Commit(repo, "mine", "1\n")
	settings := f.Write("signing", "[user]\nname = Ada\nemail = ada@example.com\nsigningKey = "+f.Dir+"/key\n[gpg]\nformat = ssh\n[commit]\ngpgSign = true\n")
	ada := f.With("GIT_CONFIG_GLOBAL=" + settings)
	ada.Refused("key", "session", "land", "a")
	equal(t, f.Git(repo, "rev-parse", "main"), before)

	f.Shell(f.Dir, `ssh-keygen -q -t ed25519 -N '' -f key; echo "ada@example.com $(cat key.pub)" >signers`)
	reached, release := holdCheck(f)
	land := inBackground(ada, "session", "land", "a")
	reached()
	f.KillDaemon()
	land()
	release()
	awaitLanding(f, 1, fleet.LandingDone)
	equal(t, f.Git(repo, "-c", "gpg.ssh.allowedSignersFile="+f.Dir+"/signers", "log", "-1", "--format=%an %ce %G?"), "Ada ada@example.com G")
}

func TestASupervisorLandsOnlyItsWorkersAndOnlyOnItsOwnBranch(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	before := f.Git(repo, "rev-parse", "main")
	lead, home := spawnToy(f.With("LAUNCHED=so"), "lead", repo, "--worktree"), spawnToy(f, "home", repo)
	a, b := spawnToy(f, "a", lead.Dir, "--worktree", "--supervisor", "lead"), spawnToy(f, "b", repo, "--worktree", "--supervisor", "home")
	f.Commit(a.Dir, "a", "1\n")
	f.Commit(b.Dir, "b", "1\n")
	mentions(t, f.As(lead.ID).Run("session", "guide"), "director team land", "collision")
	mentions(t, strings.Join(api.UnaskedCommands(true), "\n"), "team land")
	f.Refused("runs in none", "team", "land", "a")
	f.As(home.ID).Refused("only the person lands work on theirs", "team", "land", "b")
	f.As(lead.ID).Refused("does not answer to you", "team", "land", "b")
	f.As(a.ID).Refused("does not answer to you", "team", "land", "lead")

	inside := f.As(lead.ID).With("LAUNCHED=otherwise")
	f.Configure(`worktrees.check = 'echo "launched $LAUNCHED"; test -e fixed'`)
	result := inside.Try("team", "land", "a")
	equal(t, result.Status, 1)
	mentions(t, result.Stdout, "This has gone to a", "launched so")
	f.Write(filepath.Join(a.Dir, "fixed"), "1\n")
	inside.Refused("have it commit", "team", "land", "a")
	work := f.Commit(a.Dir, "fixed", "1\n")
	inside.Run("team", "land", "a")
	equal(t, f.Shell(lead.Dir, "git status --short; git rev-parse HEAD main; cat a"), work+"\n"+before+"\n1")
	f.Configure("supervision.team_commands = false")
	inside.Refused("turned off", "team", "land", "a")
}

func TestASandboxedSupervisorLandsUnlessThatWouldRunItsCode(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	client := sandboxed(f, "session", "spawn", repo, "--worktree", "--name", "lead")
	lead := f.Session("lead")
	work := f.Commit(f.Puppet("a", lead.Dir, "--worktree", "--supervisor", "lead").Dir, "a", "1\n")
	land := func() error {
		_, err := api.TeamLand.Call(t.Context(), client, api.TeamLandRequest{Session: "a"})
		return err
	}
	f.Configure("worktrees.check = 'true'")
	equal(t, needsApproval(land()), true)
	f.Configure("")
	f.Git(repo, "config", "core.hooksPath", "hooks")
	equal(t, needsApproval(land()), true)
	f.Git(repo, "config", "--unset", "core.hooksPath")
	must(t, land())
	equal(t, f.Git(lead.Dir, "rev-parse", "HEAD"), work)
}

func TestARunLandsThroughTheSameQueueAndCheck(t *testing.T) {
	f := newFleet(t)
	r := approvedIn(f, f.Repository("repo"), "echo 1 >a")
	before := r.main()
	f.Configure("worktrees.check = 'echo not yet; test -e fixed; " + notePass + "'")
	f.Refused("must submit again", "workflow", "land", r.id)
	equal(t, r.main(), before)
	mentions(t, f.Run("message", "inbox", string(r.author.ID)), "not yet", "workflow submit")

	f.Commit(r.author.Dir, "fixed", "1\n")
	f.Refused("new commits", "session", "land", string(r.author.ID))
	f.Run("workflow", "submit", r.id)
	f.Run("workflow", "approve", r.id)
	f.Run("session", "land", string(r.author.ID))
	equal(t, r.main(), passes(f))
	equal(t, r.run().State, fleet.Landed)
}
