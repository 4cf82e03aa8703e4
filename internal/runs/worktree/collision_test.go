package worktree

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
)

// twoWorktrees makes a repository with the worktrees a and b beside it, runs a script there, and returns them.
func twoWorktrees(t *testing.T, script string) (g Git, a, b *fleet.Worktree, sh func(string) string) {
	root := Resolve(t.TempDir())
	g = Git{Env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root}}
	sh = func(script string) string {
		t.Helper()
		cmd := exec.Command("sh", "-ec", `put() { sed "$2s/.*/$3/" "$1" >new; mv new "$1"; }; save() { git -C $1 add -A; git -C $1 commit -qm $1; }; `+script)
		cmd.Dir, cmd.Env = root, g.Env
		printed, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v: %s", script, err, printed)
		}
		return string(printed)
	}
	sh(`printf '[user]\nname=T\nemail=t@example.com\n[maintenance]\nauto=false\n' >.gitconfig; git init -qb main main; mkdir main/d
		seq 30 >main/f; seq 40 70 >main/d/g; echo '*.log' >main/.gitignore; save main
		git -C main worktree add -q ../a; git -C main worktree add -q ../b; ` + script)
	made := func(name string) *fleet.Worktree {
		return &fleet.Worktree{ID: fleet.WorktreeID(name), Path: filepath.Join(root, name), GitDir: filepath.Join(root, "main", ".git"), Branch: name, Base: "refs/heads/main"}
	}
	return g, made("a"), made("b"), sh
}

func TestOnlyARealConflictIsACollision(t *testing.T) {
	const inherits = "put a/f 1 a; save a; git -C b merge -q a; "
	for _, c := range []struct{ name, script, base, want string }{
		{"the same line", "put a/f 1 a; save a; put b/f 1 b", "main", "[f]"},
		{"the same file", "put a/f 1 a; put b/f 30 b", "main", ""},
		{"the same change", "put a/f 1 x; put b/f 1 x; save b", "main", ""},
		{"untracked", `echo a >"a/新 x"; echo b >"b/新 x"; echo a >a/x.log; echo b >b/x.log`, "main", "[新 x]"},
		{"deleted and changed", "rm a/f; put b/f 1 b", "main", "[f]"},
		{"renamed and changed", "mv a/f a/h; put b/f 1 b", "main", ""},
		{"renamed twice", "mv a/f a/h; git -C b mv f i", "main", "[f h i]"},
		{"a file and a folder", "echo a >a/x; mkdir b/x; echo b >b/x/y", "main", "[x]"},
		{"a folder that became a link", "mv a/d a/e; ln -s e a/d; put b/d/g 1 b", "main", ""},
		{"added to a renamed folder", "mv a/d a/e; echo b >b/d/new", "main", "[e/new]"},
		{"large and alike", "for w in a b; do head -c 9000000 /dev/zero >$w/big; done", "main", ""},
		{"large and unlike", "for w in a b; do head -c 9000000 /dev/zero >$w/big; echo $w >>$w/big; done", "main", "[big]"},
		{"large and only touched", "head -c 9000000 /dev/zero >a/big; save a; git -C b merge -q a; touch -t 200101010101 a/big; echo b >b/big", "a", ""},
		{"meant to be added", "echo a >a/x; git -C a add -N x; echo b >b/x", "main", "[x]"},
		{"outside a sparse checkout", "git -C a sparse-checkout set other; put a/f 1 a; put b/f 1 b; put b/d/g 1 b", "main", "[f]"},
		{"in the middle of a merge", "put a/f 1 a; save a; put main/f 1 m; save main; git -C a merge main || put b/f 1 b", "main", "[f]"},
		{"one conflicts with the base", "put main/f 1 m; save main; git -C b merge -q main; put a/f 1 a; put b/f 30 b", "main", ""},
		{"both conflict with the base", "put main/f 1 m; save main; put a/f 1 a; put b/f 1 b", "main", "[f]"},
		{"one has been squashed", "put a/f 1 a; save a; put main/f 1 a; save main; put b/f 1 b", "main", ""},
		{"a change on top of an inherited one", inherits + "put b/f 1 b", "a", ""},
		{"the base's worktree has gone on", inherits + "put b/f 1 b; put a/f 1 again; save a", "a", "[f]"},
		{"the base's worktree has undone it", inherits + "put b/f 1 b; put a/f 1 1", "a", "[f]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			g, a, b, _ := twoWorktrees(t, c.script)
			b.Base = branchRef(c.base)
			f := fleet.New()
			for _, w := range []*fleet.Worktree{a, b} {
				changes, err := g.Diff(t.Context(), w.Path, api.ChangesRequest{Base: w.Base}, false)
				if err != nil {
					t.Fatal(err)
				}
				footprint := g.Footprint(t.Context(), w, changes, w.Branch == c.base)
				w.Session, w.Footprint = fleet.SessionID(w.ID), &footprint
				f.Worktrees[w.ID], f.Sessions[w.Session] = w, &fleet.Session{Status: fleet.Status{State: fleet.Waiting}}
			}
			if len(f.MayCollide(a)) != 1 {
				t.Fatalf("%v and %v do not meet", a.Footprint, b.Footprint)
			}
			verdicts, err := g.Collide(t.Context(), a.GitDir, []Pair{{a, b}}, time.Minute)
			if err != nil {
				t.Fatal(err)
			} else if v := verdicts[0]; v.Conflict != (c.want != "") || v.Conflict && fmt.Sprint(v.Files) != c.want {
				t.Fatalf("got %v in %q, want %q", v.Conflict, v.Files, c.want)
			}
		})
	}
}

func TestLookingForACollisionLeavesTheRepositoryAlone(t *testing.T) {
	t.Parallel()
	g, a, b, sh := twoWorktrees(t, `put a/f 1 a; git -C a add f; put b/f 1 b; echo b >b/new; mkfifo b/pipe; git init -q b/nested; rm .gitconfig
		for hook in post-index-change reference-transaction; do printf '#!/bin/sh\ntouch ran\n' >main/.git/hooks/$hook; chmod +x main/.git/hooks/$hook; done
		for setting in commit.gpgSign core.splitIndex user.useConfigOnly; do git -C main config $setting true; done; git -C main config gpg.program false`)
	const listing = "find . -type f | sort | xargs cksum"
	before := sh(listing)
	verdicts, err := g.Collide(t.Context(), a.GitDir, []Pair{{a, b}}, time.Minute)
	if err != nil || !verdicts[0].Conflict {
		t.Fatal(verdicts, err)
	} else if after := sh(listing); after != before {
		t.Fatalf("the files were\n%s\nand are\n%s", before, after)
	}
}

func TestAMarkStoresNoHugeFileButSeesItChange(t *testing.T) {
	t.Parallel()
	g, a, _, sh := twoWorktrees(t, "head -c 9000000 /dev/zero >a/big")
	first, err := g.Diff(t.Context(), a.Path, api.ChangesRequest{Mark: true}, true)
	if err != nil {
		t.Fatal(err)
	} else if size := strings.TrimSpace(sh("echo more >>a/big; git -C a cat-file -s " + string(first.Mark) + ":big")); len(size) > 2 {
		t.Fatalf("the mark holds %s bytes of it", size)
	}
	since, err := g.Diff(t.Context(), a.Path, api.ChangesRequest{Since: first.Mark}, true)
	if err != nil || len(since.Files) != 1 || !since.Files[0].Binary {
		t.Fatal(since.Files, err)
	}
}
