package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Repository makes a git repository in Dir, with one commit on main, and returns its path.
func (f *Fleet) Repository(name string) string {
	f.T.Helper()
	f.Write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n[maintenance]\nauto = false\n[protocol \"file\"]\nallow = always\n")
	dir := filepath.Join(f.Dir, name)
	f.must(os.MkdirAll(dir, 0o700))
	f.Git(dir, "init", "--initial-branch=main")
	f.Write(filepath.Join(dir, ".gitignore"), ".env\n*.log\n*.args\nmail\n")
	f.Commit(dir, "README", "one\ntwo\nthree\n")
	return dir
}

// Git runs git in a folder, which must succeed, and returns what it prints.
func (f *Fleet) Git(dir string, args ...string) string {
	f.T.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = dir, f.Env
	output, err := cmd.CombinedOutput()
	if err != nil {
		f.T.Fatalf("git %q: %v: %s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Shell runs a script in a folder, each command of which must succeed, and returns what it prints.
func (f *Fleet) Shell(dir, script string) string {
	f.T.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, f.Env
	output, err := cmd.CombinedOutput()
	if err != nil {
		f.T.Fatalf("%s: %v: %s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Submodule makes a repository in Dir, commits it as a submodule of a checkout, and returns its own path.
func (f *Fleet) Submodule(checkout, path string) string {
	f.T.Helper()
	remote := f.Repository(filepath.Base(checkout) + "-" + filepath.Base(path))
	f.Git(checkout, "submodule", "add", remote, path)
	f.Git(checkout, "commit", "--message", "Add "+path)
	return remote
}

// Commit writes a file in a checkout, commits all that is there, and returns the commit.
func (f *Fleet) Commit(dir, name, content string) string {
	f.T.Helper()
	f.Write(filepath.Join(dir, name), content)
	f.Git(dir, "add", "--all")
	f.Git(dir, "commit", "--message", "Write "+name)
	return f.Git(dir, "rev-parse", "HEAD")
}
