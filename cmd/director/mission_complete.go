package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
)

func missionCompleteCommand(a *app) *cobra.Command {
	var yes bool
	cmd := missionMoveCommand(a, "complete", fleet.Complete, "Mark a mission as done. Its sessions go on")
	cmd.Long = `Mark a mission as done. Its sessions go on.
Typed at a terminal, it asks first if tasks are open or sessions at work. A script or a session is never asked.`
	cmd.PreRunE = a.run(func(args []string) error {
		if yes || a.json || !typedByPerson() {
			return nil
		}
		return confirmCompletion(a, args[0])
	})
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask")
	return cmd
}

// typedByPerson tells a command that was typed from one in a script, which has the same terminal. A shell with a
// prompt gives the terminal to the command's own process group, and a script keeps it.
func typedByPerson() bool {
	foreground, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP)
	return caller() == "" && onTerminal() && err == nil && foreground == os.Getpid()
}

func confirmCompletion(a *app, mission string) error {
	m, err := ask(a, api.ShowMission, api.MissionRef{Mission: mission})
	if err != nil {
		return err
	}
	snapshot, err := ask(a, api.Fleet, api.None{})
	left := m.WorkLeft(snapshot.Sessions)
	if err != nil || left == "" || m.State != fleet.Active {
		return err
	}
	fmt.Printf("Mission %s has %s. Complete it? [y/N] ", text.Line(m.Name), left)
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // No answer is a no.
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-a.ctx.Done():
	}
	return errors.New("the mission stays active")
}
