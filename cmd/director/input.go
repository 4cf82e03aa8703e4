package main

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"director/fleet"
)

// readText reads a file, or standard input for "-", up to just past the size of the largest prompt.
func readText(path string) (string, error) {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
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

// textArgument is the argument itself, or standard input for "-".
func textArgument(arg string) (string, error) {
	if arg == "-" {
		return readText(arg)
	}
	return arg, nil
}
