package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/dustin/go-humanize/english"

	"director/internal/api"
	"director/internal/text"
)

// show prints a value as JSON if that was asked for, and otherwise the words.
func show[T any](a *app, value T, words string) error {
	if a.json {
		return printJSON(value)
	}
	return printText(words)
}

func printJSON[T any](value T) error { return api.WriteJSON(os.Stdout, value) }

// printText is the only way that words reach the terminal, so that none can command it.
func printText(words string) error {
	if words == "" {
		return nil
	}
	_, err := fmt.Println(strings.TrimRight(text.Plain(words), "\n"))
	return err
}

func warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "warning:", text.Line(warning))
	}
}

// table lines up columns by their width on screen.
func table(rows [][]string) string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			row[i] = strings.ReplaceAll(text.Plain(cell), "\n", " ")
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2))
		}
		out.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return out.String()
}

// label names a session in a sentence.
func label(s api.Session) string { return fmt.Sprintf("%s (%d)", s.Title(), s.Number) }

// stateWords is the state, with what it is blocked on, troubled by and has left running.
func stateWords(s api.Session) string {
	words := string(s.State)
	switch {
	case s.BlockedOn != "":
		words += ": " + string(s.BlockedOn)
	case !s.ResumesAt.IsZero():
		words += ": paused until " + clock(s.ResumesAt.Time)
	case s.Trouble != "":
		words += ": " + string(s.Trouble)
	case s.CutOff:
		words += ": cut off"
	}
	if s.Background > 0 {
		words += ", with " + plural(s.Background, "background job")
	}
	return words
}

func age(since time.Time) string {
	switch d := time.Since(since); {
	case d < time.Minute:
		return fmt.Sprintf("%ds", int(max(d, 0).Seconds()))
	case d < time.Hour:
		return fmt.Sprintf("%dm", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", int(d.Hours()))
	default:
		return fmt.Sprintf("%dd", int(d.Hours()/24))
	}
}

func plural(n int, noun string) string {
	return fmt.Sprintf("%d %s", n, english.PluralWord(n, noun, ""))
}
