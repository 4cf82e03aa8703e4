package daemon

import (
	"os"
	"slices"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/osc"
)

// lookInterval bounds how often a screen that keeps changing is read for its state.
const lookInterval = 100 * time.Millisecond

// hearing is a tracker's part in knowing the state.
type hearing struct {
	scanner osc.Scanner
	signals *agent.Signals
	// told is what the fleet was last told.
	told observation
	// alarm is set for no later than the state would next change by itself.
	alarm   *time.Timer
	alarmAt time.Time
}

type observation struct {
	status                 fleet.Status
	reported, conversation string
}

// begin takes up a session with what was heard while no daemon ran, and then its tap if it has one.
func (t *tracker) begin(s *fleet.Session, tap *os.File, heard []byte) {
	profile := t.daemon.agents().Of(s.Program.Agent)
	t.mu.Lock()
	t.signals = agent.Listen(profile, s, time.Now())
	t.told = observation{s.Status, s.Process.Reported, s.Program.Conversation}
	t.mu.Unlock()
	t.hear(heard)
	t.setTap(tap)
	if len(profile.Screen.Rules) > 0 {
		go t.watchScreen()
	}
}

func (t *tracker) hear(output []byte) {
	defer t.printed.fire()
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	var course []fleet.Status
	for _, event := range t.scanner.Scan(output) {
		t.signals.Hear(event, now)
		// Text just before a report is no turn of its own.
		if status, _ := t.signals.Reduce(now); event.Kind == osc.Reported {
			course = append(course, status)
		}
	}
	t.tell(now, course...)
}

// learn changes the signals by other means than output.
func (t *tracker) learn(change func(*agent.Signals)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(t.signals)
	t.tell(time.Now())
}

func (t *tracker) missed() { t.learn((*agent.Signals).Missed) }

// tell commits the state, after those that it went through on the way, however briefly.
func (t *tracker) tell(now time.Time, course ...fleet.Status) {
	status, until := t.signals.Reduce(now)
	t.setAlarm(now, until)
	seen := observation{status, t.signals.Reported(), t.signals.Conversation}
	if course = slices.Compact(append(course, status)); len(course) == 1 && seen == t.told {
		return
	}
	t.told = seen
	t.daemon.ledger.record(t.current(func(f *fleet.Fleet) {
		for _, status := range course {
			f.Observe(t.session, status, now)
		}
		f.Remember(t.session, seen.reported, seen.conversation)
	}))
}

// setAlarm leaves an earlier alarm alone: moving it for every piece of output would cost more.
func (t *tracker) setAlarm(now, until time.Time) {
	if until.IsZero() || t.life.Err() != nil || t.alarmAt.After(now) && !t.alarmAt.After(until) {
		return
	}
	if t.alarmAt = until; t.alarm != nil {
		t.alarm.Stop()
	}
	t.alarm = time.AfterFunc(until.Sub(now), func() { t.learn(func(*agent.Signals) {}) })
}

// watchScreen reads the screen once, and again only after output.
func (t *tracker) watchScreen() {
	for {
		printed := t.printed.wait()
		if _, lines, err := t.daemon.tmux.Capture(t.life, t.launch, 0); err == nil {
			t.learn(func(s *agent.Signals) { s.See(lines) })
		}
		select {
		case <-printed:
			pause(t.life, lookInterval)
		case <-t.life.Done():
			return
		}
	}
}
