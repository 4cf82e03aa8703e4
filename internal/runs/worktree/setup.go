package worktree

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/kballard/go-shellquote"

	"director/fleet"
	"director/internal/config"
	"director/internal/terminals/setup"
)

// Digest tells one repository's settings from any others.
func Digest(settings config.Worktrees) string {
	digest := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", settings.Copy, settings.Setup)))
	if settings.Check != "" {
		digest += fmt.Sprintf("%s%x", checkMark, sha256.Sum256(fmt.Appendf(nil, "%q %d", settings.Check, settings.CheckTimeout.Duration)))
	}
	return digest
}

const checkMark = " check "

// HadCheck reports whether a digest is of settings that had a check.
func HadCheck(digest string) bool { return strings.Contains(digest, checkMark) }

// Furnishing is what a new worktree gets beyond its commit.
type Furnishing struct {
	Settings []config.Worktrees
	// Submodules are the folders of those to fetch from their remotes.
	Submodules []string
	// Prompt is the session's first. It is kept with the set-up commands, in case they fail.
	Prompt string
}

// fetchSubmodule is run in a session's terminal, where the person sees it and can give a password.
const fetchSubmodule = `(cd %s && git -C .. --literal-pathspecs submodule update --init --recursive -- "$PWD" &&
	mark='git update-ref ` + startRef + ` HEAD' && test -e .git && $mark && git submodule --quiet foreach --recursive "$mark"
) || echo "Director: a submodule was not fetched"
`

// Furnish copies ignored files into a new worktree, and lays out its set-up commands to be run
// before its session's program.
func (g Git) Furnish(ctx context.Context, w *fleet.Worktree, with Furnishing) error {
	var patterns []string
	var script string
	for _, dir := range with.Submodules {
		script += fmt.Sprintf(fetchSubmodule, shellquote.Join(dir))
	}
	for _, s := range with.Settings {
		patterns = append(patterns, s.Copy...)
		if s.Setup != "" {
			script += shellquote.Join("/bin/sh", "-ec", strings.ReplaceAll(s.Setup, "\r\n", "\n")) + "\n"
		}
	}
	if len(patterns) > 0 {
		if err := g.copyIgnored(ctx, w, patterns); err != nil {
			return fmt.Errorf("cannot copy the files of worktrees.copy: %w", err)
		}
	}
	if script == "" {
		return nil
	}
	// What the set-up does to a copy is nobody's work.
	script += shellquote.Join("touch", "-c", copiesRecord(gitDirOf(w.Path))) + " || true\n"
	script = shellquote.Join("cd", w.Path) + "\nexport DIRECTOR_CHECKOUT=" + shellquote.Join(w.Origin) + "\n" + script
	return setup.Write(w, script, with.Prompt)
}
