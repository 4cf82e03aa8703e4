package fleet

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// MaxNameChars is the length of the longest name.
	MaxNameChars = 200
	maxTextBytes = 64 << 10
	// MaxPromptBytes is the size of the largest prompt.
	MaxPromptBytes = 1 << 20
)

// checkName returns the name without the space around it.
func checkName(what, name string) (string, error) {
	if strings.ContainsFunc(name, breaksLine) {
		return "", fmt.Errorf("a %s must be one line with no control characters", what)
	}
	name = strings.TrimSpace(name)
	if name == "" {
		return "", fmt.Errorf("a %s cannot be empty", what)
	}
	if n := utf8.RuneCountInString(name); n > MaxNameChars {
		return "", fmt.Errorf("a %s may have at most %d characters, and this one has %d", what, MaxNameChars, n)
	}
	return name, nil
}

func breaksLine(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp)
}

func checkText(what, text string) error {
	if len(text) > maxTextBytes {
		return fmt.Errorf("a %s may be at most 64 KiB, and this one is %d bytes: put the rest in a file", what, len(text))
	}
	return nil
}

// CheckPrompt refuses a prompt that is too large to deliver.
func CheckPrompt(prompt string) error {
	if len(prompt) > MaxPromptBytes {
		return errors.New("a prompt may be at most 1 MiB: put the rest in a file, and name that in the prompt")
	}
	return nil
}
