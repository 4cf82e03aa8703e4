// Package standin is an agent for the benchmark and the soak. As the real ones do, it takes the
// alternate screen, asks for focus reports, draws a coloured conversation above an input box, and
// spins while it works. Its profile has Director read its screen.
//
// Its process only swallows keys. The test draws for it, so that a thousand cost little.
package standin

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"strings"

	"director/internal/testkit/sandbox"
)

// Name is the profile's.
const Name = "standin"

const profile = `command = [%q]

[screen.input]
top = '^─{8,}'
bottom = '^─{8,}'
prompt = '^❯ ?'
margin = '^(  |$)'
footer = 4

[screen.dialog]
top = '^─{8,}'
option = '^ *(?P<selected>❯)? *(?P<number>\d+)\. +(?P<label>.+)'

[[screen.rule]]
name = "permission"
region = "dialog"
match = ['^ *Do you want to ']
state = "blocked"
kind = "permission"

[[screen.rule]]
name = "spinner"
region = "above"
match = ['^[·✢✳✶✻✽] \S[^\n]*….*(\n( .*)?)*\z']
state = "working"

[[screen.rule]]
name = "input-box"
priority = -1
region = "input"
state = "waiting"
`

// Install gives the fleet the profile, and returns the program. That begins with the given output.
func Install(f *sandbox.Fleet, first string) (program string) { return install(f, first, profile) }

// InstallMetered is Install for an agent whose usage is counted, from a log in Claude Code's form that the test writes.
func InstallMetered(f *sandbox.Fleet, first string) {
	install(f, first, "adapter = \"claude\"\nlaunch.choosers = []\n"+profile)
}

func install(f *sandbox.Fleet, first, profile string) (program string) {
	const modes = "\x1b[?1049h\x1b[?1004h\x1b[?2004h\x1b[?25l"
	output := f.Write("standin.out", modes+first)
	program = f.Write("standin", fmt.Sprintf("#!/bin/sh\nstty raw -echo\ncat '%s'\nexec cat >/dev/null\n", output))
	f.Write(filepath.Join(f.Home.Config, "agents", Name+".toml"), fmt.Sprintf(profile, program))
	return program
}

const (
	// The screen is drawn for 120 by 36.
	conversationRows = 29
	spinnerRow       = conversationRows + 2
)

func row(number int, text string) string {
	return fmt.Sprintf("\x1b[%d;1H%s\x1b[m\x1b[K", number, text)
}

func conversation(from int) string {
	var rows strings.Builder
	for i := range conversationRows {
		n := from + i
		text := fmt.Sprintf("  \x1b[38;5;%dm%4d\x1b[39m The total is kept in \x1b[1mminor units\x1b[22m, so that \x1b[38;2;177;185;249minvoice_%d.go\x1b[39m rounds only once.", 240+n%8, n, n)
		if n%5 == 0 {
			text = ""
		}
		rows.WriteString(row(i+1, text))
	}
	return rows.String()
}

func screen() string {
	rule := "\x1b[38;5;244m" + strings.Repeat("─", 120)
	return conversation(0) + row(spinnerRow, "") + row(spinnerRow+2, rule) + row(spinnerRow+3, "❯ ") + row(spinnerRow+4, rule) + row(spinnerRow+5, "\x1b[2m  ? for shortcuts")
}

func report(state, message string) string {
	return fmt.Sprintf("\x1b]7501;state=%s:msg=%s\a", state, base64.StdEncoding.EncodeToString([]byte(message)))
}

// Idle is the output of an agent that has started, and has had no turn.
func Idle() string { return screen() + report("idle", "") }

// BeginTurn is the output with which a turn begins.
func BeginTurn() string { return screen() + Tick(1) + report("working", "") }

// Tick is one step of the spinner. Every tenth redraws the conversation too, which has moved on by a line.
func Tick(n int) string {
	spinner := row(spinnerRow, fmt.Sprintf("\x1b[38;5;174m%c Thinking… \x1b[2m(%ds · esc to interrupt)", []rune("·✢✳✶✻✽")[n%6], n/10))
	if n%10 == 0 {
		return conversation(n/10) + spinner
	}
	return spinner
}

// EndTurn is the output with which a turn ends.
func EndTurn(answer string) string { return row(spinnerRow, "") + report("done", answer) }
