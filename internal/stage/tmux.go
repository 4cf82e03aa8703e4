// Package stage works in the tmux that the person uses: it shows a session beside the rail, and the
// rail beside their work.
//
// It makes and closes panes of its own, and sets options on those alone.
package stage

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const tmuxTimeout = 10 * time.Second

// The options that mark our panes.
const (
	sideMark  = "@director-side"
	stageMark = "@director-stage"
)

// Launch is how a new pane runs Director. A pane starts from the tmux server's environment, which
// may name another fleet.
type Launch struct {
	Executable string
	// Env is the variables to carry over, as NAME=VALUE.
	Env []string
	// Unset names the variables that must not be there. Each is a plain word.
	Unset []string
}

// pane returns the end of a tmux command that makes a pane run argv.
func (l Launch) pane(argv ...string) []string {
	var args []string
	for _, variable := range l.Env {
		args = append(args, "-e", variable)
	}
	var unset strings.Builder
	for _, name := range l.Unset {
		unset.WriteString("unset " + name + "; ")
	}
	return slices.Concat(args, []string{"--", "/bin/sh", "-c", unset.String() + `exec "$@"`, "sh"}, argv)
}

// script joins commands into tmux's arguments, in which a final semicolon would end a command.
func script(commands ...[]string) []string {
	var args []string
	for _, command := range commands {
		for _, arg := range command {
			if rest, found := strings.CutSuffix(arg, ";"); found {
				arg = rest + `\;`
			}
			args = append(args, arg)
		}
		args = append(args, ";")
	}
	return args[:len(args)-1]
}

// tmux runs commands in the server that $TMUX names.
func tmux(commands ...[]string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), tmuxTimeout)
	defer cancel()
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, "tmux", script(commands...)...)
	cmd.Stderr, cmd.WaitDelay = &complaint, time.Second
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("tmux %s failed: %s (%w)", commands[0][0], strings.TrimSpace(complaint.String()), err)
	}
	return strings.TrimSpace(string(out)), nil
}

type pane struct {
	id, tty             string
	left, width, height int
	side                bool
	// stageOf is the rail whose stage this is.
	stageOf string
}

func (p pane) touches(other pane) bool {
	return p.left+p.width+1 == other.left || other.left+other.width+1 == p.left
}

// panes lists a window's panes. With no arguments, it is the current window.
func panes(target ...string) ([]pane, error) {
	const format = "#{pane_id},#{pane_tty},#{pane_left},#{pane_width},#{pane_height},#{" + sideMark + "},#{" + stageMark + "}"
	out, err := tmux(append([]string{"list-panes", "-F", format}, target...))
	var found []pane
	for line := range strings.SplitSeq(out, "\n") {
		if f := strings.Split(line, ","); len(f) == 7 {
			number := func(i int) int { n, _ := strconv.Atoi(f[i]); return n }
			found = append(found, pane{f[0], f[1], number(2), number(3), number(4), f[5] != "", f[6]})
		}
	}
	return found, err
}

// split makes a pane, moves the focus there and marks it as ours.
func split(how []string, mark, value string) (string, error) {
	out, err := tmux(slices.Concat([]string{"split-window", "-P", "-F", "#{pane_id}"}, how))
	if err != nil {
		return "", err
	}
	id, _, _ := strings.Cut(out, "\n")
	_, err = tmux(
		[]string{"set-option", "-p", "-t", id, mark, value},
		[]string{"set-option", "-p", "-t", id, "remain-on-exit", "off"},
	)
	return id, err
}
