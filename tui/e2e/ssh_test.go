//go:build ssh

package e2e

import (
	"testing"

	"director/fleet"
	"director/internal/testkit/sshtest"
	"director/internal/testkit/termtest"
)

func TestTheDashboardOverSSH(t *testing.T) {
	laptop := sshtest.NewLaptop(newFleet(t))
	box := laptop.NewBox("box")
	login := func() *termtest.Terminal { return termtest.Open(laptop.Fleet, 120, 30, "ssh", "-t", "box", "director") }

	// This login starts the daemon and tmux, and both outlive it.
	term := login().Await("No sessions yet").Type("n\twork\r").Await("▌◇ 1 work")
	term.Press("Enter").Await("F12 back").Type("kept=yes; echo $kept$kept\r").Await("yesyes")
	box.Puppet("asker").Become(fleet.Blocked, "Which branch?")
	term.AwaitOutput("\x1b]9;Director: asker needs you: Which branch?")
	term.Close()

	term = login().Await("▌", "1 work", "yesyes").Press("Enter").Await("F12 back").Type("echo still $kept\r").Await("still yes")
	term.Await("comes back here").Press("F12").Await("close stage").Type("q").AwaitExit()
}

func TestAnotherHostsConversationIsReadSearchedAndForkedOverSSH(t *testing.T) {
	laptop := sshtest.NewLaptop(newFleet(t))
	box := laptop.AddBox("big")
	log := talker(t, box.Fleet, "one")
	term := cockpit(laptop.Fleet).Await("1 one @big").Type("c").Await("one · claude · @big", "It links twice.")
	log.answer("Or even thrice.")
	term.Await("Or even thrice.").Type("/slow\r").Await("▌ ❯ Why is the build slow?").Type("q")
	box.Cut()
	term.Await("Cannot reach big").Type("c").Await("one · claude · @big")
	box.Mend()
	term.Await("Or even thrice.").Type("q")
	term.Type("Slinks").Await("1 conversation").Press("Enter").Await("one · claude · @big", "Or even thrice.")
	log.answer("No, four times.")
	term.Await("No, four times.").Type("oftwin\r").Await("2 twin @big")
}

func TestAnotherHostsWorkIsReviewedAndLandedOverSSH(t *testing.T) {
	laptop := sshtest.NewLaptop(newFleet(t))
	box := laptop.AddBox("big")
	repo := author(box.Fleet)
	term := cockpit(laptop.Fleet).Await("1 greet")
	commentAndSend(term, box.Fleet)
	term.Type("L").Await("Land greet@big?", "This lands 1 commit").Type("y").Await("has landed on main")
	box.Git(repo, "cat-file", "-e", "main:hello.txt")
}
