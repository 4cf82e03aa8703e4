package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/sys/unix"

	"director/fleet"
	"director/internal/system/async"
)

// Landing moves a worktree's target from one commit to a later one.
type Landing struct {
	Worktree *fleet.Worktree
	// Prepare leaves To empty if the target has the work already.
	From, To fleet.Commit
	// Checkouts are folders that may be the repository's main checkout. Git does not record where that
	// is, if it has a separate git folder.
	Checkouts []string
}

// landingTries is for a person who stages files or switches branch while a landing is made ready.
const landingTries = 3

var errChanged = errors.New("the target's checkout keeps changing: land again")

// Land moves the target to exactly To, if it is still at From, and the files of its checkout with it.
// With an error, neither has moved.
func (g Git) Land(ctx context.Context, l Landing) error {
	var root string
	err := g.inLandingTurn(ctx, l.Worktree.GitDir, func(g Git) (err error) {
		for range landingTries {
			if root, err = g.advance(ctx, l); !errors.Is(err, errChanged) {
				break
			}
		}
		// Git can fail after the target has moved, as when one of its hooks runs out of time.
		if err != nil && !g.Landed(context.WithoutCancel(ctx), l) {
			return err
		}
		if root != "" {
			g.cloneNewSubmodules(ctx, l, root)
		}
		g.shareSubmodules(ctx, l, root)
		return nil
	})
	if err == nil && root != "" {
		_ = g.runHook(ctx, root, "post-merge", "0")
	}
	return err
}

// Landed reports whether the target has what a landing was to bring.
func (g Git) Landed(ctx context.Context, l Landing) bool {
	return g.repository(l.Worktree.GitDir).contains(ctx, l.Worktree.Base, l.To)
}

// inLandingTurn waits for any other process that lands in a repository, clears up after one that
// was killed, and then does some work.
func (g Git) inLandingTurn(ctx context.Context, gitDir string, work func(Git) error) (err error) {
	if g.turn, err = os.Open(gitDir); err != nil {
		return err
	}
	defer g.turn.Close()
	// Where a folder cannot be locked, as on NFS, the daemon's own turns have to do.
	for errors.Is(unix.Flock(int(g.turn.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		if !async.Sleep(ctx, lockPollInterval) {
			return errors.New("another landing has not finished")
		}
	}
	// Closing is not enough, as whatever a hook leaves running shares the lock.
	defer func() { _ = unix.Flock(int(g.turn.Fd()), unix.LOCK_UN) }()
	for _, entry := range append(linkedEntries(gitDir), gitDir) {
		if err := g.settleLeftover(ctx, entry); err != nil {
			return err
		}
	}
	return work(g)
}

// Settle returns once no landing is under way in a repository. One that was cut off is then whole or absent.
func (g Git) Settle(ctx context.Context, gitDir string) error {
	return g.inLandingTurn(ctx, gitDir, func(Git) error { return nil })
}

// advance is one try at a landing. It returns the target's checkout, if there is one.
func (g Git) advance(ctx context.Context, l Landing) (root string, err error) {
	if root, err = g.checkoutOf(ctx, l); err != nil {
		return "", err
	} else if root != "" {
		return root, g.advanceCheckout(ctx, l, root)
	}
	r := g.repository(l.Worktree.GitDir)
	if err := moveTarget(ctx, r, l); err != nil {
		return "", err
	}
	// If someone has checked the target out just before it moved, it goes back, to be moved with the files.
	if root, _ = g.checkoutOf(ctx, l); root != "" && g.isBehind(ctx, l, root) {
		return "", cmp.Or(r.do(ctx, "update-ref", "-m", "director: try again", l.Worktree.Base, string(l.From), string(l.To)), errChanged)
	}
	return "", nil
}

// isBehind reports whether a checkout's index has none of a landing's changes.
func (g Git) isBehind(ctx context.Context, l Landing, root string) bool {
	changes, _ := g.in(root).changes(ctx, l.From, l.To)
	printed, err := g.in(root).run(ctx, "diff-index", "--cached", "--name-only", "-z", "--ignore-submodules=none", string(l.From), "--")
	staged := entries(printed)
	return err == nil && len(changes) > 0 && !slices.ContainsFunc(changes, func(c change) bool { return slices.Contains(staged, c.path) })
}

// moveTarget is the one step at which a landing happens. It names the branch, whatever is checked out.
func moveTarget(ctx context.Context, r runner, l Landing) error {
	w := l.Worktree
	err := r.do(ctx, "update-ref", "-m", "director: land "+w.Branch, w.Base, string(l.To), string(l.From))
	if err != nil && r.tip(ctx, w.Target()) != l.From {
		return movedError(w)
	}
	return err
}

func movedError(w *fleet.Worktree) error {
	return fmt.Errorf("%s has moved meanwhile: land again", w.Target())
}

// Overtaken reports whether the target has moved since a landing was worked out.
func (g Git) Overtaken(ctx context.Context, l Landing) bool {
	return g.repository(l.Worktree.GitDir).tip(ctx, l.Worktree.Target()) != l.From
}

// advanceCheckout does all that is slow, or likely to fail, before it touches the checkout or takes a lock.
func (g Git) advanceCheckout(ctx context.Context, l Landing, root string) error {
	u, err := g.planUpdate(ctx, l, root)
	if err == nil {
		err = u.lock(ctx)
	}
	if err == nil {
		err = g.checkUpdate(ctx, l, u)
	}
	if err == nil {
		err = u.swapFiles()
	}
	if err == nil {
		err = moveTarget(ctx, g.in(root), l)
	}
	return errors.Join(err, g.settle(context.WithoutCancel(ctx), u))
}

// checkUpdate makes sure, under the locks, that the checkouts are as they were when the update was planned.
func (g Git) checkUpdate(ctx context.Context, l Landing, u update) error {
	top := g.checkout(u[0].Root, u[0].GitDir)
	if head, _ := top.run(ctx, "symbolic-ref", "--quiet", "HEAD"); head != l.Worktree.Base {
		return errChanged
	} else if top.tip(ctx, l.Worktree.Target()) != l.From {
		return movedError(l.Worktree)
	}
	for _, move := range u {
		if err := g.checkMove(ctx, move); err != nil {
			return err
		}
	}
	return nil
}
