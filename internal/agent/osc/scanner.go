// Package osc picks out of a program's output what tells its state: reports in the Program Status
// Protocol (OSC 7501), titles, bells, and that it printed at all.
package osc

import (
	"bytes"
	"slices"
	"strings"
)

// Kind is what a program did.
type Kind int

// The kinds of event.
const (
	// Printed is visible text, however much.
	Printed Kind = iota + 1
	// PrintedLine is visible text with the end of a line in it.
	PrintedLine
	Rang
	Titled
	Reported
	// TookPastes and RefusedPastes turn bracketed paste on and off.
	TookPastes
	RefusedPastes
)

// Event is one thing that a program did.
type Event struct {
	Kind   Kind
	Title  string
	Report Report
}

// maxSequence counts from the ESC to the end of the terminator.
const maxSequence = 4096

const (
	bel = 0x07
	can = 0x18
	sub = 0x1a
	esc = 0x1b
)

// TakePastes and RefusePastes are output that causes TookPastes and RefusedPastes.
const (
	TakePastes   = "\x1b[?2004h"
	RefusePastes = "\x1b[?2004l"
)

// maxModes is room for the modes that one sequence sets.
const maxModes = 64

type place int

const (
	inText place = iota
	afterEscape
	inCharset
	inCSI
	inString
	inOSC
	inOSCAfterEscape
)

// Scanner reads output that may be split anywhere. Its zero value is ready.
//
// It is no general parser: those take the byte 0x9c for a terminator, and so cut a title at "✦".
type Scanner struct {
	place place
	// body stops growing once it is too long.
	body []byte
}

// Scan returns the events that the output completes, in order.
func (s *Scanner) Scan(output []byte) []Event {
	var events []Event
	var printed Kind
	emit := func(more ...Event) {
		if printed != 0 {
			events, printed = append(events, Event{Kind: printed}), 0
		}
		events = append(events, more...)
	}
	for _, b := range output {
		switch {
		case s.place == inText && b >= ' ':
			printed = max(printed, Printed)
		case s.place == inOSC && b == bel:
			emit(s.finish(1)...)
		case s.place == inOSCAfterEscape && b == '\\':
			emit(s.finish(2)...)
		case s.place == inOSC && b == esc:
			s.place = inOSCAfterEscape
		case s.place == inCSI && b == 'h' && s.namesPasteMode():
			s.place = inText
			emit(Event{Kind: TookPastes})
		case s.place == inCSI && b == 'l' && s.namesPasteMode():
			s.place = inText
			emit(Event{Kind: RefusedPastes})
		case b == esc:
			s.place = afterEscape
		case b == can || b == sub:
			s.place = inText
		case s.place == inText && b == '\n':
			printed = PrintedLine
		case s.place == inText && b == bel:
			emit(Event{Kind: Rang})
		default:
			s.advance(b)
		}
	}
	emit()
	return events
}

func (s *Scanner) namesPasteMode() bool {
	modes, private := strings.CutPrefix(string(s.body), "?")
	return private && slices.Contains(strings.Split(modes, ";"), "2004")
}

func (s *Scanner) advance(b byte) {
	switch s.place {
	case afterEscape, inOSCAfterEscape:
		switch {
		case b == ']':
			s.place, s.body = inOSC, s.body[:0]
		case b == '[':
			s.place, s.body = inCSI, s.body[:0]
		case b == 'P' || b == '_' || b == '^' || b == 'X' || b == 'k':
			s.place = inString
		case b >= ' ' && b < '0':
			s.place = inCharset
		default:
			s.place = inText
		}
	case inCharset:
		s.place = inText
	case inCSI:
		if b >= '@' {
			s.place = inText
		} else if len(s.body) < maxModes {
			s.body = append(s.body, b)
		}
	case inOSC:
		// As in tmux, controls are skipped: base64(1) wraps a long message with newlines.
		if b >= ' ' && len(s.body) <= maxSequence {
			s.body = append(s.body, b)
		}
	case inText, inString:
	}
}

func (s *Scanner) finish(terminator int) []Event {
	s.place = inText
	if len("\x1b]")+len(s.body)+terminator > maxSequence {
		return nil
	}
	number, rest, _ := bytes.Cut(s.body, []byte(";"))
	switch string(number) {
	case "0", "2":
		return []Event{{Kind: Titled, Title: string(rest)}}
	case "7501":
		if report, ok := parseReport(string(rest)); ok {
			return []Event{{Kind: Reported, Report: report}}
		}
	}
	return nil
}

// Unfinished is output that would bring a new Scanner to where this one is within a report.
func (s *Scanner) Unfinished() string {
	switch s.place {
	case afterEscape:
		return "\x1b"
	case inOSC:
		return "\x1b]" + string(s.body)
	case inOSCAfterEscape:
		return "\x1b]" + string(s.body) + "\x1b"
	default:
		return ""
	}
}
