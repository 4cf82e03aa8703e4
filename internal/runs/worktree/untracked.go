package worktree

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"director/internal/api"
)

// maxUntracked is how much of all the untracked files is read.
const maxUntracked = 32 << 20

const tooLarge = "A file of over 1 MiB is not compared\n"

// untracked adds the files that git does not know. Git shows those only one process at a time, or
// once they are in an index.
func (c *comparison) untracked(ctx context.Context) error {
	printed, err := c.run(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	read := 0
	for _, path := range entries(printed) {
		file := api.FileChange{Path: path, Untracked: true}
		if read > maxUntracked || len(c.changes.Files) >= maxListed {
			c.changes.Truncated = true
		} else {
			read += c.addition(&file)
		}
		c.add(file)
	}
	return err
}

// addition writes the patch that makes a file, and says how many bytes it read.
func (c *comparison) addition(file *api.FileChange) int {
	content, mode := readNew(filepath.Join(c.dir, file.Path))
	c.write(header(file.Path) + "new file mode " + mode + "\n")
	switch {
	case c.isLarge(file.Path):
		file.Binary = true
		c.write(tooLarge)
	case strings.Contains(content, "\x00"):
		file.Binary = true
		c.write("Binary files /dev/null and " + quote("b/"+file.Path) + " differ\n")
	case content != "":
		lines, ended := strings.CutSuffix(content, "\n")
		file.Added = strings.Count(lines, "\n") + 1
		if c.withPatch {
			c.write(fmt.Sprintf("--- /dev/null\n+++ %s\n@@ -0,0 +1,%d @@\n+%s\n", quote("b/"+file.Path), file.Added, strings.ReplaceAll(lines, "\n", "\n+")))
		}
		if !ended {
			c.write("\\ No newline at end of file\n")
		}
	}
	return len(content)
}

// readNew gives a file as git would store it. One that is large, or cannot be read, has no content.
func readNew(path string) (content, mode string) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "", "100644"
	case info.Mode()&fs.ModeSymlink != 0:
		content, _ = os.Readlink(path)
		return content, "120000"
	case info.Mode().IsRegular() && info.Size() <= maxFile:
		data, _ := os.ReadFile(path)
		content = string(data)
	}
	if info.Mode()&0o100 != 0 {
		return content, "100755"
	}
	return content, "100644"
}

func header(path string) string {
	return "diff --git " + quote("a/"+path) + " " + quote("b/"+path) + "\n"
}

// quote keeps a path on its line.
func quote(path string) string {
	if quoted := strconv.Quote(path); quoted != `"`+path+`"` {
		return quoted
	}
	return path
}
