package proc

import "slices"

// maxAncestors ends a walk that reused ids have turned into a circle.
const maxAncestors = 128

// Ancestors lists a process, its parent, and so on, without the system's first.
func Ancestors(pid int) (line []Process) {
	for pid > 1 && len(line) < maxAncestors {
		e, err := lookUp(pid)
		if err != nil {
			break
		}
		line, pid = append(line, e.Process), e.parent
	}
	return line
}

// Leader is the id of the process that leads this one's session.
func (p Process) Leader() int {
	e, _ := p.entry()
	return e.session
}

// Arguments are those that the process was started with, unless it has changed them.
func (p Process) Arguments() []string { return arguments(p.PID) }

// InForeground reports whether the process's group is the one that its terminal gives keys to.
// For a shell, that means that it runs no command.
func (p Process) InForeground() bool {
	group, foreground := groupsOf(p.PID)
	return group > 0 && group == foreground
}

// Foreground lists the processes that the terminal of a session's leader gives keys to, parents first.
// Some get them through another terminal, as under sudo or script.
func (p Process) Foreground() []Process {
	members, _ := Tree{Root: p}.members(nil)
	members = slices.DeleteFunc(members, func(member Process) bool { return !member.InForeground() })
	slices.SortStableFunc(members, func(a, b Process) int { return len(Ancestors(a.PID)) - len(Ancestors(b.PID)) })
	return members
}

// All lists the processes that have not ended.
func All() (all []Process) {
	table, _ := list()
	for _, e := range table {
		if !e.zombie {
			all = append(all, e.Process)
		}
	}
	return all
}

// Parent is the id of the process's parent.
func (p Process) Parent() int {
	e, _ := p.entry()
	return e.parent
}
