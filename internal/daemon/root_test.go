//go:build root && linux

package daemon_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"director/fleet"
	"director/internal/testkit/sandbox"
)

func TestAsRootAFullDiskGivesAClearErrorAndLosesNothing(t *testing.T) {
	disk := t.TempDir()
	must(t, syscall.Mount("director-test", disk, "tmpfs", 0, "size=128m"))
	t.Cleanup(func() { must(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
	f := sandbox.In(t, t.TempDir(), filepath.Join(disk, "fleet"))
	boss := f.Puppet("boss")
	w, hog := f.As(boss.ID).Puppet("w"), f.Puppet("hog")
	w.Become(fleet.Working)
	filler := filepath.Join(disk, "filler")
	if err := os.WriteFile(filler, make([]byte, 128<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatal(err)
	}

	// The database has some room of its own.
	acknowledged := 0
	for ; f.Try("mission", "create", fmt.Sprint("m", acknowledged), "--why", strings.Repeat("x", 60000)).Status == 0; acknowledged++ {
		equal(t, acknowledged < 100, true)
	}
	f.Refused("no space left", "message", "send", "boss", strings.Repeat("x", 60000))
	w.Become(fleet.Waiting, strings.Repeat("long ", 400))
	f.Run("session", "stop", string(hog.ID))

	must(t, os.Remove(filler))
	sandbox.Eventually(t, func() error {
		if warning := f.Try("session", "list").Stderr; warning != "" {
			return errors.New(warning)
		}
		return nil
	})
	f.KillDaemon()
	equal(t, strings.Count(f.Run("mission", "list"), "active"), acknowledged)
	equal(t, strings.Join(inbox(f, "boss"), ","), "w waiting")
	equal(t, f.Session("hog").State, fleet.Exited)
}

func TestAsRootAnotherUserReachesNeitherTheSocketNorTheFiles(t *testing.T) {
	f := sandbox.New(t)
	f.Puppet("secret")
	must(t, os.Chmod(filepath.Dir(f.Home.State), 0o755))
	binary, err := os.ReadFile(sandbox.Binary(t))
	must(t, err)
	public := f.Write(filepath.Join(filepath.Dir(f.Home.State), "director"), string(binary))
	must(t, os.Chmod(public, 0o755))
	refused := func(program string, args ...string) {
		t.Helper()
		cmd := exec.Command(program, args...)
		cmd.Env, cmd.SysProcAttr = f.Env, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		cmd.Dir = "/"
		var exit *exec.ExitError
		if output, err := cmd.CombinedOutput(); !errors.As(err, &exit) || strings.Contains(string(output), "secret") {
			t.Fatalf("%s %q: %v: %s", program, args, err, output)
		}
	}
	refused(public, "session", "list")
	refused("cat", f.Home.Database())
	refused("ls", f.Home.Run)

	// With the modes spoilt, it is still the kernel's word on the peer that counts.
	for _, path := range []string{f.Home.State, f.Home.Run, f.Home.Socket()} {
		must(t, os.Chmod(path, 0o777))
	}
	refused("perl", "-MIO::Socket::UNIX", "-e", `$SIG{PIPE} = "IGNORE"; $s = IO::Socket::UNIX->new(shift) or exit 0;
		print $s "POST /v1/fleet HTTP/1.0\r\nContent-Length: 2\r\n\r\n{}"; print <$s>; exit 1`, f.Home.Socket())
}

func TestAsRootTheLimitsOfTheSystemAreNamed(t *testing.T) {
	// Each limit is lowered in a namespace of the daemon's own.
	inNamespace := func(lower string) []string {
		return []string{"unshare", "--user", "--map-root-user", "--mount", "sh", "-c", lower + ` && exec "$@"`, "sh"}
	}
	t.Run("terminals", func(t *testing.T) {
		f := sandbox.New(t)
		startUnder(f, inNamespace("mount -t devpts -o newinstance,max=5 devpts /dev/pts && mount --bind /dev/pts/ptmx /dev/ptmx")...)
		reachLimit(f, "kernel.pty.max", "--", "cat")
	})
	t.Run("watches", func(t *testing.T) {
		f := sandbox.New(t)
		stub := f.Write("stubs/codex", "#!/bin/sh\nexec cat\n")
		startUnder(f, inNamespace("echo 5 >/proc/sys/user/max_inotify_watches")...)
		reachLimit(f.With("PATH="+filepath.Dir(stub)+":"+f.Env.Get("PATH")), "fs.inotify.max_user_watches", "--agent", "codex")
	})
	t.Run("processes", func(t *testing.T) {
		// Root is exempt from this limit, so the fleet belongs to a user who has no other process.
		const user = 54321
		f := sandbox.New(t)
		binary, err := os.ReadFile(sandbox.Binary(t))
		must(t, err)
		asUser := f.Write("as-user", fmt.Sprintf("#!/bin/sh\nexec prlimit --nproc=110 setpriv --reuid %d --regid %[1]d --clear-groups %s \"$@\"\n",
			user, f.Write("director", string(binary))))
		must(t, exec.Command("chown", "-R", fmt.Sprint(user), filepath.Dir(f.Dir)).Run())
		reachLimit(f.With("PATH=/usr/bin:/bin").Using(asUser), "(ulimit -u)", "--", "cat")
	})
}
