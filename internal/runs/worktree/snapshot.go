package worktree

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"director/fleet"
)

const (
	// maxStoredFile and maxStored bound the bytes that a snapshot reads: of one file, and of all.
	maxStoredFile = 8 << 20
	maxStored     = 64 << 20
	// maxStandIns is how many files past those bounds are noted. Each costs a process.
	maxStandIns = 50
)

// throwaway is for commits that are on no branch: they are nobody's, unsigned, and run no hook.
func (r runner) throwaway() runner {
	return r.setting("core.hooksPath", os.DevNull).setting("core.splitIndex", "false").setting("core.safecrlf", "false").
		with("GIT_AUTHOR_NAME=Director", "GIT_AUTHOR_EMAIL=director@localhost", "GIT_COMMITTER_NAME=Director", "GIT_COMMITTER_EMAIL=director@localhost")
}

// commitOn makes a throwaway commit. It takes its parent's date, so the same files give the same commit.
func (r runner) commitOn(ctx context.Context, tree string, parents ...fleet.Commit) (fleet.Commit, error) {
	args, seconds := []string{"commit-tree", "--no-gpg-sign", "-m", "Snapshot", tree}, "0"
	for _, parent := range parents {
		args = append(args, "-p", string(parent))
	}
	if len(parents) > 0 {
		printed, _ := r.run(ctx, "rev-list", "--timestamp", "--max-count=1", string(parents[0]), "--")
		seconds, _, _ = strings.Cut(printed, " ")
	}
	date := "@" + seconds + " +0000"
	commit, err := r.throwaway().with("GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date).run(ctx, args...)
	return fleet.Commit(commit), err
}

// snapshot makes a throwaway commit, on top of HEAD, of a checkout as it is: staged, unstaged and
// untracked. It works on a copy of the index, and adds only objects, which git prunes in time.
func (r runner) snapshot(ctx context.Context, index string) (fleet.Commit, error) {
	scratch, err := os.MkdirTemp("", "director-snapshot")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	if err := copyIndex(index, filepath.Join(scratch, "index")); err != nil {
		return "", err
	}
	staging := r.throwaway().with("GIT_INDEX_FILE=" + filepath.Join(scratch, "index"))
	head := r.commit(ctx, "HEAD")
	// Unlike diff-files, this leaves out a file that was only touched.
	changed, err := staging.setting("diff.autoRefreshIndex", "true").run(ctx, "diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty")
	if err != nil {
		return "", err
	}
	printed, err := staging.run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return "", err
	}
	// Git names a nested repository as a folder, with a slash.
	untracked := slices.DeleteFunc(entries(printed), func(path string) bool { return strings.HasSuffix(path, "/") })
	if err := staging.stage(ctx, slices.Concat(slices.Compact(entries(changed)), untracked[:min(len(untracked), maxListed)])); err != nil {
		return "", err
	}
	tree, err := staging.run(ctx, "write-tree")
	if err != nil {
		return "", err
	} else if head == "" {
		return r.commitOn(ctx, tree)
	}
	return r.commitOn(ctx, tree, head)
}

// stage puts files in the index as they are now, within the bounds.
func (r runner) stage(ctx context.Context, paths []string) error {
	var gone, stored, standIns []string
	root, room := Resolve(r.dir), int64(maxStored)
	for _, path := range paths {
		full := filepath.Join(root, path)
		switch info, err := os.Lstat(full); {
		case err != nil, Resolve(filepath.Dir(full)) != filepath.Dir(full):
			gone = append(gone, path)
		case info.Mode()&os.ModeSymlink != 0, info.IsDir() && gitDirOf(full) != "":
			stored = append(stored, path)
		case !info.Mode().IsRegular():
			gone = append(gone, path)
		case info.Size() <= min(room, maxStoredFile) && isReadable(full):
			room -= info.Size()
			stored = append(stored, path)
		case len(standIns) < maxStandIns:
			blob, err := r.feed(ctx, standIn(full, info.Size()), "hash-object", "-w", "--stdin")
			if err != nil {
				return err
			}
			standIns = append(standIns, "100644 "+blob+"\t"+path)
		}
	}
	return cmp.Or(
		r.updateIndex(ctx, gone, "--force-remove", "--stdin"),
		r.updateIndex(ctx, stored, "--add", "--remove", "--replace", "--stdin"),
		r.updateIndex(ctx, standIns, "--add", "--replace", "--index-info"),
	)
}

func (r runner) updateIndex(ctx context.Context, input []string, flags ...string) error {
	if len(input) == 0 {
		return nil
	}
	_, err := r.feed(ctx, strings.Join(input, "\x00")+"\x00", append([]string{"update-index", "-z"}, flags...)...)
	return err
}

func isReadable(path string) bool {
	file, err := os.Open(path)
	return err == nil && file.Close() == nil
}

// standIn takes the place of a file that is not stored. It is binary, and differs if the file's size or either end does.
func standIn(path string, size int64) string {
	const end = 64 << 10
	sum := sha256.New()
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		_, _ = io.Copy(sum, io.MultiReader(io.NewSectionReader(file, 0, end), io.NewSectionReader(file, max(0, size-end), end)))
	}
	return fmt.Sprintf("\x00%d %x", size, sum.Sum(nil))
}
