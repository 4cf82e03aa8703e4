package worktree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// status is how a checkout differs from its HEAD, by path.
type status struct{ changed, untracked, ignored []string }

func (r runner) status(ctx context.Context, flags ...string) (s status, err error) {
	printed, err := r.run(ctx, append([]string{"status", "--porcelain", "-z", "--no-renames"}, flags...)...)
	for _, entry := range entries(printed) {
		switch path := entry[min(3, len(entry)):]; entry[0] {
		case '?':
			s.untracked = append(s.untracked, path)
		case '!':
			s.ignored = append(s.ignored, path)
		default:
			s.changed = append(s.changed, path)
		}
	}
	return s, err
}

// checkClean refuses a checkout in which status, with the given flags, finds anything.
func (r runner) checkClean(ctx context.Context, flags ...string) error {
	switch s, err := r.status(ctx, flags...); {
	case len(s.changed) > 0:
		return fmt.Errorf("%s has uncommitted changes (%s)", r.dir, some(append(s.changed, s.untracked...)))
	case len(s.untracked) > 0:
		return fmt.Errorf("%s has untracked files (%s)", r.dir, some(s.untracked))
	default:
		return err
	}
}

// gitlinkMode is that of a submodule, in a tree or an index.
const gitlinkMode = "160000"

// indexEntry is one path of an index.
type indexEntry struct {
	mode, object, path string
	// unwatched is a file that status does not look at: it is marked assume-unchanged or skip-worktree.
	unwatched bool
}

func (r runner) index(ctx context.Context) (index []indexEntry, err error) {
	printed, err := r.run(ctx, "ls-files", "-z", "--stage", "-v")
	for _, entry := range entries(printed) {
		facts, path, _ := strings.Cut(entry, "\t")
		if fields := strings.Fields(facts); len(fields) == 4 {
			index = append(index, indexEntry{mode: fields[1], object: fields[2], path: path, unwatched: strings.ContainsAny(fields[0], "hsS")})
		}
	}
	return index, err
}

// hiddenEdits finds the edits that status does not, by comparing the unwatched files with an index that has no marks.
func (r runner) hiddenEdits(ctx context.Context, index []indexEntry) ([]string, error) {
	var unmarked strings.Builder
	for _, e := range index {
		if e.unwatched && e.mode != gitlinkMode && exists(filepath.Join(r.dir, e.path)) {
			fmt.Fprintf(&unmarked, "%s %s\t%s\x00", e.mode, e.object, e.path)
		}
	}
	if unmarked.Len() == 0 {
		return nil, nil
	}
	scratch, err := os.MkdirTemp("", "director-index")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	r = r.with("GIT_INDEX_FILE="+filepath.Join(scratch, "index")).
		setting("core.ignoreStat", "false").setting("core.splitIndex", "false").setting("core.sparseCheckout", "false")
	if _, err := r.feed(ctx, unmarked.String(), "update-index", "-z", "--index-info"); err != nil {
		return nil, err
	}
	printed, err := r.run(ctx, "ls-files", "-z", "--modified")
	return entries(printed), err
}

// operations are what git can be in the middle of, by the file that shows it.
var operations = []struct{ file, name string }{
	{"rebase-merge", "a rebase"}, {"rebase-apply/applying", "a `git am`"}, {"rebase-apply", "a rebase"}, {"MERGE_HEAD", "a merge"},
	{"CHERRY_PICK_HEAD", "a cherry-pick"}, {"REVERT_HEAD", "a revert"}, {"sequencer", "a cherry-pick or revert"}, {"BISECT_START", "a bisection"},
}

// operationIn names what a checkout is in the middle of, or nothing.
func operationIn(gitDir string) string {
	for _, o := range operations {
		if exists(filepath.Join(gitDir, o.file)) {
			return o.name
		}
	}
	return ""
}
