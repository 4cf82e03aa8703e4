package main

import (
	"fmt"
	"os"

	"director/internal/agent"
	"director/internal/agent/desk"
)

// exitWake is the status by which a background hook has its agent start a turn.
const exitWake = 2

// The commands of agents' hooks never fail, since an agent would show that, or even stop.
func init() {
	for name, run := range agent.HookCommands {
		plumbing[name] = taking(1, func(args []string) error {
			_ = run(desk.Desk(args[0]), os.Stdin)
			return nil
		})
	}
}

func awaitRing(args []string) error {
	if message := desk.Desk(args[0]).Await(); message != "" {
		fmt.Fprint(os.Stderr, message)
		os.Exit(exitWake)
	}
	return nil
}
