package main

import (
	"fmt"
	"os"

	"director/internal/agent"
	"director/internal/agent/desk"
)

// exitWake is the status by which a background hook has its agent start a turn.
const exitWake = 2

// noteHook never fails, since an agent would show that, or even stop.
func noteHook(args []string) error {
	_ = agent.NoteHook(desk.Desk(args[0]), os.Stdin)
	return nil
}

func awaitRing(args []string) error {
	if message := desk.Desk(args[0]).Await(); message != "" {
		fmt.Fprint(os.Stderr, message)
		os.Exit(exitWake)
	}
	return nil
}
