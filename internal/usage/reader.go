package usage

import (
	"context"
	"log/slog"
	"maps"
	"os"
	"sync"
	"time"

	"director/fleet"
	"director/internal/agent"
	"director/internal/agent/desk"
	"director/internal/conversation"
	"director/internal/system/async"
)

// reader counts one session's usage.
type reader struct {
	*Meters
	id         fleet.SessionID
	soon       *async.Job
	afterwards *time.Timer

	// reading guards the rest.
	reading sync.Mutex
	// meter is ahead of the stored one only by lines that have no usage.
	meter *fleet.Meter
	// log is the conversation's, as it was last found, and readAt is when the last whole reading began.
	log    conversation.Log
	readAt time.Time
	// delegated is when a sub-agent last wrote to its log.
	delegated time.Time
	// guessed is when a guest's conversation was last looked for.
	guessed time.Time
	// failure is the last one that was logged.
	failure string
}

// read counts what is new, and commits that together with the meter. With search, it looks whether
// the conversation has moved to another file. It calls counted before it waits for the commit.
func (r *reader) read(ctx context.Context, search bool, counted func()) {
	r.reading.Lock()
	defer r.reading.Unlock()
	f := r.ledger.Now().Fleet
	s := f.Sessions[r.id]
	if s == nil {
		return
	}
	t := &tally{Meter: r.meterFor(s), prices: r.settings.Prices(), context: s.Context, account: s.Account, estimated: s.Usage.Estimate}
	if t.Closed {
		return
	} else if !s.Live() {
		t.ended = s.Since
	}
	err := r.count(ctx, t, s, search || !s.Live())
	program := r.programOf(f, s, t.Meter, search)
	for _, id := range entered(t.Conversation, program) {
		if err == nil {
			t.enter(program, id, r.entryTime(f, s, id))
			r.log, r.readAt = nil, time.Time{}
			err = r.count(ctx, t, s, true)
		}
	}
	if err != nil && ctx.Err() == nil && err.Error() != r.failure {
		r.failure = err.Error()
		slog.Warn("cannot count usage", "session", r.id, "error", err)
	}
	r.noteGist(s)
	t.Closed = err == nil && !s.Live()
	meter := t.Meter
	r.meter = &meter
	counted()
	if t.differsFrom(f, r.id) {
		r.ledger.Record(func(f *fleet.Fleet) { t.commit(f, r.id, time.Now()) })
	}
}

// readInTurn is a reading that nobody waits for.
func (r *reader) readInTurn(ctx context.Context, search bool) {
	r.rounds.join(ctx)
	r.turns <- struct{}{}
	endTurn := sync.OnceFunc(func() { <-r.turns })
	defer endTurn()
	if ctx.Err() == nil {
		r.read(ctx, search, endTurn)
	}
}

// A sub-agent can work on behind a session that prints nothing. It is read at this pace, until it
// has been silent for this long.
const subAgentPace, subAgentSilence = 10 * time.Second, 5 * time.Minute

// readAfterwards is the reading that follows a session's last output.
func (r *reader) readAfterwards(ctx context.Context) {
	r.readInTurn(ctx, true)
	r.reading.Lock()
	defer r.reading.Unlock()
	if s := r.ledger.Now().Sessions[r.id]; s != nil && s.Live() && time.Since(r.delegated) < subAgentSilence {
		// A touch that came meanwhile has set it sooner.
		if r.afterwards.Reset(subAgentPace) {
			r.afterwards.Reset(writeLag)
		}
	}
}

// meterFor is a copy of the meter, for the session's present launch.
func (r *reader) meterFor(s *fleet.Session) fleet.Meter {
	if r.meter == nil {
		return fleet.Meter{Launch: s.Process.Launch, After: s.Created}
	}
	m := *r.meter
	m.Marks = maps.Clone(m.Marks)
	if m.Launch != s.Process.Launch {
		// Whoever used the conversation while the session had ended, it was not the session.
		if m.Closed {
			m.After = latest(m.After, agent.Launched(desk.Of(r.home, s.Process.Launch)))
		}
		m.Launch, m.Closed, m.Paid, r.log = s.Process.Launch, false, 0, nil
	}
	return m
}

// count reads the logs of the meter's conversation.
func (r *reader) count(ctx context.Context, t *tally, s *fleet.Session, search bool) error {
	if same(t.Conversation, s.Program.Conversation) && t.Agent == s.Program.ConversationAgent() {
		t.Folders = s.Program.Folders
	}
	archive, found := r.settings.Agents().ArchiveOf(fleet.Program{Agent: t.Agent, Folders: t.Folders, Dir: s.Program.Dir}, os.Environ())
	if !found || t.Conversation == "" {
		return nil
	}
	if r.log == nil || search {
		var err error
		if r.log, err = archive.Log(t.Conversation); r.log == nil {
			return err
		}
	}
	began := time.Now()
	subAgents, err := archive.SubAgents(r.log, t.After)
	if err != nil {
		return err
	}
	// The gauge goes first, so that the logs have nearly all that it has summed.
	t.gauge = archive.Gauge(desk.Of(r.home, t.Launch), r.log)
	// What a new log has from before this is a copy of the conversation's own.
	copied := t.Marks[r.log.ID()].After
	if err := t.readLog(ctx, r.log, time.Time{}, true); err != nil {
		return err
	}
	var quiet []string
	for _, log := range subAgents {
		written := log.Updated()
		r.delegated = latest(r.delegated, written)
		if written.After(latest(t.Quiet, r.readAt.Add(-writeLag))) {
			if err := t.readLog(ctx, log, latest(t.Quiet, copied), false); err != nil {
				return err
			}
		}
		if _, marked := t.Marks[log.ID()]; marked && began.Sub(written) > quietAfter {
			quiet = append(quiet, log.ID())
		}
	}
	for _, id := range quiet {
		delete(t.Marks, id)
		t.Quiet = began.Add(-quietAfter)
	}
	r.readAt = began
	t.settle(archive)
	return nil
}

// quietAfter is how long a sub-agent's log keeps its mark after its last line.
const quietAfter = time.Hour

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
