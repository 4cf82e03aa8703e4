package worktree

import (
	"context"
	"fmt"
	"regexp"

	"director/fleet"
	"director/internal/api"
)

var markPattern = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// mark names what a comparison is about to show. It comes first, so that an edit made meanwhile is
// shown again and not missed.
func (c *comparison) mark(ctx context.Context, index string) (err error) {
	if c.changes.Mark = c.of; c.of == "" {
		c.changes.Mark, err = c.snapshot(ctx, index)
	}
	return err
}

// since makes the comparison one between an earlier mark and its own. If the branch has taken in
// more of its base meanwhile, that is left out, as far as git can merge it into the earlier mark.
func (c *comparison) since(ctx context.Context, earlier fleet.Commit, hasBase bool) error {
	if !markPattern.MatchString(string(earlier)) {
		return fmt.Errorf("%q is no mark: `director session diff --mark` gives one", earlier)
	} else if c.do(ctx, "rev-list", "--quiet", "--objects", "--no-walk", string(earlier)+"^{commit}", "--") != nil {
		return fmt.Errorf("%s: git has pruned %s, or it is of another repository", api.MarkGone, earlier.Short())
	}
	fork := fleet.Commit(c.changes.Commit)
	c.of, c.changes.Commit, c.changes.Since = c.changes.Mark, string(earlier), earlier
	if hasBase && !c.contains(ctx, string(earlier), fork) {
		if merged, err := c.tryMerge(ctx, earlier, fork); err == nil {
			c.changes.Commit = merged.tree
		}
	}
	return nil
}
