package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/charmbracelet/x/term"

	"director/internal/terminals/tmux"
)

func onTerminal() bool { return term.IsTerminal(os.Stdin.Fd()) && term.IsTerminal(os.Stdout.Fd()) }

// requireTmux offers to install a missing tmux, if there is a person to ask.
func requireTmux() error {
	err := tmux.Find()
	var missing *tmux.MissingError
	if !errors.As(err, &missing) || missing.Install == nil || !onTerminal() {
		return err
	}
	line := strings.Join(missing.Install, " ")
	fmt.Fprintf(os.Stderr, "Director needs tmux, which is not installed. Run `%s` now? [y/N] ", line)
	if answer, _ := bufio.NewReader(os.Stdin).ReadString('\n'); !strings.HasPrefix(strings.ToLower(answer), "y") {
		return err
	}
	if err := inForeground(exec.Command(missing.Install[0], missing.Install[1:]...)); err != nil {
		return fmt.Errorf("`%s` failed, so install tmux by hand: %w", line, err)
	}
	return tmux.Find()
}

func inForeground(cmd *exec.Cmd) error {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}
