package agent

import (
	"time"

	"director/fleet"
	"director/internal/osc"
	"director/internal/screen"
	"director/internal/text"
)

// The signals that a state can come from.
const (
	FromReport  fleet.Source = "osc-7501"
	FromScreen  fleet.Source = "screen"
	FromOutput  fleet.Source = "output"
	FromBell    fleet.Source = "bell"
	FromSilence fleet.Source = "silence"
)

const maxDetail = 2000

// Signals is all that has been heard from one launch. It reads no clock and does no I/O.
type Signals struct {
	Profile *Profile
	// Conversation is what the agent would resume.
	Conversation string

	records  osc.Records
	activity activity
	screen   screen.Reading
	// doubted is a report of work that may have been followed by another, unheard.
	doubted bool
}

// Listen takes a session up where its record leaves off.
func Listen(p *Profile, s *fleet.Session, now time.Time) *Signals {
	signals := &Signals{
		Profile: p, Conversation: s.Program.Conversation,
		activity: activity{shell: p.Kind == ShellKind, state: s.State, since: now, rang: s.Source == FromBell},
		screen:   screen.Reading{State: screen.Unknown},
	}
	if s.State == fleet.Blocked {
		signals.activity.state = fleet.Waiting
	}
	for _, event := range new(osc.Scanner).Scan([]byte(s.Process.Reported)) {
		signals.records.Apply(event.Report)
	}
	return signals
}

// Hear takes in something that the program did.
func (s *Signals) Hear(event osc.Event, now time.Time) {
	if event.Kind == osc.Reported {
		s.records.Apply(event.Report)
		s.doubted = false
	}
	s.activity.hear(event.Kind, now)
}

// See takes in the program's screen.
func (s *Signals) See(lines []string) { s.screen = s.Profile.Screen.Read(lines) }

// Missed says that some output was lost, and with it perhaps the end of a turn.
func (s *Signals) Missed() { s.doubted = true }

// Reported is output that restates the program's reports.
func (s *Signals) Reported() string { return s.records.String() }

// Reduce gives the state, and the time at which it would change with no further signal, if any.
func (s *Signals) Reduce(now time.Time) (status fleet.Status, until time.Time) {
	if report, ok := s.records.Current(); ok && (!s.doubted || report.State != osc.Working) {
		return reported(report), time.Time{}
	}
	if s.screen.State != screen.Unknown {
		status = fleet.Status{State: s.screen.State, BlockedOn: s.screen.Kind, Detail: detail(s.screen.Question), Source: FromScreen}
		if status.State == fleet.Waiting {
			status.State = fleet.Ready
		}
		return status, time.Time{}
	}
	until = s.activity.settle(now)
	return s.activity.status(), until
}

func reported(r osc.Report) fleet.Status {
	states := map[osc.State]fleet.State{
		osc.Idle: fleet.Ready, osc.Working: fleet.Working, osc.Blocked: fleet.Blocked, osc.Done: fleet.Waiting, osc.Error: fleet.Waiting,
	}
	return fleet.Status{State: states[r.State], BlockedOn: r.Kind, Detail: detail(r.Message), Source: FromReport}
}

func detail(message string) string { return text.Clip(text.Line(message), maxDetail) }
