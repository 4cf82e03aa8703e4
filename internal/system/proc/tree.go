package proc

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"syscall"
	"time"
)

// Tree is a process and all that it started.
type Tree struct {
	Root Process
	// Markers are NAME=value pairs that descendants inherit. They find those that have left both
	// their parent and the terminal's session.
	Markers []string
	// Spare is processes that are never part of the tree, nor are their children.
	Spare []int
}

const (
	killRounds = 5
	killWait   = time.Second
)

// End asks every process in the tree to end, and kills what is left after the grace.
func (t Tree) End(ctx context.Context, grace time.Duration) error {
	members, err := t.members(nil)
	for _, p := range members {
		for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM, syscall.SIGCONT} {
			p.Signal(signal)
		}
	}
	waitAll(ctx, members, grace)
	for range killRounds {
		members, err = t.members(members)
		if len(members) == 0 {
			return err
		}
		for _, p := range members {
			p.Signal(syscall.SIGKILL)
		}
		waitAll(ctx, members, killWait)
	}
	return errors.Join(err, fmt.Errorf("process %d does not end, even when killed", members[0].PID))
}

func waitAll(ctx context.Context, all []Process, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for _, p := range all {
		_ = p.Wait(ctx)
	}
}

// members lists the live processes of the tree. Those known from before stay in it as orphans.
func (t Tree) members(known []Process) ([]Process, error) {
	table, err := list()
	if err != nil {
		return nil, err
	}
	// The id of a session is its leader's, and means nothing once that has gone.
	_, rooted := t.Root.entry()
	children := map[int][]entry{}
	var queue []entry
	for _, e := range table {
		children[e.parent] = append(children[e.parent], e)
		if rooted && e.session == t.Root.PID || e.Process == t.Root || slices.Contains(known, e.Process) || t.marks(e.PID) {
			queue = append(queue, e)
		}
	}
	seen := map[int]bool{}
	var members []Process
	for ; len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		if seen[e.PID] || slices.Contains(t.Spare, e.PID) {
			continue
		}
		seen[e.PID] = true
		queue = append(queue, children[e.PID]...)
		if !e.zombie {
			members = append(members, e.Process)
		}
	}
	return members, nil
}

// Environment is what a process was started with, or nothing once it has ended.
func (p Process) Environment() []string {
	if !p.Alive() {
		return nil
	}
	return slices.DeleteFunc(environment(p.PID), func(variable string) bool { return !assignment.MatchString(variable) })
}

// assignment tells a variable from the arguments that macOS lists before those.
var assignment = regexp.MustCompile(`^\w+=`)

func (t Tree) marks(pid int) bool {
	return len(t.Markers) > 0 && slices.ContainsFunc(environment(pid), func(variable string) bool { return slices.Contains(t.Markers, variable) })
}
