package tmux

import "syscall"

// endsWithParent is for the control client, which tmux keeps for good if its reader dies in the
// middle of an answer.
func endsWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
