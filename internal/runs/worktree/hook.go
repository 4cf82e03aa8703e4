package worktree

import (
	"context"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// runHook runs one of a checkout's hooks, if it has that, as git would. `git hook run` needs 2.36.
func (g Git) runHook(ctx context.Context, root, name string, args ...string) error {
	path, err := g.in(root).run(ctx, "rev-parse", "--git-path", "hooks/"+name)
	if path = absoluteFrom(root, path); err != nil || unix.Access(path, unix.X_OK) != nil {
		return err
	}
	tools, err := g.in(root).run(ctx, "--exec-path")
	if err != nil {
		return err
	}
	// The shell also runs a script that has no #! line.
	const script = `export PATH="$GIT_EXEC_PATH:$PATH"; exec "$0" "$@" >&2`
	cmd := program(ctx, "/bin/sh", append([]string{"-c", script, path}, args...)...)
	cmd.Dir, cmd.Env = root, append(g.environment(), "GIT_EXEC_PATH="+tools)
	_, err = output("the "+name+" hook", cmd)
	return err
}

// HasOwnCheckoutHook reports whether a worktree made from a checkout would run a hook that is one of
// the checkout's files, as core.hooksPath allows.
func (g Git) HasOwnCheckoutHook(ctx context.Context, root string) bool {
	r := g.in(root)
	folder, _ := r.run(ctx, "config", "--type=path", "core.hooksPath")
	hook := filepath.Join(folder, "post-checkout")
	if !filepath.IsAbs(hook) {
		// The folder may be a link, which a new worktree would follow.
		listed, _ := r.run(ctx, "ls-tree", "HEAD", "--", hook, filepath.Clean(folder))
		return folder != "" && (strings.Contains(listed, "post-checkout") || strings.HasPrefix(listed, "120000"))
	}
	within, err := filepath.Rel(Resolve(root), Resolve(hook))
	return err == nil && filepath.IsLocal(within) && !strings.HasPrefix(within, ".git/") && exists(hook)
}
