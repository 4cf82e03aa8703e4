package worktree

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"syscall"

	"director/fleet"
)

// Outgoing is the work that a pull request would propose.
type Outgoing struct {
	Route
	Commit fleet.Commit
	// Subjects are those of its own commits, oldest first.
	Subjects []string
	// Carried counts the commits that come with it because the base has them and the remote's base does not.
	Carried int
}

// Outgoing refuses work that is not ready to be proposed. It changes nothing, and asks no remote.
func (g Git) Outgoing(ctx context.Context, w *fleet.Worktree) (Outgoing, error) {
	entry := entryOf(w)
	if entry == "" || !exists(w.Path) {
		return Outgoing{}, fmt.Errorf("the worktree %s is gone", w.Path)
	}
	r := g.checkout(w.Path, entry)
	o := Outgoing{Route: g.Route(ctx, w, ""), Commit: r.tip(ctx, w.Branch)}
	switch operation := operationIn(entry); {
	case o.Head.Name == "":
		return o, fmt.Errorf("%s has no remote to push to: add one with `git remote add`, or name one that exists in remote.pushDefault", w.Origin)
	case o.Base == "":
		return o, fmt.Errorf("the worktree's base, %s, is no branch, so there is nothing to open a pull request against", w.BaseName())
	case o.Base == w.Branch && o.Head.Name == o.Target.Name:
		return o, fmt.Errorf("pushing %s would change the base itself: put the work on another branch", w.Branch)
	case operation != "":
		return o, fmt.Errorf("the worktree has %s in progress: finish or abort that first", operation)
	case o.Commit == "" || o.Commit != r.commit(ctx, "HEAD"):
		return o, fmt.Errorf("the worktree has left its branch %s: put the work there first", w.Branch)
	}
	if err := r.checkClean(ctx, "--untracked-files=normal", "--ignore-submodules=none"); err != nil {
		return o, fmt.Errorf("%w: commit, delete or ignore them first", err)
	}
	tracking := "refs/remotes/" + o.Target.Name + "/"
	base, remoteBase := g.Base(ctx, w), r.commit(ctx, tracking+o.Base)
	own := []string{string(o.Commit), "^" + base}
	if remoteBase != "" {
		own = append(own, "^"+string(remoteBase))
	} else if fetched, _ := r.run(ctx, "for-each-ref", "--count=1", tracking); fetched != "" {
		return o, fmt.Errorf("%s is not known to have the base, %s: push or fetch that first", o.Target.Name, o.Base)
	}
	printed, err := r.feed(ctx, strings.Join(own, "\n")+"\n", "log", "--stdin", "--reverse", "--no-merges", "--no-show-signature", "--encoding=UTF-8", "--format=-%s")
	if err != nil {
		return o, err
	}
	for _, line := range lines(printed) {
		o.Subjects = append(o.Subjects, line[1:])
	}
	if len(o.Subjects) == 0 {
		return o, fmt.Errorf("there is nothing to propose, as %s has no commit that %s lacks", w.Branch, o.Base)
	}
	if remoteBase != "" {
		printed, err = r.run(ctx, "rev-list", "--count", "--no-merges", string(o.Commit), "^"+string(remoteBase))
		all, _ := strconv.Atoi(printed)
		o.Carried = max(0, all-len(o.Subjects))
	}
	return o, err
}

// Push sends the commit that was checked, under its branch's name. It never forces, and the user's hooks run.
func (g Git) Push(ctx context.Context, w *fleet.Worktree, o Outgoing) error {
	cmd := g.in(w.Path).setting("advice.pushUpdateRejected", "false").
		command(ctx, "push", "--porcelain", "--no-follow-tags", "--", o.Head.Name, string(o.Commit)+":"+branchRef(w.Branch))
	// Without a terminal, ssh cannot ask on it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	printed, err := output("git", cmd)
	if err == nil {
		return nil
	}
	for _, line := range lines(printed) {
		if fields := strings.Split(line, "\t"); len(fields) == 3 && strings.HasPrefix(fields[2], "[rejected]") {
			err = errors.New("it has commits there that the worktree lacks, and Director never forces: merge them, or push it yourself")
		}
	}
	return fmt.Errorf("%s was not pushed to %s: %w", w.Branch, o.Head.Name, err)
}
