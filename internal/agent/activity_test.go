package agent

import (
	"testing"
	"time"
)

func TestSilentProgramNeedsInput(t *testing.T) {
	w := watch(t, Command, starting)
	for range 3 {
		w.prints("building\n")
		w.pass(silence - time.Second)
	}
	w.went(working)
	w.pass(time.Second)
	w.went(waiting)
}

func TestBellOutlastsItsPrompt(t *testing.T) {
	w := watch(t, Command, working)
	w.prints("\aContinue? ")
	w.went(waiting)
	w.pass(time.Second)
	w.prints("going on")
	w.went(working)
}

func TestShellIsReadyUntilItRunsALine(t *testing.T) {
	w := watch(t, Shell, starting)
	w.prints("Welcome\n$ ")
	w.pass(time.Second)
	w.prints("mak\a")
	w.pass(time.Minute)
	w.went(ready)
	w.prints("e\r\n")
	w.went(working)
}

func TestReportOutranksOutputUntilWithdrawn(t *testing.T) {
	w := watch(t, Command, starting)
	w.prints("\x1b]7501;state=working\a")
	w.pass(time.Hour)
	w.prints("\x1b]7501;state=done\a")
	w.prints("still printing\n")
	w.went(working, waiting)
	w.prints("\x1b]7501;state=clear\amore\n")
	w.went(working)
}
