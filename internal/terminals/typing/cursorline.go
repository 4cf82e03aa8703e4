package typing

import (
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"director/fleet"
	"director/internal/agent"
	"director/internal/system/ttyin"
	"director/internal/text"
)

// A program with no input box shows what it wants only on the line of its cursor.
var (
	choice = regexp.MustCompile(`(?i)[\[(] *y(es)? *[/,|] *n|[\[(] *no? *[/,|] *y|\[y\]|\by/n\b|\byes/no\b|\b(press|hit) (any key|enter|return)|--more--`)
	secret = regexp.MustCompile(`(?i)\b(password|passphrase|passcode|username|login|token|pin)\b.*: *$`)
	// A question mark ends a word. Alone it is git's status in a shell's prompt.
	question = regexp.MustCompile(`[\pL\pN'"’”)\]]\?[^$#%❯]*$|^\? `)

	// promptSign ends a prompt. So does a debugger's name in brackets.
	promptSign = regexp.MustCompile(`([$#>❯›»➜λ→\x{e0b0}]|(^|\D)%|^\.\.\.:?|^In \[\d+\]:|^\(\w+\)) *$`)
	// label, as in "You:", is a prompt where it is the session's own program that shows it.
	label = regexp.MustCompile(`^\pL+: *$`)
	// bareSign is what a shell or an interpreter with no line editor shows. A script's ">" may be a question.
	bareSign = regexp.MustCompile(`([$#%]|>>>|\.\.\.) $`)
	// Text after the first sign has been typed, though a sign that is only an arrow may come several times.
	afterSign  = regexp.MustCompile(`([$#❯]|(^|\D)%) +\S|[>›»λ\x{e0b0}] +.*[^>›»λ$#%❯\x{e0b0} ] *$`)
	arrowFirst = regexp.MustCompile(`^➜ +\S+ ((git|hg):\(\S*\) )?(✗ )?`)
	// A prompt of several parts can begin with a sign, as in "# user @ host $ ".
	leadingSign = regexp.MustCompile(`^[#%] .*[$❯] $`)
)

// cursorLine is the line of the cursor, split there, and the last line above it that has text.
type cursorLine struct {
	above, before, after string
	// signAbove means that a command has been typed at a prompt further up.
	signAbove bool
}

func (s view) cursorLine() (line cursorLine) {
	for y, raw := range s.lines[:min(s.CursorY+1, len(s.lines))] {
		plain := strings.TrimRight(strings.ReplaceAll(text.Plain(raw), "\u00a0", " "), " ")
		if y == s.CursorY {
			padded := plain + strings.Repeat(" ", s.CursorX)
			line.before, line.after = ansi.Truncate(padded, s.CursorX, ""), ansi.TruncateLeft(plain, s.CursorX, "")
		} else if plain != "" {
			line.above, line.signAbove = plain, line.signAbove || afterSign.MatchString(plain)
		}
	}
	return line
}

func (l cursorLine) blank() bool { return strings.TrimSpace(l.before) == "" }

func (l cursorLine) endsInSign() bool {
	return promptSign.MatchString(l.before) || arrowFirst.MatchString(l.before)
}

func (l cursorLine) asks() bool {
	return choice.MatchString(l.before) || secret.MatchString(l.before) || question.MatchString(l.before) && !afterSign.MatchString(l.before)
}

func (l cursorLine) hasDraft() bool {
	// A prompt on the right keeps its distance.
	if strings.TrimSpace(ansi.Truncate(l.after, 2, "")) != "" {
		return true
	}
	if prompt := arrowFirst.FindString(l.before); prompt != "" {
		return strings.TrimSpace(l.before[len(prompt):]) != ""
	}
	if afterSign.MatchString(l.before) {
		return !leadingSign.MatchString(l.before)
	}
	return !l.blank() && !strings.HasSuffix(l.before, " ") && !promptSign.MatchString(l.before) && !strings.HasSuffix(l.before, ":")
}

// isPrompt is for a line that is neither a question nor a draft. A program that reads single keys has a line editor.
func (l cursorLine) isPrompt(isShell, atShell bool, mode ttyin.Mode) bool {
	switch {
	case atShell:
		return !mode.ByLines || l.endsInSign()
	case isShell && mode.ByLines:
		return bareSign.MatchString(l.before)
	}
	return l.endsInSign() || !isShell && label.MatchString(l.before)
}

// lineObstacle says why a program with no input box is not known to want a prompt.
func (t *Typist) lineObstacle(s view) Obstacle {
	line, mode := s.cursorLine(), s.Device.Mode()
	isShell := s.profile.Kind == agent.ShellKind
	// A program that has said that it is at its prompt is believed, unless its line says otherwise.
	believed := s.saysItsState() && !isShell
	atShell := isShell && t.Process.InForeground()
	switch {
	case t.asks(s, line):
		return asksQuestion
	case believed && s.reading.State == fleet.Waiting:
		return ""
	case s.FullScreen && !believed && !s.profile.IsAgent() && (isShell || !line.endsInSign()):
		return fullScreen
	case isShell && line.blank() && (!atShell || mode.ByLines && line.signAbove):
		return runsCommand
	case line.hasDraft():
		return halfTyped
	case !believed && !line.blank() && !line.isPrompt(isShell, atShell, mode):
		return asksQuestion
	case mode.ByLines && (t.attempt.unread || t.attempt.enters > 0 || !believed && line.blank()) && !s.Device.Awaited(t.foreground):
		return notReading
	}
	return ""
}

// asks reports whether a program with no input box shows a question. One that says its own state may
// well begin each turn with "What next?".
func (t *Typist) asks(s view, line cursorLine) bool {
	switch {
	case s.saysItsState():
		return choice.MatchString(line.before) || secret.MatchString(line.before)
	case !line.blank():
		return line.asks() || strings.TrimSpace(line.before) == ">" && choice.MatchString(line.above) && !t.echoed(line)
	}
	return !t.echoed(line) && (choice.MatchString(line.above) || strings.HasSuffix(line.above, "?"))
}

// echoed reports whether the line above the cursor is only the end of the last prompt.
func (t *Typist) echoed(line cursorLine) bool {
	last := strings.TrimSpace(t.lastLine)
	return last != "" && (strings.HasSuffix(last, line.above) || strings.HasSuffix(line.above, " "+last) && afterSign.MatchString(line.above))
}

func (t *Typist) foreground() (pids []int) {
	for _, p := range t.Process.Foreground() {
		pids = append(pids, p.PID)
	}
	return pids
}
