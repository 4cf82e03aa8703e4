//go:build bench && linux

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

func BenchmarkWorktrees(b *testing.B) {
	const worktrees, files, turns = 50, 50_000, 20
	f := sandbox.New(b)
	puppets := linkedWorktrees(f, worktrees, files)
	daemon := int(f.Daemon().PID)
	lines := map[*sandbox.Puppet]int{}
	// turn rewrites a tracked file and an untracked one, and adds a line to each.
	turn := func(p *sandbox.Puppet, tracked string) {
		p.Become(fleet.Working)
		lines[p]++
		must(b, os.Remove(filepath.Join(p.Dir, tracked)))
		for _, path := range []string{tracked, "new-" + p.Name} {
			f.Write(filepath.Join(p.Dir, path), strings.Repeat(p.Name+"\n", lines[p]))
		}
		p.Become(fleet.Waiting)
		f.Await(p.Name, func(s api.Session) bool { return s.Added == 2*lines[p] })
	}
	for i, p := range puppets {
		turn(p, sourceFile(i))
	}

	var status, own, git time.Duration
	for i, p := range puppets[:turns] {
		time.Sleep(time.Second)
		ownBefore, gitBefore := f.CPU(daemon), childrenCPU(b, daemon)
		turn(p, sourceFile(i))
		time.Sleep(time.Second)
		own, git = own+f.CPU(daemon)-ownBefore, git+childrenCPU(b, daemon)-gitBefore
		// The first status refreshes the index, and is not counted.
		f.Git(p.Dir, "status")
		cmd := exec.Command("git", "status")
		cmd.Dir, cmd.Env = p.Dir, f.Env
		must(b, cmd.Run())
		status += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	each := func(total time.Duration) float64 { return total.Seconds() * 1000 / turns }
	var r report
	r.add("Worktrees / files in each", "%.0f", worktrees, files)
	r.add("`git status`, ms of CPU", "%.0f", each(status))
	r.add("A turn's end: git / the daemon", "%.0f", each(git), each(own))
	r.add("Both as a multiple of `git status`", "%.2f", each(git+own)/each(status))
	r.print()
	if git+own > 3*status {
		b.Error("a turn's end costs more than three runs of git status")
	}
}

func sourceFile(i int) string { return fmt.Sprintf("src/%03d/file-%05d", i%500, i) }

// linkedWorktrees spawns sessions in worktrees of a small repository, which it then fills. Their
// files are hard links, so one index is right for them all.
func linkedWorktrees(f *sandbox.Fleet, worktrees, files int) (puppets []*sandbox.Puppet) {
	repo := f.Repository("repo")
	f.Git(repo, "config", "gc.auto", "0")
	for i := range worktrees {
		puppets = append(puppets, f.Puppet(fmt.Sprint("worker-", i), repo, "--worktree"))
	}
	for i := range files {
		f.Write(filepath.Join(repo, sourceFile(i)), fmt.Sprintln(i))
	}
	f.Shell(repo, "git add .; git commit -qm Fill; git repack -adq")
	for _, p := range puppets {
		f.Shell(p.Dir, "git reset -q --soft main; cp -al '"+repo+"/src' .")
	}
	// Each link has changed its file's ctime, and git doubts an entry of the index's own second.
	time.Sleep(time.Second)
	f.Git(repo, "status")
	for _, p := range puppets {
		f.Shell(p.Dir, `cp '`+repo+`/.git/index' "$(git rev-parse --git-path index)"`)
	}
	return puppets
}

// childrenCPU is the processor time of all that a process has waited for.
func childrenCPU(b *testing.B, pid int) (total time.Duration) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	must(b, err)
	_, rest, _ := strings.Cut(string(stat), ") ")
	for _, field := range strings.Fields(rest)[13:15] {
		ticks, err := strconv.Atoi(field)
		must(b, err)
		total += time.Duration(ticks) * 10 * time.Millisecond
	}
	return total
}
