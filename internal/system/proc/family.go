package proc

import "slices"

// Lineage lists a process, its ancestors and the leaders of their sessions, by their ids.
func Lineage(pid int) (pids []int) {
	for pid > 1 && len(pids) < maxLineage {
		e, err := lookUp(pid)
		if err != nil {
			break
		}
		pids, pid = append(pids, e.PID, e.session), e.parent
	}
	return pids
}

// maxLineage ends a walk that reused ids have turned into a circle.
const maxLineage = 256

// InForeground reports whether the process's group is the one that its terminal gives keys to.
// For a shell, that means that it runs no command.
func (p Process) InForeground() bool {
	group, foreground := groupsOf(p.PID)
	return group > 0 && group == foreground
}

// Foreground lists the processes that the terminal of a session's leader gives keys to, parents first.
func (p Process) Foreground() []Process {
	members, _ := Tree{Root: p}.members(nil)
	return slices.DeleteFunc(members, func(member Process) bool {
		e, _ := member.entry()
		return e.session != p.PID || !member.InForeground()
	})
}
