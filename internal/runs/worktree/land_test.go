package worktree

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"director/fleet"
)

var stride = flag.Int("stride", 13, "TestALandingIsWholeOrAbsentAtEveryStep interrupts every so many of a landing's calls to git")

// interrupter is a git that, before the call of a given number, does what a person might.
const interrupter = `#!/bin/sh
if [ -n "$AT" ]; then
	echo >>"$HOME/calls"
	if [ $(wc -l <"$HOME/calls") = $AT ]; then
		env -i PATH="$PATH" HOME="$HOME" sh -c "cd ~/repo; $MEANWHILE" </dev/null >/dev/null 2>&1 3<&-
	fi
fi
exec "%s" "$@"
`

func TestALandingIsWholeOrAbsentAtEveryStep(t *testing.T) {
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	tools := t.TempDir()
	if err := os.WriteFile(filepath.Join(tools, "git"), fmt.Appendf(nil, interrupter, git), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", tools+":/usr/bin:/bin")
	for i, c := range []struct{ before, meanwhile string }{
		{"", "git switch -c new"},
		{"", "git switch other"},
		{"", "git commit --allow-empty -m mine && git rev-parse HEAD >~/committed"},
		{"", "echo mine >edited && echo mine >~/wrote"},
		{"", "git stash --include-untracked"},
		{"git switch other", "git switch main"},
	} {
		for at, interrupted := 1+i%*stride, true; interrupted; at += *stride {
			home := Resolve(t.TempDir())
			env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}
			shell := func(script string) string {
				cmd := exec.Command("sh", "-ec", "mkdir -p ~/repo; cd ~/repo; "+script)
				cmd.Env = env
				printed, err := cmd.Output()
				if err != nil {
					t.Fatalf("%s: %v", script, err)
				}
				return strings.TrimSpace(string(printed))
			}
			shell(`printf '[user]\nname=Test\nemail=test@example.com' >~/.gitconfig; git init -b main
				echo old | tee edited deleted; git add .; git commit -m old; git branch other
				git switch -c work; echo new | tee edited added; git rm deleted; git add .; git commit -m new; git switch main
				` + c.before)
			repo := filepath.Join(home, "repo")
			from, to := shell("git rev-parse main"), shell("git rev-parse work")
			err := Git{Env: append(env, fmt.Sprint("AT=", at), "MEANWHILE="+c.meanwhile)}.Land(t.Context(), Landing{
				Worktree: &fleet.Worktree{Origin: repo, GitDir: filepath.Join(repo, ".git"), Base: "refs/heads/main", Path: filepath.Join(home, "none")},
				From:     fleet.Commit(from), To: fleet.Commit(to),
			})
			interrupted = len(shell("tr '\n' x <~/calls")) >= at

			landed := strings.Contains(shell("git rev-list main"), to)
			got := shell(`git rev-parse other; git status --short; ls .git | grep -e director -e lock || true
				[ ! -e ~/wrote ] || cat edited; [ ! -e ~/committed ] || git merge-base --is-ancestor $(cat ~/committed) main`)
			want := from
			if exists(filepath.Join(home, "wrote")) {
				want += "\n M edited\nmine"
			}
			if landed != (err == nil) || got != want {
				t.Errorf("%s, before call %d: landed is %v, with the error %v and:\n%s", c.meanwhile, at, landed, err, got)
			}
		}
	}
}
