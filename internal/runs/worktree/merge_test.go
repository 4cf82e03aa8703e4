package worktree

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestAMergeForOldGitEqualsGitsOwn(t *testing.T) {
	dir := t.TempDir()
	path, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	g := Git{Env: []string{"PATH=" + filepath.Dir(path) + ":/usr/bin:/bin", "HOME=" + dir}}
	history := exec.Command("sh", "-ec", `
		git config --global user.name Test; git config --global user.email test@example.com
		git init -b main repo; cd repo
		seq 20 >renamed; seq 5 >shared; git add .; git commit -m base
		git checkout -b clean; (echo 0; seq 20) >renamed; git commit -am clean
		git checkout -b clashing main; echo theirs >>shared; git commit -am clashing
		git checkout main; git mv renamed moved; echo ours >>shared; git commit -am moved
		git checkout -b merged; git merge --no-edit clean`)
	history.Dir, history.Env = dir, g.Env
	if output, err := history.CombinedOutput(); err != nil {
		t.Fatal(err, string(output))
	}
	ctx, gitDir := t.Context(), filepath.Join(dir, "repo", ".git")
	merged, _ := g.repository(gitDir).run(ctx, "rev-parse", "merged^{tree}")
	for branch, want := range map[string]string{"clean": merged + " <nil>", "clashing": " the merge has a conflict in shared"} {
		tree, err := g.mergeInScratch(ctx, gitDir, g.repository(gitDir).commit(ctx, "main"), g.repository(gitDir).commit(ctx, branch))
		if got := fmt.Sprint(tree, " ", err); got != want {
			t.Errorf("%s: got %q, want %q", branch, got, want)
		}
	}
	if err := g.in(filepath.Dir(gitDir)).checkClean(ctx); err != nil {
		t.Error(err)
	}
}
