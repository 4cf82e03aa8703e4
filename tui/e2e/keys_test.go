package e2e

import (
	"math/rand/v2"
	"strings"
	"testing"

	"director/internal/testkit/termtest"
)

func TestRandomBytesStayInTheirField(t *testing.T) {
	f := newFleet(t)
	echo(f, "one")
	// An Escape that stood alone would close the field, as Enter and Ctrl+C would.
	pieces := strings.Fields("\x1bb \x1bd \x1bx \x1b[D \x1b[1;3D \x1b\x7f \x1b[3~ \x1b[999~ \x1b[<0;999;999M \x1b[M!!! \x1b]10;rgb:0/0/0\a \x1b[200~q\x1b[201~ " +
		"\x00 \x01 \x04 \x0b \x14 \x15 \x17 \x1a \x1c \x7f \xff \xe6\xbc 漢 q x y R")
	dice, term := rand.New(rand.NewPCG(1, 1)), cockpit(f).Await("1 one")
	for _, open := range []string{"p", "e", "/", "m", "n"} {
		var noise strings.Builder
		for range 400 {
			noise.WriteString(pieces[dice.IntN(len(pieces))])
		}
		term.Type(open + noise.String() + "\x05\x15the end").Await("the end").Press("Escape").AwaitGone("the end")
	}
	term.Await("▌◇ 1 one").Type("q").AwaitExit()
}

func TestTypingOnAfterTheSessionHasEndedDoesNothing(t *testing.T) {
	for name, width := range map[string]int{"on the stage": 120, "full-screen": 70} {
		t.Run(name, func(t *testing.T) {
			f := newFleet(t)
			f.Spawn("--name", "brief", "--", "sh", "-c", "echo listening; read line")
			term := termtest.Open(f, width, 24, "director").Await("1 brief").Press("Enter").Await("F12 back").Type("bye\r")
			term.AwaitGone("F12 back").Await("1 brief").Type("xyq").Await("is ignored")
			f.Session("brief")
		})
	}
}
