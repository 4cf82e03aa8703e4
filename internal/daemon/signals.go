package daemon

import (
	"os"
	"slices"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/agent/osc"
	"director/internal/system/async"
)

// hearing is a tracker's part in knowing the state.
type hearing struct {
	scanner osc.Scanner
	signals *agent.Signals
	// reader is nil for a program that has no files of its own to read.
	reader *agent.Reader
	// stirred fires when a look at the screen and the files is due, though nothing was printed.
	stirred async.Event
	// looked fires when the fleet has been told of a look.
	looked async.Event
	// setup is the session's worktree for as long as its terminal runs the set-up of that.
	setup *fleet.Worktree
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
	profile := t.daemon.settings.Agents().Of(s.Program.Agent)
	reader := agent.NewReader(t.daemon.home, profile, s.Process)
	t.mu.Lock()
	t.reader, t.signals = reader, agent.Listen(profile, s, reader, time.Now())
	t.setup = dueSetup(t.daemon.ledger.Now().Fleet, s)
	t.told = observation{s.Status, s.Process.Reported, s.Program.Conversation}
	t.mu.Unlock()
	if profile.Watched() {
		// Nothing is told before the first look, or the lesser signals would make up a turn.
		t.look()
		t.openLetterbox()
	}
	t.hear(heard)
	t.setTap(tap)
	if profile.Watched() {
		go t.watch()
	}
}

func (t *tracker) hear(output []byte) {
	defer t.printed.Fire()
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	var course []fleet.Status
	for _, event := range t.scanner.Scan(t.afterSetup(output, now)) {
		t.signals.Hear(event, now)
		// Text just before a report is no turn of its own.
		if event.Kind == osc.Reported || event.Kind == osc.Titled && t.signals.Profile.Watched() {
			passed, _ := t.signals.Reduce(now)
			course = append(course, passed...)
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
	passed, until := t.signals.Reduce(now)
	if t.setup != nil {
		passed, until = []fleet.Status{settingUp}, time.Time{}
	}
	t.setAlarm(now, until)
	seen := observation{passed[len(passed)-1], t.signals.Reported(), t.signals.Conversation}
	if course = slices.Compact(append(course, passed...)); len(course) == 1 && seen == t.told {
		return
	}
	var lastWords string
	if status := seen.status; status.State != t.told.status.State && status.Detail == "" && (status.State == fleet.Waiting || status.State == fleet.Ready) {
		lastWords = t.lastWords()
	}
	t.told = seen
	t.daemon.ledger.Record(t.current(func(f *fleet.Fleet) {
		for _, status := range course {
			f.Observe(t.session, status, now)
		}
		f.Overhear(t.session, lastWords)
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
	ring := func() { t.learn(func(*agent.Signals) {}) }
	if t.signals.Profile.Watched() {
		ring = t.stirred.Fire
	}
	t.alarm = time.AfterFunc(until.Sub(now), ring)
}
