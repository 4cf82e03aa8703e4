package agent

import (
	"cmp"
	"strings"
	"time"

	"director/fleet"
	"director/internal/agent/osc"
	"director/internal/agent/screen"
	"director/internal/text"
)

// Signals is all that has been heard from one launch. It reads no clock and does no I/O.
type Signals struct {
	Profile *Profile
	// Conversation is what the agent would resume.
	Conversation string
	// StallAfter is how long a turn may show no progress, or zero for any time.
	StallAfter time.Duration

	records osc.Records
	// reported is what the records say.
	reported fleet.Status
	progress progress
	activity activity
	// doubted is a report of work that may have been followed by another, unheard.
	doubted bool

	titleText     string
	title, screen screen.Reading
	account       Account
	// shown is the text of a screen that no rule knows.
	shown string
	// up is set once the agent has started.
	up          bool
	takesPastes bool
	// prompted is set until the agent takes up the prompt that it was launched with.
	prompted bool
	// dialogDue is set until a start-up dialog that is expected has appeared.
	dialogDue bool

	// believed is the state last given, and pending one that has yet to last.
	believed     fleet.Status
	pending      fleet.State
	pendingSince time.Time
	delay        time.Duration
	// dialog is the question that the screen has shown for the dialog believed to be open.
	dialog string
	// The latest turn began at turnBegan, and idleSince is when it was believed to be over.
	turnBegan, idleSince time.Time
	// answerAfter tells the latest turn's answer from the one before.
	answerAfter time.Time
	// troubleAfter tells a new error from one that was over when the record was made.
	troubleAfter time.Time
	end          turnEnd
	lastAnswer   string
	// unanswered means that the latest turn was over before its end was written down.
	unanswered bool
}

// Listen takes a session up where its record leaves off. The reader may be nil.
func Listen(p *Profile, s *fleet.Session, reader *Reader, now time.Time) *Signals {
	signals := &Signals{
		Profile: p, Conversation: s.Program.Conversation,
		activity: activity{shell: p.Kind == ShellKind, state: s.State, since: now, rang: s.Source == FromBell},
		title:    screen.Reading{State: screen.Unknown}, screen: screen.Reading{State: screen.Unknown},
		up:        s.State != fleet.Starting,
		prompted:  reader != nil && reader.launched.Prompted && !s.HadTurn,
		dialogDue: reader != nil && reader.launched.DialogDue && s.State == fleet.Starting,
		believed:  s.Status, idleSince: s.Since,
	}
	if s.State == fleet.Blocked {
		signals.activity.state, signals.dialog = fleet.Waiting, unspaced(s.Detail)
	}
	if s.State == fleet.Working {
		signals.turnBegan = s.Since
	}
	// A resumed conversation shows its old answer, and a turn that was interrupted has none.
	if s.State != fleet.Starting && (!idle(s.State) || s.Detail == "") {
		signals.answerAfter = s.Since
	}
	switch s.Trouble {
	case "":
		signals.troubleAfter = s.Since
	case fleet.TroubleStalled:
		signals.troubleAfter, signals.progress.stall = s.Since, s.Detail
		signals.believed.Trouble, signals.believed.Detail = "", ""
	default:
	}
	for _, event := range new(osc.Scanner).Scan([]byte(s.Process.Reported)) {
		signals.note(event)
	}
	return signals
}

// Succeed gives the signals for the same terminal, once a guest has come or gone. What one that
// has gone reported no longer counts.
func (s *Signals) Succeed(p *Profile, session fleet.Session, now time.Time) *Signals {
	session.Status, session.Since, session.Process.Reported = fleet.Status{State: fleet.Starting}, now, s.Reported()
	if !p.IsAgent() {
		session.State, session.Process.Reported = fleet.Waiting, ""
	}
	next := Listen(p, &session, nil, now)
	next.takesPastes = s.takesPastes
	return next
}

// Hear takes in something that the program did.
func (s *Signals) Hear(event osc.Event, now time.Time) {
	s.note(event)
	s.activity.hear(event.Kind, now)
	if !s.Profile.Watched() {
		s.progress.advance(now)
	}
}

