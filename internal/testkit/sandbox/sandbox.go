// Package sandbox gives a test the built binary and a fleet of its own, and leaves nothing behind.
package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"director/internal/agent"
	"director/internal/api/autostart"
	"director/internal/home"
)

// Timeout is how long a test waits for anything. Only a failing test spends it.
var Timeout = 60 * time.Second

// binaryVariable names a Director to test in place of a fresh build.
const binaryVariable = "DIRECTOR_TEST_BINARY"

var buildDir string

var build = sync.OnceValues(func() (path string, err error) {
	if path := os.Getenv(binaryVariable); path != "" {
		return path, nil
	}
	if buildDir, err = os.MkdirTemp("", "director-build"); err != nil {
		return "", err
	}
	path = filepath.Join(buildDir, "director")
	if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "director/cmd/director").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
})

// Main is the TestMain of a package that uses the binary, which it removes afterwards.
func Main(m *testing.M) {
	// Most tests only wait, so a small machine has room for more than one on each core. A -parallel still counts.
	_ = flag.Set("test.parallel", strconv.Itoa(max(4, runtime.GOMAXPROCS(0))))
	m.Run()
	_ = os.RemoveAll(buildDir)
}

// Binary is the path of the built Director.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Fleet is a Director with its own home and tmux server.
type Fleet struct {
	T    testing.TB
	Home home.Home
	// Dir is the HOME, and the folder in which commands run.
	Dir string
	// Env is built from nothing. Its PATH has Director, tmux, git and the system's programs.
	Env agent.Env
	// binary, if set, runs in place of the built one.
	binary string
}

// New returns a fleet in which nothing runs yet.
func New(t testing.TB) *Fleet {
	t.Helper()
	root, err := os.MkdirTemp("", "dt")
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	return In(t, root, filepath.Join(root, "fleet"))
}

// In is New with a given folder for the test's files, and a given DIRECTOR_HOME.
func In(t testing.TB, root, directorHome string) *Fleet {
	t.Helper()
	f := &Fleet{T: t, Home: home.At(directorHome), Dir: filepath.Join(root, "home")}
	tools, temp := filepath.Join(root, "tools"), filepath.Join(root, "tmp")
	for _, dir := range []string{f.Dir, tools, temp} {
		f.must(os.MkdirAll(dir, 0o700))
	}
	f.must(os.Symlink(Binary(t), filepath.Join(tools, "director")))
	for _, tool := range []string{"tmux", "git"} {
		path, err := exec.LookPath(tool)
		f.must(err)
		f.must(os.Symlink(path, filepath.Join(tools, tool)))
	}
	f.Env = agent.Env{
		"PATH=" + tools + ":/usr/bin:/bin", "HOME=" + f.Dir, "TMPDIR=" + temp, "TMUX_TMPDIR=" + temp, home.Variable + "=" + directorHome,
		"SHELL=/bin/sh", "LANG=C.UTF-8", "TERM=xterm-256color", "GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(temp, "race"),
	}
	// An agent that this machine has must never become the default.
	f.Configure("")
	t.Cleanup(f.dismantle)
	return f
}

func (f *Fleet) dismantle() {
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	if err := autostart.Dismantle(ctx, f.Home); err != nil {
		f.T.Error(err)
	}
	if crash, _ := os.ReadFile(filepath.Join(f.Home.State, "crash.log")); len(crash) > 0 {
		f.T.Errorf("the daemon crashed:\n%s", crash)
	}
	races, _ := filepath.Glob(filepath.Join(f.Env.Get("TMPDIR"), "race.*"))
	for _, path := range races {
		race, _ := os.ReadFile(path)
		f.T.Errorf("%s", race)
	}
	if log, _ := os.ReadFile(f.Home.Log()); f.T.Failed() {
		f.T.Logf("the end of the daemon's log:\n%s", log[max(0, len(log)-4000):])
	}
}

func (f *Fleet) must(err error) {
	f.T.Helper()
	if err != nil {
		f.T.Fatal(err)
	}
}

// Configure writes config.toml. Unless that names a default agent, it is the shell.
func (f *Fleet) Configure(settings string) {
	f.T.Helper()
	if !strings.Contains(settings, "default_agent") {
		settings = "default_agent = \"shell\"\n" + settings
	}
	f.Write(f.Home.ConfigFile(), settings)
}

// Write makes a file that can be run too, and returns its path. A relative one is in Dir.
func (f *Fleet) Write(path, content string) string {
	f.T.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(f.Dir, path)
	}
	f.must(os.MkdirAll(filepath.Dir(path), 0o700))
	// A child that another test forks meanwhile would hold the file open, and it could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	f.must(os.WriteFile(path, []byte(content), 0o700))
	return path
}

// With returns the same fleet, for commands that have more variables.
func (f *Fleet) With(variables ...string) *Fleet {
	other := *f
	other.Env = f.Env.With(variables...)
	return &other
}

// Using returns the same fleet, for commands of another Director.
func (f *Fleet) Using(binary string) *Fleet {
	other := *f
	other.binary = binary
	return &other
}

// Command is a Director that has not been started.
func (f *Fleet) Command(args ...string) *exec.Cmd {
	cmd := exec.Command(cmp.Or(f.binary, Binary(f.T)), args...)
	cmd.Dir, cmd.Env = f.Dir, f.Env
	return cmd
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Try runs Director, whatever comes of it.
func (f *Fleet) Try(args ...string) Result {
	var stdout, stderr bytes.Buffer
	cmd := f.Command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		stderr.WriteString(err.Error())
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Run runs Director, which must succeed, and returns its output.
func (f *Fleet) Run(args ...string) string {
	f.T.Helper()
	result := f.Try(args...)
	if result.Status != 0 {
		f.T.Fatalf("director %.300q: status %d: %s", args, result.Status, result.Stderr)
	}
	return result.Stdout
}

// Refused runs Director, which must fail with status 1 and say the given words.
func (f *Fleet) Refused(words string, args ...string) {
	f.T.Helper()
	if result := f.Try(args...); result.Status != 1 || !strings.Contains(result.Stderr, words) {
		f.T.Fatalf("director %.300q: got status %d and %q, want 1 and %q", args, result.Status, result.Stderr, words)
	}
}

// JSON runs Director with --json, and reads what it prints.
func JSON[T any](f *Fleet, args ...string) T {
	f.T.Helper()
	var value T
	f.must(json.Unmarshal([]byte(f.Run(append([]string{"--json"}, args...)...)), &value))
	return value
}

// Eventually waits until check returns nil.
func Eventually(t testing.TB, check func() error) {
	t.Helper()
	deadline := time.Now().Add(Timeout)
	for delay := 2 * time.Millisecond; ; delay = min(2*delay, 100*time.Millisecond) {
		err := check()
		if err == nil {
			return
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
		time.Sleep(delay)
	}
}
