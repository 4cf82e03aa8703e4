package daemon_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

var gitSeeds = flag.Int("git-seeds", 3, "how many random histories TestNoWorkDisappears tries")

// gitMoves are what a person or an agent may do in a checkout. $T is a word that has never been
// written before. Each may fail, and may destroy work: only Director is held to account.
var gitMoves = []string{
	`echo $T >$T`,
	`echo $T >>README`,
	`echo $T >$T; git add $T; rm $T`,
	`git update-index --assume-unchanged README; echo $T >>README`,
	`git update-index --skip-worktree README; echo $T >>README`,
	`echo $T >$T; git add -A; git commit -m $T`,
	`echo $T >$T; git add -A; git commit -m $T`,
	`echo $T >>README; git commit -am $T`,
	`git commit --allow-empty --amend -m $T`,
	`git checkout --detach; git commit --allow-empty -m $T`,
	`git checkout --detach; git commit --allow-empty -m $T; git checkout -`,
	`git checkout -b $T`,
	`git checkout -`,
	`git reset --hard main`,
	`git stash --include-untracked`,
	`git merge --no-edit main`,
	`git rebase --autostash main`,
	`GIT_SEQUENCE_EDITOR="echo break >" git rebase -i --autostash HEAD`,
	`git update-ref refs/worktree/$T $(git commit-tree -p HEAD -m $T HEAD^{tree})`,
	`tip=$(git rev-parse HEAD); cd $HOME/repo; git merge --no-edit $tip || git merge --abort`,
	`tip=$(git rev-parse HEAD); cd $HOME/repo; git merge --squash $tip && git commit -m $T`,
	`echo $T >lib/$T`,
	`cd lib; test -e .git; git commit --allow-empty -m $T; git checkout HEAD^`,
	`cd lib; test -e .git; echo $T >>README; git stash`,
	`(cd lib; test -e .git; git commit --allow-empty -m $T); git add lib; git commit --allow-empty -m $T`,
	`git submodule deinit --force lib`,
	`git worktree add --detach build/$T; echo $T >build/$T/$T`,
	`git init build/$T; git -C build/$T commit --allow-empty -m $T`,
}

// tidyUp leaves a checkout so that Director is likely to go ahead, which is when it can do harm.
const tidyUp = `set +e; git rebase --abort; git merge --abort; git update-index --no-assume-unchanged README; git update-index --no-skip-worktree README
	git add -A; git commit -m $T; git submodule update; true`

// census lists each commit, and each written word, that is anywhere in the folder above HOME. It
// shares no code with Director: it asks every repository and every index that it can find.
const census = `cd ..
	grep -rhoI --exclude-dir=.git 'word[0-9]*x' home fleet/worktrees || true
	find home fleet/worktrees -name HEAD -type f ! -path '*/logs/*' ! -path '*/refs/*' | while read -r head; do
		set -- git --git-dir="${head%/*}" --work-tree=.
		stashed=$(cat "${head%/*}"/rebase-merge/autostash 2>/dev/null || true)
		"$@" log --all --reflog --single-worktree --format='commit-%H' --patch $stashed
		"$@" grep --cached -ho 'word[0-9]*x' || true
	done | grep -o -e 'commit-[0-9a-f]*' -e 'word[0-9]*x'`

// history is one random sequence of moves and commands.
type history struct {
	*sandbox.Fleet
	random *rand.Rand
	repo   string
	words  int
}

func (h *history) move(dir, script string) {
	h.words++
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, h.Env.With(fmt.Sprintf("T=word%dx", h.words), "GIT_EDITOR=true")
	h.T.Logf("in %s: %s: %v", dir, script, cmd.Run())
}

func (h *history) census() []string {
	return slices.Compact(slices.Sorted(strings.FieldsSeq(h.Shell(h.Dir, census))))
}

// command runs Director, which may lose no commit, and without --force no word. It reports whether Director agreed.
func (h *history) command(args ...string) bool {
	before, files := h.census(), fingerprint(h.Fleet, h.repo)
	result := h.Try(args...)
	h.T.Logf("director %s: %+v", args, result)
	after := h.census()
	for _, had := range before {
		if mayGo := slices.Contains(args, "--force") && strings.HasPrefix(had, "word"); !mayGo && !slices.Contains(after, had) {
			h.T.Fatalf("%s has disappeared", had)
		}
	}
	if result.Status != 0 {
		equal(h.T, fingerprint(h.Fleet, h.repo), files)
	}
	return result.Status == 0
}

func (h *history) work(dir string, moves int) {
	for range moves {
		h.move(dir, gitMoves[h.random.IntN(len(gitMoves))])
	}
	if h.random.IntN(3) > 0 {
		h.move(dir, tidyUp)
	}
}

func (h *history) tryToLand(from string) api.Session {
	run := sandbox.JSON[api.Run](h.Fleet, "workflow", "run", "standalone-with-review", from, "--base", "main", "--prompt", "true", "--reviewer", "shell")
	s := h.Session(string(run.Author))
	h.move(s.Dir, `echo $T >$T; git add $T; git commit -m $T`)
	h.work(s.Dir, 2)
	if h.Try("workflow", "submit", string(run.ID)).Status == 0 {
		h.Run("workflow", "approve", string(run.ID))
		// The Reviewer's copy must not come or go during a census.
		sandbox.Eventually(h.T, func() error {
			if copies := slices.DeleteFunc(worktrees(h.Fleet), func(w api.Worktree) bool { return w.Branch != "" }); len(copies) > 0 {
				return fmt.Errorf("copies stay: %v", copies)
			}
			return nil
		})
		h.work(h.repo, h.random.IntN(2))
		h.command("workflow", "land", string(run.ID))
	}
	h.Try("workflow", "cancel", string(run.ID))
	h.Run("session", "stop", string(s.ID))
	return s
}

func TestNoWorkDisappears(t *testing.T) {
	t.Parallel()
	for seed := range *gitSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f := newFleet(t)
			h := &history{Fleet: f, random: rand.New(rand.NewPCG(uint64(seed), 0)), repo: withSubmodule(f)}
			var kept []api.Session
			for round := range 6 {
				from := h.repo
				if len(kept) > 0 && h.random.IntN(2) == 0 {
					from = kept[0].Dir
				}
				var s api.Session
				if round%3 == 1 {
					s = h.tryToLand(from)
				} else {
					s = f.AwaitState(string(f.Spawn(from, "--worktree", "--", "true").ID), fleet.Exited)
					h.work(s.Dir, 1+h.random.IntN(3))
				}
				if !h.command("session", "remove", string(s.ID)) {
					kept = append(kept, s)
				}
			}
			for _, s := range kept {
				equal(t, h.command("session", "remove", string(s.ID), "--force"), true)
			}
			equal(t, len(worktrees(f)), 0)
		})
	}
}