func (s *Signals) note(event osc.Event) {
	switch event.Kind {
	case osc.Reported:
		s.records.Apply(event.Report)
		s.doubted, s.reported = false, fleet.Status{}
		if current, ok := s.records.Current(); ok {
			s.reported = s.Profile.statusOf(current)
		}
		s.lastAnswer = cmp.Or(s.reported.Answer, s.lastAnswer)
	case osc.Titled:
		s.SeeTitle(event.Title)
	case osc.TookPastes, osc.RefusedPastes:
		s.takesPastes = event.Kind == osc.TookPastes
	default:
	}
}

// SeeTitle takes in the terminal's title.
func (s *Signals) SeeTitle(title string) {
	s.titleText, s.title = title, s.Profile.Screen.ReadTitle(title)
}

// See takes in the program's screen, and its cursor if that is known.
func (s *Signals) See(lines []string, cursor *screen.Cursor) {
	s.screen = s.Profile.Screen.Read(lines, cursor)
	was := s.shown
	s.shown = ""
	if s.screen.State == screen.Unknown {
		s.shown = text.Line(strings.Join(lines, " "))
	}
	// The wait for a start-up that has stuck counts from its last sign of life.
	if s.shown != was && (!s.up || was == "") || !s.up && s.screen.Input {
		s.pending = ""
	}
	s.up = s.up || s.screen.Input
	// The box before that dialog was no sign that it had started.
	if s.dialogDue && s.screen.State == fleet.Blocked && s.believed.State == fleet.Starting {
		s.dialogDue, s.up = false, false
	}
}

// Seen is what a Reader needs to know.
func (s *Signals) Seen() Seen {
	return Seen{
		Conversation: s.Conversation, Title: s.titleText, TurnBegan: s.turnBegan,
		Idle: idle(s.weigh().State), Starting: s.turnBegan.IsZero() && !idle(s.believed.State),
	}
}

// Read takes in what the agent's own files say.
func (s *Signals) Read(account Account) {
	s.end.update(account.Notes)
	s.lastAnswer = cmp.Or(s.end.answer, s.lastAnswer)
	if s.account.Loading && !account.Loading {
		s.pending = ""
	}
	s.account, s.Conversation = account, cmp.Or(account.Conversation, s.Conversation)
}

// SteadilyWorking reports whether a turn is under way, and nothing hints at its end or at a dialog.
func (s *Signals) SteadilyWorking() bool {
	return s.believed.State == fleet.Working && s.pending == fleet.Working
}

// lateLog is how long an agent may take to begin the log of a turn, which only a look finds.
const lateLog = 5 * time.Second

// ScreenTellsOnlyProgress reports whether a turn is well under way, and no screen can change its state.
func (s *Signals) ScreenTellsOnlyProgress(now time.Time) bool {
	return s.SteadilyWorking() && declaresWork(s.believed) && now.Sub(s.pendingSince) >= lateLog
}

// Missed says that some output was lost, and with it perhaps the end of a turn.
func (s *Signals) Missed() { s.doubted = true }

// doubtsReport reports whether the program last said that it works, and may since have said otherwise.
func (s *Signals) doubtsReport() bool { return s.doubted && s.reported.State == fleet.Working }

// Reported is output that restates the program's reports, and that it takes pastes. Reports in
// doubt are left out, or the next daemon would believe them.
func (s *Signals) Reported() (output string) {
	if !s.doubtsReport() {
		output = s.records.String()
	}
	if s.takesPastes {
		output += osc.TakePastes
	}
	return output
}

// TakesPastes reports whether the program has asked for pastes to be marked as such.
func (s *Signals) TakesPastes() bool { return s.takesPastes }

// missedTurn reports a turn that was too short to be seen, or that passed while no daemon ran.
func (s *Signals) missedTurn() bool {
	since := s.idleSince
	if s.unanswered {
		since = since.Add(lateAnswer)
	}
	return (idle(s.believed.State) || s.believed.State == fleet.Starting) && s.end.at.After(since)
}

