package daemon_test

import (
	"testing"

	"director/internal/api"
	"director/internal/testkit/sandbox"
)

// spawnTearingToy returns a toy whose screen is half drawn for a moment after each key.
func spawnTearingToy(f *sandbox.Fleet, name string) api.Session {
	f.T.Helper()
	s := spawnToy(f, name)
	prompt(f, name, "tear")
	wait(f, name)
	return s
}

func TestAHalfDrawnDialogIsNotTheNextQuestion(t *testing.T) {
	f := newFleet(t)
	a := spawnTearingToy(f, "a")
	prompt(f, "a", "Which branch?, Which remote?, Which tag?")
	wait(f, "a")
	for _, next := range []string{"Which remote?", "Which tag?"} {
		equal(t, sandbox.JSON[api.Session](f, "session", "answer", "a", "no").Detail, next)
	}
	equal(t, took(f, a), "tear|Which branch?, Which remote?, Which tag?|chose 2|chose 2")
}

func TestAHalfDrawnInputBoxHasNotTakenThePrompt(t *testing.T) {
	f := newFleet(t)
	a := spawnTearingToy(f, "a")
	equal(t, prompt(f, "a", "stubborn text").Submitted, false)
	awaitHeld(f, "a", "it does not take the text that is in its input box")
	equal(t, took(f, a), "tear")
}
