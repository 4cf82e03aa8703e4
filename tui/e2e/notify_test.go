package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"director/fleet"
	"director/internal/testkit/sandbox"
	"director/internal/testkit/termtest"
)

var notification = regexp.MustCompile("\x1b]9;Director: ([^:]*):")

// awaitNotices waits until the terminal has been sent exactly these notifications.
func awaitNotices(t *testing.T, term *termtest.Terminal, want ...string) {
	t.Helper()
	awaitEqual(t, "notifications", strings.Join(want, "; "), func() string {
		var got []string
		for _, match := range notification.FindAllStringSubmatch(term.Output(), -1) {
			got = append(got, match[1])
		}
		return strings.Join(got, "; ")
	})
}

func TestRedNotifiesOnceAndSlateNever(t *testing.T) {
	for _, inTmux := range []bool{false, true} {
		t.Run(map[bool]string{false: "outside tmux", true: "from a hidden tmux window"}[inTmux], func(t *testing.T) {
			f := newFleet(t)
			lead, solo := f.Puppet("lead"), f.Puppet("solo")
			lead.Become(fleet.Working)
			solo.Become(fleet.Working)
			var term *termtest.Terminal
			if inTmux {
				term = termtest.OpenInTmux(f, 120, 30, "", "director").Await("2 solo")
				term.Tmux("new-window", "cat")
			} else {
				term = cockpit(f).Await("2 solo")
			}
			for _, name := range []string{"a", "b", "c"} {
				f.As(lead.ID).Puppet(name).Become(fleet.Waiting)
			}
			solo.Become(fleet.Blocked, "Which branch?")
			awaitNotices(t, term, "solo needs you")
			f.Kill(lead.PID)
			awaitNotices(t, term, "solo needs you", "4 sessions need you")

			title := func() string { return term.Format("#{pane_title}") }
			if inTmux {
				title = func() string { return term.Tmux("display-message", "-p", "-t", "%0", "#{pane_title}") }
			}
			awaitEqual(t, "the title", "(4) Director", title)
			awaitEqual(t, "bells", 2, func() int {
				return strings.Count(regexp.MustCompile("\x1b][^\a\x1b]*\a").ReplaceAllString(term.Output(), ""), "\a")
			})
		})
	}
}

func TestTheSessionBeingLookedAtDoesNotNotify(t *testing.T) {
	for name, width := range map[string]int{"on the stage": 120, "full-screen": 70} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t)
			seen, other := f.Puppet("seen"), f.Puppet("other")
			seen.Become(fleet.Working)
			other.Become(fleet.Working)
			term := termtest.Open(f, width, 30, "director").Await("2 other").Press("Enter").Await("F12 back")
			seen.Become(fleet.Waiting)
			other.Become(fleet.Waiting)
			awaitNotices(t, term, "other needs you")
		})
	}
}

func TestWithNoDashboardTheCommandIsRun(t *testing.T) {
	f := newFleet(t)
	log := filepath.Join(f.Dir, "notified")
	f.Configure(`notify.command = ["sh", "-c", 'echo "$DIRECTOR_TITLE / $DIRECTOR_BODY" >> "$0"', "` + log + `"]`)
	lead := f.Puppet("$(lead); 'x'")
	lead.Become(fleet.Working)
	watched := f.Puppet("watched")
	watched.Become(fleet.Working)
	term := cockpit(f).Await("2 watched")
	watched.Become(fleet.Waiting)
	awaitNotices(t, term, "watched needs you")
	term.Type("q").AwaitExit()

	f.As(lead.ID).Puppet("slate").Become(fleet.Waiting)
	lead.Become(fleet.Blocked, "`id`?")
	awaitEqual(t, "what the command got", "$(lead); 'x' needs you / `id`?\n", func() string {
		got, _ := os.ReadFile(log)
		return string(got)
	})
}

