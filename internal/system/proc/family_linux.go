package proc

import (
	"os"
	"strconv"
	"strings"
)

// groupsOf gives a process's group, and the foreground group of its terminal.
func groupsOf(pid int) (group, foreground int) {
	if fields, err := statFields(pid); err == nil {
		group, _ = strconv.Atoi(fields[groupField])
		foreground, _ = strconv.Atoi(fields[foregroundField])
	}
	return group, foreground
}

func arguments(pid int) []string {
	block, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	return strings.FieldsFunc(string(block), func(r rune) bool { return r == 0 })
}
