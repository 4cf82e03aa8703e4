package e2e

import (
	"strings"
	"syscall"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/termtest"
)

func TestAKilledSupervisorTurnsItsDerivedWorkerRedAndNotItsDeclaredOne(t *testing.T) {
	f := newFleet(t)
	lead := f.Puppet("lead")
	lead.Become(fleet.Working)
	f.As(lead.ID).Puppet("derived").Become(fleet.Waiting)
	f.As(lead.ID).Puppet("declared", "--role", "worker").Become(fleet.Waiting)
	term := cockpit(f).
		AwaitColour("◐ M 1 lead", termtest.Blue).
		AwaitColour("○ W 2 ├ derived", termtest.Slate).
		AwaitColour("○ W 3 └ declared", termtest.Slate)

	f.Kill(lead.PID)
	term.AwaitColour("● 2 ├ derived lost lead", termtest.Red).
		AwaitColour("○ W 3 └ declared lost lead", termtest.Slate).
		AwaitColour("✕ 1 crashed", termtest.Amber).
		Await("● 1 needs you", "1 unattended")
}

func TestTheDashboardOutlivesTheDaemon(t *testing.T) {
	f := newFleet(t)
	lead := f.Puppet("lead")
	lead.Become(fleet.Working)
	worker := f.As(lead.ID).Puppet("worker")
	worker.Become(fleet.Working)
	term := cockpit(f).Await("◐ M 1 lead", "◐ W 2 └ worker")

	// Nothing but the dashboard starts the daemon again.
	f.KillDaemon()
	worker.Say("done")
	lead.Do("echo still here")
	term.AwaitColour("○ W 2 └ worker", termtest.Slate).AwaitColour("◐ M 1 lead", termtest.Blue).Await("still here").AwaitGone("Reconnecting")

	f.Run("daemon", "stop")
	lead.Say("done")
	term.AwaitColour("● M 1 lead", termtest.Red)
	if f.Session("lead").PID != lead.PID || f.Session("worker").PID != worker.PID {
		t.Error("a session was replaced")
	}
}

func TestWiringFromTheKeys(t *testing.T) {
	f := newFleet(t)
	echo(f, "one")
	echo(f, "two")
	term := cockpit(f).Await("▌◇ 1 one", "◇ 2 two", "this is one")

	term.Type("ra").Await("◇ A 1 one", "Architect (declared)")
	term.Type("mBilling rewrite\r").Await("▾ Billing rewrite", "▾ No mission")
	term.Type("Gsone\r").Await("◇ W 2 two ↑ one")
	term.Type("mbill\r").Await("◇ W 2 └ two")
	term.Type("e\x15it's 二; #{pane_id}\r").Await("└ it's 二; #{pane_id}")
	term.Type("krnrwrn").Await("◇ M 1 one")
	term.Type("mdetach\r").Await("▾ No mission")

	term.Type("x").Await("Stop one?", "it's 二; #{pane_id} will turn red").Type("n").AwaitGone("Stop one?")
	term.Type("xy").Await("· M 1 one exited", "lost one")
	term.Type("x").Await("Remove one?").Type("y").AwaitGone("1 one")
	term.Type("q").AwaitExit()
	if s := f.Session("2"); s.State != fleet.Ready {
		t.Errorf("quitting left the session %s", s.State)
	}
}

func TestNewSessions(t *testing.T) {
	f := newFleet(t)
	f.Write("project one/README", "")
	term := cockpit(f).Await("No sessions yet")

	term.Type("n\tfirst\t/nowhere\r").Await("New session", `there is no folder "/nowhere"`, "first").AwaitGone("Model")
	term.Type("\x15~/pro").Await("~/project one").Type("\t\t\t\t\t \tarch\r").Await("‹ Architect ›").Type("\r").Await("▌◇ A 1 first")
	term.Type("N\tsecond\r").Await("▌◇ W 2 └ second")
	second := f.Await("second", func(s api.Session) bool { return s.Supervisor != "" })
	if !strings.HasSuffix(second.Dir, "/project one") || second.Parent != "" {
		t.Errorf("it should be in its Supervisor's folder, and a person's: %+v", second)
	}
}

