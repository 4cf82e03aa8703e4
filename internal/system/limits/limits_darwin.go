package limits

import "syscall"

const (
	noTerminalLeft   = syscall.ENXIO
	terminalsSetting = "kern.tty.ptmx_max"
	watchersLimit    = "open files (ulimit -n)"
)

// checkProcesses has nothing to do: macOS counts no threads, so only a fork can fail.
func checkProcesses() error { return nil }