// Reduce gives the states since the last call, of which the last holds now. It also gives the time
// at which that would change with no further signal, if any.
func (s *Signals) Reduce(now time.Time) (course []fleet.Status, until time.Time) {
	course, until = s.states(now)
	var due time.Time
	for i, status := range course {
		course[i], due = s.progress.mark(status, s.StallAfter, now)
	}
	if until.IsZero() || !due.IsZero() && due.Before(until) {
		until = due
	}
	return course, until
}

// ReduceSetup stands for Reduce while the terminal runs the set-up of a worktree.
func (s *Signals) ReduceSetup(now time.Time) (course []fleet.Status, until time.Time) {
	status, until := s.progress.mark(fleet.Status{State: fleet.Starting, Detail: "setting up its worktree"}, s.StallAfter, now)
	return []fleet.Status{status}, until
}

// HearSetup says that the set-up has printed.
func (s *Signals) HearSetup(now time.Time) { s.progress.advance(now) }

// SeeProgress looks for progress in the screen and the files that were last taken in. A screen that
// was resized shows other words, which are none.
func (s *Signals) SeeProgress(lines []string, resized bool, now time.Time) {
	if resized {
		s.progress.redrawn = now.Add(redraw)
	}
	if underWay(s.believed.State) {
		s.progress.see(s.Profile.Screen.WithoutChatter(lines), s.screen.Retrying, s.account.Progressed, now)
		if s.account.Retrying {
			s.progress.suspectRetry(now)
		}
	}
}

func (s *Signals) states(now time.Time) (course []fleet.Status, until time.Time) {
	if !s.Profile.Watched() {
		if report := s.report(); report.State != "" {
			return []fleet.Status{report.Status}, time.Time{}
		}
		until = s.activity.settle(now)
		return []fleet.Status{s.activity.status()}, until
	}
	seen, delay := s.judge(now)
	if idle(seen.State) && s.missedTurn() {
		s.believe(fleet.Status{State: fleet.Working, Source: seen.Source}, now)
		course = append(course, s.believed)
		seen, delay = s.judge(now)
	}
	if state := idleAsReady(seen.State); state != s.pending || delay > s.delay {
		s.pending, s.pendingSince = state, now
	}
	s.delay = delay
	until = s.pendingSince.Add(delay)
	if seen.State == s.believed.State || !now.Before(until) {
		s.believe(seen, now)
		until = time.Time{}
	} else if s.believed.State == fleet.Blocked && delay > repaint && (!s.up || s.prompted) {
		// A start-up dialog has closed, and start-up goes on.
		s.believed = fleet.Status{State: fleet.Starting}
	}
	if s.weigh().State == "" && s.up && until.IsZero() {
		until = s.activity.settle(now)
	}
	return append(course, s.believed), until
}

func idleAsReady(state fleet.State) fleet.State {
	if idle(state) {
		return fleet.Ready
	}
	return state
}

func (s *Signals) believe(status fleet.Status, now time.Time) {
	was := s.believed.State
	if s.sameDialog(status) {
		return
	}
	switch {
	case status.State == fleet.Working && was != fleet.Working && (was != fleet.Blocked || s.turnBegan.Before(s.idleSince)):
		s.turnBegan, s.answerAfter, s.prompted = now, s.idleSince, false
		s.progress.advance(now)
	case idle(status.State) && !idle(was):
		s.idleSince, s.prompted = latest(now, s.end.at), false
		s.unanswered = was != fleet.Starting && !s.answered()
	}
	if idle(status.State) {
		status = s.atRest(status)
	}
	s.up = s.up || status.State != fleet.Blocked && status.State != fleet.Starting
	s.believed = status
}

// sameDialog keeps a dialog's description as it was first given, since another would be news to its
// Supervisor. Only other words on the screen make another dialog, and a new width does not.
func (s *Signals) sameDialog(status fleet.Status) bool {
	was, shown := s.dialog, unspaced(detail(s.screen.Question))
	if status.State != fleet.Blocked || s.believed.State != fleet.Blocked || s.believed.Detail == "" {
		s.dialog = shown
		return false
	}
	s.dialog = cmp.Or(shown, was)
	if shown == "" {
		return was != "" || status.Detail == ""
	}
	return was == "" || was == shown
}

func unspaced(s string) string { return strings.ReplaceAll(s, " ", "") }

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
