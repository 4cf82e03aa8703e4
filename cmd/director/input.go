package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"director/fleet"
)

// openTimeout is how long a named pipe may be without a writer. Opening it waits for one.
const openTimeout = 3 * time.Second

// readText reads a file, or standard input for "-", up to just past the size of the largest prompt.
func readText(path string) (string, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = openInTime(path); err != nil {
			return "", fmt.Errorf("cannot read the text: %w", err)
		}
		defer file.Close()
	}
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), fleet.MaxPromptBytes+1))
	if err != nil {
		return "", fmt.Errorf("cannot read the text: %w", err)
	}
	return string(data), nil
}

func openInTime(path string) (*os.File, error) {
	type result struct {
		file *os.File
		err  error
	}
	opened := make(chan result, 1)
	go func() {
		file, err := os.Open(path)
		opened <- result{file, err}
	}()
	select {
	case r := <-opened:
		return r.file, r.err
	case <-time.After(openTimeout):
		return nil, fmt.Errorf("%s did not open within %v, as happens to a pipe that nothing writes to", path, openTimeout)
	}
}

// textArgument is the argument itself, or standard input for "-".
func textArgument(arg string) (string, error) {
	if arg != "-" {
		return arg, nil
	}
	text, err := readText(arg)
	if len(text) > fleet.MaxPromptBytes {
		return "", errors.New("standard input is too large: a prompt may be at most 1 MiB, and any other text at most 64 KiB")
	}
	return text, err
}
