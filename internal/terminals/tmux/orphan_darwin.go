package tmux

import "syscall"

// endsWithParent is nothing, as macOS has no such thing.
func endsWithParent() *syscall.SysProcAttr { return nil }
