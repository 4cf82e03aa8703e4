package terminals

import (
	"context"
	"slices"
	"sync"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/agent/osc"
	"director/internal/ledger"
	"director/internal/system/async"
	"director/internal/terminals/setup"
	"director/internal/terminals/tmux"
	"director/internal/terminals/typing"
	"director/internal/usage"
)

// observer works out one launch's state from its output, its screen and its files, and tells the ledger.
type observer struct {
	ctx      context.Context
	launch   ledger.Launch
	terminal *tmux.Terminal
	reader   *agent.Reader
	meters   *usage.Meters
	// pasteModeChanged is called when the program starts or stops taking pastes.
	pasteModeChanged func()
	// printed fires on any output.
	printed async.Event

	// looking is held for a whole look, and guards reader and watches.
	looking sync.Mutex
	watches fileWatches

	// mu orders all that is learnt, and is held while that is committed.
	mu      sync.Mutex
	scanner osc.Scanner
	signals *agent.Signals
	// watched is true for a program whose screen or files are read. It changes only under both locks.
	watched  bool
	schedule lookSchedule
	// settingUp is the session's worktree for as long as its terminal runs the set-up of that.
	settingUp *fleet.Worktree
	// lastOutput is zero until this daemon has heard some.
	lastOutput time.Time
	// size is the terminal's at the last look.
	size tmux.Size
	// told is what the ledger was last told.
	told observation
}

type observation struct {
	status                 fleet.Status
	reported, conversation string
}

func newObserver(t *tracker, f *fleet.Fleet, s *fleet.Session) *observer {
	profile := t.profile()
	o := &observer{
		ctx: t.group.Context(), launch: t.launch, terminal: t.terminal, meters: t.Meters,
		reader: agent.NewReader(t.Home, profile, s.Process), watched: profile.Watched(), pasteModeChanged: t.following.Trigger,
		settingUp: dueSetup(f, s), told: observation{s.Status, s.Process.Reported, s.Program.Conversation},
	}
	o.signals = agent.Listen(profile, s, o.reader, time.Now())
	o.schedule.look = t.group.Job(func(context.Context) { o.look() }).Trigger
	o.watches = fileWatches{watcher: &t.files, changed: o.schedule.look}
	return o
}

// close is called once the observer's context has ended.
func (o *observer) close() {
	o.looking.Lock()
	defer o.looking.Unlock()
	_ = o.watches.keep(nil)
}

// hear takes in output.
func (o *observer) hear(output []byte) {
	defer o.printed.Fire()
	o.mu.Lock()
	defer o.mu.Unlock()
	now := time.Now()
	if len(output) > 0 {
		o.lastOutput = now
	}
	var course []fleet.Status
	tookPastes := o.signals.TakesPastes()
	// More of a spinner's text changes nothing, and is nearly all that a working agent prints.
	onlySpins := o.watched && len(output) > 0 && o.signals.SteadilyWorking()
	own := o.afterSetup(output, now)
	o.signals.StallAfter = o.stallAfter()
	for _, event := range o.scanner.Scan(own) {
		o.signals.Hear(event, now)
		onlySpins = onlySpins && (event.Kind == osc.Printed || event.Kind == osc.PrintedLine)
		// Text just before a report is no turn of its own.
		if event.Kind == osc.Reported || event.Kind == osc.Titled && o.watched {
			passed, _ := o.signals.Reduce(now)
			course = append(course, passed...)
		}
	}
	if !onlySpins {
		o.tell(now, course...)
	}
	if o.signals.TakesPastes() != tookPastes {
		o.pasteModeChanged()
	}
	if o.watched && len(output) > 0 {
		o.schedule.afterOutput(now, o.signals)
	}
}

// follow reads the files of the agent that runs, or of none.
func (o *observer) follow(running agent.Running, dir string) {
	o.looking.Lock()
	defer o.looking.Unlock()
	if running.Profile == nil {
		o.reader.Unfollow()
		_ = o.watches.keep(nil)
	} else {
		o.reader.Follow(running, dir)
	}
}

// startOver records that a guest has come or gone, and reads the terminal by another profile from then on.
func (o *observer) startOver(profile *agent.Profile, record func(*fleet.Fleet)) {
	defer o.look()
	o.looking.Lock()
	defer o.looking.Unlock()
	o.mu.Lock()
	defer o.mu.Unlock()
	if s := o.launch.In(o.launch.Record(record).Fleet); s != nil {
		o.signals, o.watched = o.signals.Succeed(profile, *s, time.Now()), profile.Watched()
	}
}

func (o *observer) takesPastes() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.signals.TakesPastes()
}

func (o *observer) silence() time.Duration {
	o.mu.Lock()
	defer o.mu.Unlock()
	return time.Since(o.lastOutput)
}

// missed says that some output was lost.
func (o *observer) missed() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.signals.Missed()
	o.signals.StallAfter = o.stallAfter()
	o.tell(time.Now())
}

