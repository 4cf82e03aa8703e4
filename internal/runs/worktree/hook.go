package worktree

import (
	"context"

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