func TestKeysInOneReadAreKeysAndAPasteIsNot(t *testing.T) {
	f := newFleet(t)
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		echo(f, name)
	}
	cockpit(f).Await("▌◇ 1 a", "5 e").Type("jjj").Await("▌◇ 4 d").Paste("kkkxyq").Type("j").Await("▌◇ 5 e", "this is e")
}

func TestThePreviewScrollsAndResizesNothing(t *testing.T) {
	f := newFleet(t)
	p := f.Puppet("counter")
	p.Do(`stty size; i=0; while [ $i -lt 200 ]; do i=$((i+1)); echo "line $i."; done`)
	term := termtest.Open(f, 80, 20, "director").Await("line 200.")
	term.Mouse(termtest.WheelUp, "line 195.").Await("↑ 3").AwaitGone("line 200.")
	term.Type("KKKKKKKKKKKKKKKKKKKKKKKK").Await("36 120").Press("Escape").Await("line 200.")
	p.Do("echo now $(stty size)")
	term.Await("now 36 120")
}

func TestTheMouse(t *testing.T) {
	f := newFleet(t)
	lead := f.Puppet("lead")
	lead.Become(fleet.Working)
	f.As(lead.ID).Puppet("helper").Become(fleet.Waiting)
	term := termtest.OpenInTmux(f, 120, 30, "", "director")
	term.Mouse(termtest.Hover, "W 2").Await("╭ Worker", "Supervised by lead.", "○ Sub-agent")
	term.Mouse(termtest.Click, "helper").Await("▌○ W 2").AwaitGone("╭ Worker")
	term.Mouse(termtest.DoubleClick, "1 lead").Await("F12 back")
}

func TestTheMouseCanBeTurnedOff(t *testing.T) {
	f := newFleet(t)
	f.Configure("dashboard.mouse = false")
	if cockpit(f).Await("No sessions yet").Format("#{mouse_any_flag}") != "0" {
		t.Error("the dashboard took the mouse")
	}
}

func TestTheMap(t *testing.T) {
	f := newFleet(t)
	f.Run("mission", "create", "Billing", "--why", "Invoices round wrongly.")
	lead := f.Puppet("lead", "--mission", "Billing")
	lead.Become(fleet.Blocked)
	f.As(lead.ID).Puppet("helper").Become(fleet.Waiting)
	term := termtest.Open(f, 120, 30, "director", "map").Await("╭ Billing", "Invoices round wrongly.", "Manager question").
		AwaitColour("● lead", termtest.Red).AwaitColour("○ helper Worker waiting", termtest.Slate).
		AwaitColour("○ Sub-agent", termtest.Slate)
	term.Type("jrs").AwaitColour("● helper Standalone", termtest.Red).Type("v").Await("▌● 2 └ helper")
}

func TestTheRailAtEverySize(t *testing.T) {
	f := newFleet(t)
	echo(f, "請求書 👩‍👩‍👧 ❤️ 🚀")
	term := cockpit(f).Await("this is")
	screen := term.Screen()
	for y := 2; y < 28; y++ {
		if !strings.Contains(screen.Row(y).String(), "│") {
			t.Errorf("row %d has lost the divider:\n%s", y, screen)
		}
	}
	term.Resize(1, 1).Resize(300, 100).Await("this is").Resize(24, 8).Await("▌◇ 請求書", "? help")
}

func TestTheDashboardSaysThatItIsStaleWhileTheDaemonIsSuspended(t *testing.T) {
	f := newFleet(t)
	p := f.Puppet("lead")
	p.Become(fleet.Working)
	term, daemon := cockpit(f).Await("lead working"), f.Process(f.Daemon().PID)
	daemon.Signal(syscall.SIGSTOP)
	p.Say("done")
	term.Await("lead stale", "The daemon is suspended")
	daemon.Signal(syscall.SIGCONT)
	term.Await("lead waiting").AwaitGone("suspended")
}