// look brings the ledger up to date with the time, and with the screen, title and files of a
// program that is watched.
func (o *observer) look() {
	o.looking.Lock()
	defer o.looking.Unlock()
	if o.ctx.Err() != nil {
		return
	}
	o.mu.Lock()
	o.schedule.begin(time.Now())
	o.mu.Unlock()
	if o.watched {
		o.readScreenAndFiles()
		o.meters.Touch(o.launch.SessionID)
	}
	o.hear(nil)
}

// readFirst is a look that tells the ledger nothing yet.
func (o *observer) readFirst() {
	o.looking.Lock()
	defer o.looking.Unlock()
	if o.watched {
		o.readScreenAndFiles()
	}
}

func (o *observer) readScreenAndFiles() {
	o.watchFiles()
	pane, lines, err := o.terminal.Capture(o.ctx, 0)
	// What an agent leaves on the screen as it exits is no state.
	if pane.Dead {
		return
	}
	o.mu.Lock()
	if err == nil {
		o.signals.See(lines, typing.CursorOf(pane))
		o.signals.SeeTitle(pane.Title)
	} else {
		o.schedule.by(time.Now().Add(lookRetryDelay))
	}
	seen := o.signals.Seen()
	o.mu.Unlock()
	seen.Lines = lines
	account := o.reader.Read(seen)
	o.mu.Lock()
	defer o.mu.Unlock()
	o.signals.Read(account)
	if err == nil {
		o.signals.SeeProgress(lines, o.size != tmux.Size{} && o.size != pane.Size, time.Now())
		o.size = pane.Size
	}
}

// stallAfter is zero for a service, which may be quiet for ever.
func (o *observer) stallAfter() time.Duration {
	f := o.launch.Now().Fleet
	if s := o.launch.In(f); s == nil || s.Service {
		return 0
	}
	return f.Policy.StallAfter
}

func (o *observer) lastAnswer() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.signals.LastAnswer()
}

// tell commits the state, after those that it went through on the way, however briefly.
func (o *observer) tell(now time.Time, course ...fleet.Status) {
	reduce := o.signals.Reduce
	if o.settingUp != nil {
		reduce = o.signals.ReduceSetup
	}
	passed, until := reduce(now)
	if !until.IsZero() {
		o.schedule.by(until)
	}
	seen := observation{passed[len(passed)-1], o.signals.Reported(), o.signals.Conversation}
	course = slices.Compact(append(course, passed...))
	if len(course) == 1 && seen == o.told {
		return
	}
	var words string
	if status := seen.status; status.State != o.told.status.State && status.Detail == "" && (status.State == fleet.Waiting || status.State == fleet.Ready) {
		words = lastWords(o.ctx, o.launch, o.terminal)
	}
	// What a turn cost decides whether the next may begin.
	if o.told.status.State == fleet.Working && (seen.status.State == fleet.Waiting || seen.status.State == fleet.Ready) {
		o.meters.CatchUp(turnCostTimeout, o.launch.SessionID)
	}
	o.told = seen
	id, replied := o.launch.SessionID, o.personReplied(course)
	o.launch.Record(func(f *fleet.Fleet) {
		if replied {
			f.Reply(id, "")
		}
		for _, status := range course {
			f.Observe(id, status, now)
		}
		f.Overhear(id, words)
		f.Remember(id, seen.reported, seen.conversation)
	})
}

// turnCostTimeout is how long the end of a turn waits to be counted, which takes a millisecond or two.
const turnCostTimeout = 100 * time.Millisecond

// replyLag is how long after its key a turn may be seen to begin.
const replyLag = 5 * time.Second

// personReplied reports whether a session with a raise begins a turn that somebody at its terminal has asked for.
func (o *observer) personReplied(course []fleet.Status) bool {
	f := o.launch.Now().Fleet
	s, begins := o.launch.In(f), func(status fleet.Status) bool { return status.State == fleet.Working }
	if s == nil || s.Raise.Text == "" || !f.StartedByHand(s) || !slices.ContainsFunc(course, begins) {
		return false
	}
	ctx, cancel := context.WithTimeout(o.ctx, lastWordsTimeout)
	defer cancel()
	pane, _ := o.terminal.Pane(ctx)
	return time.Since(pane.LastKey) < replyLag && !pane.LastKey.Before(s.Raise.At.Truncate(time.Second)) && pane.Viewers > 0
}

// dueSetup is the session's worktree if that has yet to be set up, and otherwise nil.
func dueSetup(f *fleet.Fleet, s *fleet.Session) *fleet.Worktree {
	if w := f.Worktrees[s.Worktree]; w != nil && setup.Due(w) {
		return w
	}
	return nil
}

// afterSetup is the part of some output that is the program's own. Once the set-up is over, the
// signals start afresh, so that neither its printing nor its silence was a turn.
func (o *observer) afterSetup(output []byte, now time.Time) []byte {
	if o.settingUp == nil {
		return output
	}
	s := o.launch.Session()
	if s == nil || setup.Due(o.settingUp) {
		if len(output) > 0 {
			o.signals.HearSetup(now)
		}
		return nil
	}
	fresh := *s
	fresh.Status = fleet.Status{State: fleet.Starting}
	o.settingUp, o.signals = nil, agent.Listen(o.signals.Profile, &fresh, o.reader, now)
	return setup.WithoutItsOutput(output)
}
