package daemon_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

// gatedGit counts the calls of git that have $GATE in their environment. The file of that name says
// at which one to stop, and they go on once it is removed.
const gatedGit = `if { read -r last <"$GATE"; } 2>/dev/null; then
	echo >>"$GATE.calls"; n=0
	while read -r _; do n=$((n+1)); done <"$GATE.calls"
	if [ $n -ge $last ]; then
		echo "$*" >>"$GATE.reached"
		while [ -e "$GATE" ]; do sleep 0.02; done
	fi
fi`

// gate stops one daemon's landing at a call of git.
type gate struct {
	*sandbox.Fleet
	path string
}

// newGate gives each number a date of its own, so that no two tries make the same merge commit.
func newGate(f *sandbox.Fleet, number, call int) gate {
	path := f.Write(fmt.Sprint("gate-", number), fmt.Sprintln(call))
	return gate{f.With("GATE="+path, fmt.Sprintf("GIT_COMMITTER_DATE=@%d +0000", 1700000000+number)), path}
}

// await returns the call that has been stopped, or nothing if so many landings have ended first.
func (g gate) await(ended int) (call string) {
	g.T.Helper()
	sandbox.Eventually(g.T, func() error {
		// This is read first, as a call that comes after the landing has ended is none of its steps.
		reached, _ := os.ReadFile(g.path + ".reached")
		switch all, err := api.ListLandings.Call(g.T.Context(), g.Client(), api.None{}); {
		case err != nil:
			return err
		case len(all) >= ended && !all[ended-1].State.Open():
			equal(g.T, fmt.Sprint(all[ended-1].State, all[ended-1].Reason), string(fleet.LandingDone))
		case len(reached) == 0:
			return fmt.Errorf("no call has been stopped, and the landings are %+v", all)
		default:
			call = string(reached)
		}
		return nil
	})
	return call
}

func (g gate) open() { must(g.T, os.Remove(g.path)) }

// Each daemon gets one call of git further than the one before, and is killed there. The check and
// the process that moves main call git too. What the dead daemon has started goes on beside the next.
func TestKillingTheDaemonAtAnyStepLeavesTheBaseAsItWasOrChecked(t *testing.T) {
	f := wrapGit(newFleet(t), gatedGit)
	repo := f.Repository("repo")
	f.Configure(`worktrees.check = 'git diff --quiet HEAD; test -e own; test -e theirs; ` + notePass + `'`)
	s := endedIn(f, repo, "a")
	before, work := f.Commit(repo, "theirs", "1\n"), f.Commit(s.Dir, "own", "0\n")
	// A pass is noted before the check ends, so before main can move. It is read after main is.
	checkMain := func(when string) string {
		t.Helper()
		now := f.Git(repo, "rev-parse", "main")
		if passed := passes(f); now != before && !strings.Contains(passed, now) {
			t.Fatalf("%s main is at %s, and not at %s or any of %q", when, now, before, passed)
		}
		return now
	}

	var (
		killedAt string
		// asking counts the calls that come before a landing is queued, which a later daemon does not repeat.
		landed, asking int
		queued         bool
	)
	for number, step := 0, 1; ; number++ {
		g, asked := gate{}, func() sandbox.Result { return sandbox.Result{} }
		if queued {
			g = newGate(f, number, step-asking)
			g.Run("landing", "list")
		} else {
			g = newGate(f, number, step)
			f.Run("landing", "list")
			asked = inBackground(g.Fleet, "session", "land", "a")
		}
		if call := g.await(landed + 1); call != "" {
			all, err := api.ListLandings.Call(t.Context(), f.Client(), api.None{})
			must(t, err)
			if queued = len(all) > landed; !queued {
				asking = step
			}
			f.KillDaemon()
			asked()
			checkMain("after a kill at git " + call)
			g.open()
			killedAt, step = killedAt+call, step+1
			continue
		}
		g.open()
		equal(t, asked().Status, 0)
		now := checkMain("at the end")
		equal(t, f.Shell(repo, `git log -1 --format=%P; cat own; git status --short; ls .git | grep -e director -e lock || true`), fmt.Sprint(before, " ", work, "\n", landed))
		if !queued {
			break
		}
		landed, queued = landed+1, false
		before, work = now, f.Commit(s.Dir, "own", fmt.Sprintln(landed))
	}
	t.Log(strings.Count(killedAt, "\n"), "kills in", landed, "landings")
	mentions(t, killedAt, "commit-tree", "worktree add", "diff --quiet HEAD", "read-tree", "update-ref -m director: land")
	equal(t, checkouts(f, repo), 2)
	equal(t, scratches(f), "")
	equal(t, len(inbox(f, "a")), 0)
}

func TestTheCheckOfADeadDaemonEndsAndCountsForNothing(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	// The first check would pass, and any later one fails. It starts a process that leaves its group.
	f.Configure(`worktrees.check = '''
if [ -e $HOME/check.pid ]; then echo second try; exit 1; fi
bash -c 'set -m; sleep 600 & echo $! >$HOME/stray.pid'
echo $$ >$HOME/check.pid
` + holding + `'''`)
	before := f.Git(repo, "rev-parse", "main")
	withWork(f, repo, "a")
	land := inBackground(f, "session", "land", "a")
	check, stray := awaitProcess(f, "check.pid"), awaitProcess(f, "stray.pid")
	f.KillDaemon()
	equal(t, land().Status != 0, true)
	ctx, cancel := context.WithTimeout(t.Context(), sandbox.Timeout)
	defer cancel()
	must(t, check.Wait(ctx))
	f.Write("go", "")

	equal(t, awaitLanding(f, 0, fleet.LandingRefused).Output, "second try")
	equal(t, stray.Alive(), false)
	equal(t, f.Git(repo, "rev-parse", "main"), before)
	equal(t, len(inbox(f, "a")), 1)
	equal(t, scratches(f), "")
}

func TestTheNextDaemonLandsNothingIfTheCheckIsInDoubt(t *testing.T) {
	t.Parallel()
	for refusal, settings := range map[string]string{"the check has gone": "", "cannot be read": "worktrees.check = "} {
		t.Run(refusal, func(t *testing.T) {
			f := newFleet(t)
			repo := f.Repository("repo")
			before := f.Git(repo, "rev-parse", "main")
			s := withWork(f, repo, "a")
			reached, _ := holdCheck(f)
			land := inBackground(f, "session", "land", "a")
			reached()
			f.KillDaemon()
			land()
			f.Configure(settings)
			// A mistake in the settings stops the person's commands, and not a session's.
			mentions(t, awaitLanding(f.As(s.ID), 0, fleet.LandingRefused).Reason, refusal)
			equal(t, f.Git(repo, "rev-parse", "main"), before)
		})
	}
}

func TestALandingOutlastsADaemonThatIsStopped(t *testing.T) {
	f := newFleet(t)
	repo := f.Repository("repo")
	withWork(f, repo, "a")
	reached, release := holdCheck(f)
	land := inBackground(f, "session", "land", "a", "--remove")
	reached()
	f.Run("daemon", "stop")
	mentions(t, land().Stderr, "the next one goes on")
	release()
	awaitLanding(f, 0, fleet.LandingDone)
	equal(t, f.Git(repo, "rev-parse", "main"), passes(f))
	sandbox.Eventually(t, func() error {
		if left := list(f); len(left) > 0 {
			return fmt.Errorf("left: %v", left)
		}
		return nil
	})
}

// scratches names what is left of the checks' folders.
func scratches(f *sandbox.Fleet) string {
	left, _ := filepath.Glob(filepath.Join(f.Home.State, "landings", "*"))
	return strings.Join(left, " ")
}
