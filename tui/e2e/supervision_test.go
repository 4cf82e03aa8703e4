package e2e

import (
	"syscall"
	"testing"

	"director/fleet"
	"director/internal/api"
	"director/internal/testkit/termtest"
)

func TestPromptAnswerAndInterrupt(t *testing.T) {
	f := newFleet(t)
	f.Spawn("--name", "asker", "--", "sh", "-c", `report() { printf '\033]7501;state=%s\007' "$1"; }
		report done; read -r prompt; report working; echo "prompted $prompt"
		report blocked:kind=question:msg=V2hpY2ggYnJhbmNoPw==; read -r answer; report working; echo "answered $answer"
		trap 'echo interrupted' INT; sleep 1000; cat`)
	term := cockpit(f).Await("● 1 asker", "p reply")
	term.Type("pgo on\r").Await("prompted go on", "question: Which branch?", "p answer")
	term.Type("p").Await("Answer asker").Type("main\r").Await("answered main", "◐ 1 asker")
	term.Type("plater\r").Await("Queued for asker", "asker 1 queued").Type("U").Await("• later").Type("x").Await("recalled").Press("Escape").AwaitGone("recalled").AwaitGone("1 queued")
	term.Type("I").Await("interrupted")
}

func TestSnoozeAndMail(t *testing.T) {
	f := newFleet(t)
	lead := f.Puppet("lead")
	lead.Become(fleet.Waiting)
	helper := f.As(lead.ID).Puppet("helper")
	helper.Become(fleet.Working)
	helper.Become(fleet.Waiting, "The tests pass.")
	term := cockpit(f).Await("● M 1 lead ✉ 1", "1 unread")
	term.Type("b").Await("Inbox of lead", "helper waiting unread", "The tests pass.").Type("q").Await("● M 1 lead ✉ 1")
	term.Type("z").Await("z M 1 lead").AwaitGone("needs you").Type("z").Await("● M 1 lead")
	term.Type("Z2").Await("snoozed until")
}

func TestStoppingASupervisor(t *testing.T) {
	f := newFleet(t)
	lead := f.Puppet("lead")
	lead.Become(fleet.Working)
	f.As(lead.ID).Puppet("helper").Become(fleet.Waiting)
	f.Puppet("heir").Become(fleet.Working)
	term := cockpit(f).Await("▌◐ M 1 lead", "3 heir")

	term.Type("x").Await("helper will turn red.").Type("hheir\r").Await("· 1 lead exited").AwaitColour("○ W 2 └ helper", termtest.Slate)
	term.Type("j").Await("▌◐ M 3 heir").Type("xt").Await("· 3 heir", "· 2 └ helper exited")
	term.Type("R").Await("▌◐ 3 heir")
	before := f.Session("heir").PID
	term.Type("R").Await("Restart heir?").Type("y")
	f.Await("heir", func(s api.Session) bool { return s.PID != before && !s.State.Ended() })
}

func TestMissionsAndTasks(t *testing.T) {
	f := newFleet(t)
	lead := f.Puppet("lead")
	lead.Become(fleet.Working)
	f.As(lead.ID).Puppet("helper").Become(fleet.Working)
	term := cockpit(f).Await("2 └ helper")

	term.Type("MnBilling\tRounding is wrong.\r").Await("▌▾ Billing", "Rounding is wrong.")
	term.Type("jjm").Await("[ ] with its team of 1").Type("\tbill\r").AwaitGone("Mission of").AwaitGone("No mission")
	term.Type("tFirst task\r").Await("· First task").Type("Second task\r").Await("· Second task")
	term.Type("first\rd").Await("✓ First task").Type("second\rahelper\r").Await("· Second task helper").Press("Escape").Await("1/2 ✓")
	f.Run("session", "stop", "helper")
	term.Type("g").Await("· Second task needs an assignee")
	term.Type("e\x15Invoices\r").Await("▾ Invoices").Type("Mw Badly.\r").Await("Rounding is wrong. Badly.")
	term.Type("Ml").Await("Timeline of Invoices", "helper joined").Type("q")
	term.Type("Mc").Await("It has 1 open task").Type("y").Await("▾ Invoices complete").Type("xy").AwaitGone("Invoices").Await("1 lead")
	term.Type("Mo\r").Await("▾ Invoices 1/2 ✓")
}

func TestTheOfferToRestoreAfterAReboot(t *testing.T) {
	f := newFleet(t)
	lead := f.Puppet("lead")
	f.As(lead.ID).Puppet("helper")
	servers := f.TmuxServers()
	f.KillDaemon()
	f.EndAll(syscall.SIGKILL, servers...)

	term := cockpit(f).Await("Restore the fleet?", "lead and helper can come back")
	term.Type("n").Await("✕ 2 └ helper lost", "took 2 sessions. ctrl+r restores.")
	term.Press("C-r", "y").Await("M 1 lead", "W 2 └ helper").AwaitGone("restores")
}
