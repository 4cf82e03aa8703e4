// Package smallfile reads a file that anybody may have put there, without waiting and without filling the memory,
// and replaces one in a single step.
package smallfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Read refuses all but a regular file of at most limit bytes. A link to /dev/null is an empty file.
// Each error is an *fs.PathError.
func Read(path string, limit int) ([]byte, error) {
	// Look before opening, as opening a pipe or a device can have an effect.
	info, err := os.Stat(path)
	if err != nil {
		return nil, refusal(path, errors.Unwrap(err))
	}
	if null, _ := os.Stat(os.DevNull); os.SameFile(info, null) {
		return nil, nil
	}
	if !info.Mode().IsRegular() {
		return nil, refusal(path, fmt.Errorf("it is not a file, but %s", kindOf(info.Mode())))
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > limit {
		return nil, refusal(path, fmt.Errorf("it is too large: the limit is %d KiB", limit>>10))
	}
	return data, err
}

// Replace writes a private file so that a reader finds all of the old one or all of the new. Its writers must take turns.
func Replace(path string, data []byte) error {
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

func refusal(path string, cause error) error {
	return &fs.PathError{Op: "read", Path: path, Err: cause}
}

func kindOf(mode fs.FileMode) string {
	switch mode.Type() {
	case fs.ModeDir:
		return "a folder"
	case fs.ModeNamedPipe:
		return "a pipe"
	case fs.ModeSocket:
		return "a socket"
	default:
		return "a device"
	}
}
