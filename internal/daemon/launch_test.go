package daemon_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"director/fleet"
	"director/internal/agent"
	"director/internal/api"
	"director/internal/testkit/sandbox"
)

func TestTwentySpawnsFromAColdStart(t *testing.T) {
	f := newFleet(t)
	var spawning sync.WaitGroup
	for range 20 {
		spawning.Go(func() {
			if result := f.Try("session", "spawn", "--", "cat"); result.Status != 0 {
				t.Error(result.Stderr)
			}
		})
	}
	spawning.Wait()
	sessions := list(f)
	equal(t, len(sessions), 20)
	equal(t, sessions[19].Number, 20)
	log, _ := os.ReadFile(f.Home.Log())
	equal(t, bytes.Count(log, []byte("msg=started")), 1)
}

func TestUsersTextStaysText(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	f := sandbox.In(t, root, filepath.Join(root, "it's #{a} #S $b [c]* %d 名前;"+strings.Repeat("long", 30)))
	for _, text := range []string{"a.b:c", "it's", "x;", "#{pane_id} #S #(touch pwned)", "$(touch pwned) ~ \\", "-rf 名前 🙂", `"%end 1 1 1`} {
		dir := filepath.Dir(f.Write("in "+text+"/keep", ""))
		s := f.Spawn(dir, "--name="+text, "--", "sh", "-c", `printf '%s\n' "$(pwd -P)|$1|${#2}" >out; read _`, "sh", text, strings.Repeat("x", 50000))
		resolved, _ := filepath.EvalSymlinks(dir)
		equal(t, awaitFile(f, "in "+text+"/out"), resolved+"|"+text+"|50000")
		equal(t, sandbox.JSON[api.Session](f, "session", "show", "--", text).ID, s.ID)
		equal(t, onPane(f, s.ID, "display-message", "-p", "#{n:#{E:@label}}"), fmt.Sprint(len(text)))
	}
}

func TestEachLaunchGetsItsCallersEnvironment(t *testing.T) {
	f := newFleet(t)
	f.With("COLOUR=red", "FIRST=s3cret-one").Spawn("--", "cat")
	f.Write("new/tool", `echo "$COLOUR|$FIRST|$TMUX|$CLAUDECODE|$LANG|$TERM|$DIRECTOR_SESSION_ID|$CC_SESSION_ID|$$|名前" | tee out; read _`)
	later := f.With("COLOUR=blue", "KEY=s3cret-two", "TMUX=/outer,1,0", "CLAUDECODE=1", "PATH="+f.Dir+"/new:"+f.Env.Get("PATH"))
	later.Env = later.Env.Without("LANG")
	s := later.Spawn("--", "tool")
	equal(t, awaitFile(f, "out"), fmt.Sprintf("blue|||||tmux-256color|%s|%[1]s|%d|名前", s.ID, s.PID))
	f.AwaitScreen("tool", "名前")

	f.Run("daemon", "stop")
	must(t, filepath.WalkDir(f.Home.State, func(path string, entry fs.DirEntry, err error) error {
		info, _ := entry.Info()
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte("s3cret-")) {
			t.Error("a secret is in", path)
		}
		// tmux sets its socket's mode by itself, inside a folder that is closed to others.
		isTmuxSocket := path == f.Home.TmuxSocket() || filepath.Ext(path) == ".tmux"
		if info.Mode().Perm()&0o077 != 0 && entry.Type() != fs.ModeSymlink && !isTmuxSocket {
			t.Error(path, "has mode", info.Mode())
		}
		return err
	}))
}

func TestAnAgentsKillServerLeavesTheFleet(t *testing.T) {
	f := newFleet(t)
	f.Write(".tmux.conf", "set -g base-index 1\nset -g destroy-unattached on\n")
	p := f.Puppet("p")
	// The sandbox's TMUX_TMPDIR keeps this to a server of the test's own.
	p.Do("tmux kill-server")
	p.Become(fleet.Waiting)
}

func TestRunningSessionsReachTheLatestSSHAgent(t *testing.T) {
	f := newFleet(t)
	login := func(name string) *sandbox.Fleet {
		socket, err := net.Listen("unix", filepath.Join(f.Dir, name))
		must(t, err)
		t.Cleanup(func() { _ = socket.Close() })
		return f.With("SSH_AUTH_SOCK=" + socket.Addr().String())
	}
	p := login("first").Puppet("p")
	login("second").Run("session", "list")
	p.Do(`director session list; readlink "$SSH_AUTH_SOCK" >out`)
	equal(t, filepath.Base(awaitFile(f, "out")), "second")
}

func TestAProgramThatCannotStartLeavesNothing(t *testing.T) {
	f := newFleet(t)
	boss := f.As(f.Puppet("boss").ID)
	boss.Refused("not on your PATH", "session", "spawn", "--", "no-such-program")
	boss.Refused("no folder", "session", "spawn", "no/such/folder")
	boss.Refused("cannot run", "session", "spawn", "--", f.Write("broken", "#!/no/such/shell\n"))
	equal(t, len(list(f)), 1)
	equal(t, f.Session("boss").Unread, 0)
}

func TestRestartResumesEachOwnConversation(t *testing.T) {
	f := newFleet(t)
	boss := spawnToy(f, "boss")
	w := spawnToy(f.As(boss.ID), "w", "--role", "worker")
	for _, s := range []api.Session{boss, w} {
		conversation := strings.TrimPrefix(awaitFile(f, string(s.ID)+".args"), "new ")
		old := process(t, s.PID)
		if s == w {
			f.Run("session", "stop", "w")
		}
		again := sandbox.JSON[api.Session](f, "session", "restart", s.Name)
		equal(t, again.ID == s.ID && again.Supervisor == s.Supervisor && again.DeclaredRole == s.DeclaredRole && !old.Alive(), true)
		f.AwaitState(s.Name, fleet.Ready)
		equal(t, awaitFile(f, string(s.ID)+".args"), "resumed "+conversation)
	}
}

func TestRestartRefusesAFolderThatIsGone(t *testing.T) {
	f := newFleet(t)
	dir := filepath.Dir(f.Write("gone/file", ""))
	s := f.Spawn(dir, "--", "cat")
	must(t, os.RemoveAll(dir))
	f.Refused("no folder", "session", "restart", "cat")
	equal(t, process(t, s.PID).Alive(), true)
}

func TestWhatAnAgentSetsForItsShellDoesNotReachItsWorker(t *testing.T) {
	f := newFleet(t).With("PAGER=most")
	lead := f.Puppet("lead")
	lead.Do(`CODEX_CI=1 NO_COLOR=1 PAGER=cat WISH=kept sh -c 'director session spawn --name worker -- cat; echo >spawned over'`)
	awaitFile(f, "spawned")
	env := agent.Env(f.Process(api.PID(f.Session("worker").PID)).Environment())
	equal(t, env.Get("CODEX_CI")+env.Get("NO_COLOR")+env.Get("PAGER")+" "+env.Get("WISH"), "most kept")
}
