// Package ledger owns the fleet. It is the one writer: it applies a change, commits it to the
// database and then publishes it. Readers never wait for it.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"director/fleet"
)

// saveRetryDelay is how soon facts that could not be saved are tried again.
const saveRetryDelay = 2 * time.Second

var errStopping = errors.New("the daemon is stopping, and changed nothing: try again")

// Ledger is safe for concurrent use. Changes wait until it runs.
type Ledger struct {
	db      database
	changes chan *change
	stopped chan struct{}

	publishing sync.Mutex
	latest     atomic.Pointer[State]
}

// change waits for the writer.
type change struct {
	apply func(*fleet.Fleet) error
	// fact marks what has happened already, and so stands even if it cannot be saved.
	fact bool
	err  error
	done chan *State
}

func newLedger(f *fleet.Fleet, db database) *Ledger {
	l := &Ledger{db: db, changes: make(chan *change), stopped: make(chan struct{})}
	l.latest.Store(newState(f, map[Topic]string{}))
	return l
}

// Run commits changes, lets the fleet's timers run out and keeps the backup, until the context
// ends. It then closes the database, so it must be the last part of the daemon to stop.
func (l *Ledger) Run(ctx context.Context) {
	var chores sync.WaitGroup
	chores.Go(func() { l.expire(ctx) })
	chores.Go(func() { l.keepBackup(ctx) })
	l.write(ctx)
	close(l.stopped)
	chores.Wait()
	l.backUp()
	_ = l.db.Close()
}

// Change returns once the change is on disk and published. With an error, nothing has changed.
func (l *Ledger) Change(apply func(*fleet.Fleet) error) (*State, error) {
	return l.submit(&change{apply: apply})
}

// Record is Change for what has already happened, which is published even if it cannot be saved.
// It may call apply twice.
func (l *Ledger) Record(apply func(*fleet.Fleet)) *State {
	state, _ := l.submit(&change{fact: true, apply: func(f *fleet.Fleet) error {
		apply(f)
		return nil
	}})
	return state
}

func (l *Ledger) submit(c *change) (*State, error) {
	c.done = make(chan *State, 1)
	select {
	case l.changes <- c:
		state := <-c.done
		return state, c.err
	case <-l.stopped:
		return l.Now(), errStopping
	}
}

// write gives changes that arrive together one commit.
func (l *Ledger) write(ctx context.Context) {
	for {
		var batch []*change
		var retry <-chan time.Time
		if l.Now().warnings[aboutDisk] != "" {
			retry = time.After(saveRetryDelay)
		}
		select {
		case c := <-l.changes:
			batch = append(batch, c)
		case <-retry:
		case <-ctx.Done():
			return
		}
		for more := true; more; {
			select {
			case c := <-l.changes:
				batch = append(batch, c)
			default:
				more = false
			}
		}
		l.commit(batch)
	}
}

func (l *Ledger) commit(batch []*change) {
	next := applyAll(l.Now().Fleet, batch)
	var warning string
	if err := l.db.Save(next); err != nil {
		slog.Error("cannot save", "error", err)
		warning = fmt.Sprintf("Nothing can be saved (%v), so changes are refused. Sessions go on.", err)
		for _, c := range batch {
			if !c.fact && c.err == nil {
				c.err = fmt.Errorf("nothing was changed, as it could not be saved (%w): free some space and try again", err)
			}
		}
		next = applyAll(l.Now().Fleet, batch)
	}
	state := l.publish(next, aboutDisk, warning)
	for _, c := range batch {
		c.done <- state
	}
}

// applyAll leaves out each change that fails, or has failed. If none alters anything it returns f
// itself, so that nobody is woken.
func applyAll(f *fleet.Fleet, batch []*change) *fleet.Fleet {
	for _, c := range batch {
		if c.err != nil {
			continue
		}
		draft := f.Clone()
		c.err = c.applyTo(draft)
		if c.err == nil && !sameRecords(f, draft) {
			f = draft
		}
	}
	return f
}

// applyTo turns a panic into a refusal. The draft is thrown away, so the fleet is unharmed.
func (c *change) applyTo(draft *fleet.Fleet) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a change panicked", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("nothing was changed, because of a fault in Director (%v): its log has the details", cause)
		}
	}()
	if err = c.apply(draft); err == nil {
		draft.Settle(time.Now())
	}
	return err
}
