package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"director/fleet"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/termtest"
)

func TestMain(m *testing.M) { sandbox.Main(m) }

// TestScripts runs each script in testdata against the built binary, in a fleet of its own. Beside
// testscript's commands there are:
//
//	fails STATUS ARG...   run director, which must exit with the status and one line of error
//	await SESSION STATE   wait until the session is in the state
//	inside SESSION|none   run what follows as that session, or as the person
func TestScripts(t *testing.T) {
	fleetOf := func(ts *testscript.TestScript) *sandbox.Fleet { return ts.Value("fleet").(*sandbox.Fleet) }
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			f := sandbox.New(env.T().(testing.TB))
			env.Values["fleet"] = f
			env.Vars = f.Env.With("WORK=" + env.WorkDir)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"fails": func(ts *testscript.TestScript, _ bool, args []string) {
				var exit *exec.ExitError
				if err := ts.Exec("director", args[1:]...); !errors.As(err, &exit) || strconv.Itoa(exit.ExitCode()) != args[0] {
					ts.Fatalf("got %v, want status %s", err, args[0])
				}
				if complaint := ts.ReadFile("stderr"); strings.Count(complaint, "\n") != 1 {
					ts.Fatalf("the error is not one line: %q", complaint)
				}
			},
			"await": func(ts *testscript.TestScript, _ bool, args []string) {
				fleetOf(ts).AwaitState(args[0], fleet.State(args[1]))
			},
			"inside": func(ts *testscript.TestScript, _ bool, args []string) {
				if ts.Setenv("DIRECTOR_SESSION_ID", ""); args[0] != "none" {
					ts.Setenv("DIRECTOR_SESSION_ID", string(fleetOf(ts).Session(args[0]).ID))
				}
			},
		},
	})
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if cmd.Hidden || cmd.HasParent() && cmd.Parent().Name() == "completion" {
			return
		}
		if cmd.Short == "" || !strings.Contains(cmd.Example, "director") {
			t.Errorf("%s lacks a summary or an example", cmd.CommandPath())
		}
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check(rootCommand(&app{}, "director"))
}

func TestAMissingTmuxIsOfferedForInstalling(t *testing.T) {
	t.Parallel()
	f := sandbox.New(t)
	tmux, err := exec.LookPath("tmux")
	if err != nil {
		t.Fatal(err)
	}
	bare := filepath.Dir(f.Write("bare/sudo", "#!/bin/sh\nexec \"$@\"\n"))
	f.Write("bare/apt-get", "#!/bin/sh\n/bin/ln -s '"+tmux+"' '"+bare+"/tmux'\n")
	f.With("PATH="+bare).Refused("apt-get install tmux", "session", "list")

	list := func() *termtest.Terminal {
		return termtest.Open(f, 120, 20, "env", "PATH="+bare, sandbox.Binary(t), "session", "list").Await("apt-get install tmux` now?")
	}
	list().Press("Enter").AwaitExit()
	if _, err := os.Lstat(filepath.Join(bare, "tmux")); err == nil {
		t.Fatal("it was installed without a yes")
	}
	list().Press("y", "Enter").AwaitOutput("There are no sessions")
}

func TestAttachShowsTwoWaysBackAndLeavesAUsableSize(t *testing.T) {
	t.Parallel()
	f := sandbox.New(t)
	p := f.Puppet("a #[bold] #{pid}")
	size := func(want string) {
		sandbox.Eventually(t, func() error {
			p.Do("stty size >size")
			if got, _ := os.ReadFile(filepath.Join(f.Dir, "size")); string(got) != want+"\n" {
				return errors.New("the size is " + string(got))
			}
			return nil
		})
	}
	wide := termtest.Open(f, 200, 41, "director", "session", "attach", "1").Await("ctrl+] or F12 back", "a #[bold] #{pid}")
	size("40 200")
	wide.Press("F12").AwaitExit()

	tiny := termtest.Open(f, 10, 3, "director", "session", "attach", "1")
	size("2 10")
	f.Spawn("--name", "new", "--", "sh", "-c", "stty size; read _")
	f.AwaitScreen("new", "36 120")
	tiny.Press("C-]").AwaitExit()
	size("36 120")
}

func TestTheKeysThatComeBackCanBeRebound(t *testing.T) {
	t.Parallel()
	f := sandbox.New(t)
	f.Spawn("--", "cat", "-v")
	termtest.Open(f, 80, 10, "director", "session", "attach", "cat").Await("ctrl+] or F12 back").Press("C-]").AwaitExit()
	f.Configure("[keys]\ncome_back = ['ctrl+\\', 'alt+q']")
	termtest.Open(f, 80, 10, "director", "session", "attach", "cat").Await("ctrl+\\ or alt+q back").Press("C-]").Await("^]").Press("C-\\").AwaitExit()
	f.Configure("[keys]\ncome_back = ['q']")
	f.Refused("line 3: keys.come_back", "session", "list")
}

func TestEventsFollowTheFleetAcrossAKilledDaemon(t *testing.T) {
	t.Parallel()
	f := sandbox.New(t)
	events := termtest.Open(f, 80, 24, "director", "events").AwaitOutput(`{"type":"ready"`)
	p := f.Puppet("p")
	events.AwaitOutput(`{"type":"spawned"`)
	f.KillDaemon()
	p.Become(fleet.Waiting)
	events.AwaitOutput(`{"type":"state"`).AwaitOutput(`"attention":"needs-you"`)
	f.Run("mission", "create", "m")
	f.Run("session", "stop", "p")
	f.Run("session", "remove", "p")
	events.AwaitOutput(`{"type":"mission"`).AwaitOutput(`{"type":"removed"`)
}
