package proc

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

var bootID = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})

// The fields of /proc/PID/stat, counted from the one after the command's name.
const (
	stateField      = 0
	parentField     = 1
	groupField      = 2
	sessionField    = 3
	foregroundField = 5
	threadsField    = 17
	startField      = 19
	exitCodeField   = 49
)

func statFields(pid int) ([]string, error) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return nil, err
	}
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) <= exitCodeField {
		return nil, fmt.Errorf("process %d has no status", pid)
	}
	return fields, nil
}

func lookUp(pid int) (entry, error) {
	fields, err := statFields(pid)
	if err != nil {
		return entry{}, err
	}
	number := func(field int) int {
		n, _ := strconv.Atoi(fields[field])
		return n
	}
	e := entry{
		Process:   Process{PID: pid, Birth: bootID() + "/" + fields[startField]},
		parent:    number(parentField),
		session:   number(sessionField),
		suspended: fields[stateField] == "T",
		// A process whose first thread has ended shows as a zombie while the others run.
		zombie: strings.ContainsAny(fields[stateField], "ZX") && number(threadsField) <= 1,
	}
	// 0 is also what the kernel shows to those who may not know.
	if status := syscall.WaitStatus(number(exitCodeField)); e.zombie && status != 0 {
		e.status = &status
	}
	return e, nil
}

func list() ([]entry, error) {
	names, err := os.ReadDir("/proc")
	var table []entry
	for _, name := range names {
		if pid, err := strconv.Atoi(name.Name()); err == nil {
			if e, err := lookUp(pid); err == nil {
				table = append(table, e)
			}
		}
	}
	return table, err
}

func environment(pid int) []string {
	block, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return strings.Split(string(block), "\x00")
}

// openExit returns a file that becomes readable when the process ends.
func openExit(pid int) (*os.File, error) {
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return nil, err
	}
	_ = unix.SetNonblock(fd, true)
	return os.NewFile(uintptr(fd), "exit"), nil
}