func TestAWorkersPermissionAndAServicesCrashNotify(t *testing.T) {
	f := newFleet(t)
	f.Write(filepath.Join(f.Home.Config, "agents", "stand-in.toml"), `command = ['sh', '-c', 'printf "\033]7501;state=working\007"; exec cat']`)
	lead := f.Spawn("--name", "lead", "--agent", "stand-in")
	team := f.As(lead.ID)
	worker, doomed, server := team.Puppet("api"), team.Puppet("doomed"), team.Puppet("server", "--service")
	f.AwaitState("lead", fleet.Working)
	term := cockpit(f).Await("server")
	f.Kill(doomed.PID)
	f.Kill(server.PID)
	awaitNotices(t, term, "server crashed")
	worker.Say("blocked:kind=permission", "Run make?")
	awaitNotices(t, term, "server crashed", "lead needs you")
	if want := "lead needs you: Its Worker api wants a permission: Run make?"; !strings.Contains(term.Output(), want) {
		t.Errorf("no notification says %q", want)
	}
}

func TestOnlyATerminalWithTheFocusIsBeingLookedAt(t *testing.T) {
	const focusIn, focusOut = "\x1b[I", "\x1b[O"
	f := newFleet(t)
	previewed, attached, other := f.Puppet("previewed"), f.Puppet("attached"), f.Puppet("other")
	for _, p := range []*sandbox.Puppet{previewed, attached, other} {
		p.Become(fleet.Working)
	}
	term := cockpit(f).Await("3 other").Type(focusIn + "i").Await("╭ Standalone")
	elsewhere := termtest.Open(f, 80, 24, "director", "session", "attach", "attached").Await("F12 back")
	for _, p := range []*sandbox.Puppet{previewed, attached, other} {
		p.Become(fleet.Waiting)
	}
	awaitNotices(t, term, "other needs you")

	term.Type(focusOut + "i").AwaitGone("╭ Standalone")
	previewed.Become(fleet.Working)
	previewed.Become(fleet.Waiting)
	awaitNotices(t, term, "other needs you", "previewed needs you")
	elsewhere.Type(focusOut + "typed").Await("typed")
	attached.Become(fleet.Working)
	attached.Become(fleet.Waiting)
	awaitNotices(t, term, "other needs you", "previewed needs you", "attached needs you")
}

func TestADashboardInADetachedTmuxLeavesItToTheCommand(t *testing.T) {
	f := newFleet(t)
	log := filepath.Join(f.Dir, "notified")
	f.Configure(`notify.command = ["sh", "-c", 'echo "$DIRECTOR_TITLE" >> "$0"', "` + log + `"]`)
	p := f.Puppet("away")
	p.Become(fleet.Working)
	term := termtest.OpenInTmux(f, 120, 30, "", "director").Await("1 away")
	term.Tmux("detach-client")
	term.AwaitExit()
	p.Become(fleet.Waiting)
	awaitEqual(t, "what the command got", "away needs you\n", func() string {
		got, _ := os.ReadFile(log)
		return string(got)
	})
}

func TestATerminalThatShowsNoNotificationsLeavesItToTheCommand(t *testing.T) {
	f := newFleet(t)
	log := filepath.Join(f.Dir, "notified")
	f.Configure(`notify.command = ["sh", "-c", 'echo "$DIRECTOR_TITLE" >> "$0"', "` + log + `"]`)
	echo(f, "open")
	p := f.Puppet("other")
	term := termtest.Open(f, 120, 30, "env", "TERM_PROGRAM=Apple_Terminal", "director").Await("2 other")
	for round := range 2 {
		p.Become(fleet.Working)
		p.Become(fleet.Waiting)
		awaitEqual(t, "what the command got", strings.Repeat("other needs you\n", round+1), func() string {
			got, _ := os.ReadFile(log)
			return string(got)
		})
		// The second time, the dashboard is in a frame.
		term.Press("Enter").Await("F12 back")
	}
}
