package daemon

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"director/fleet"
	"director/internal/api"
)

// topic is what a warning is about. There is at most one warning on each.
type topic string

const (
	aboutDisk     topic = "disk"
	aboutHosts    topic = "hosts"
	aboutRecovery topic = "recovery"
	aboutSettings topic = "settings"
)

// moment is the fleet as it was published. It never changes.
type moment struct {
	*fleet.Fleet
	warnings map[topic]string
	snapshot func() api.Snapshot
	// over is closed when the next moment is published.
	over chan struct{}
}

// entry is a change that waits for the writer.
type entry struct {
	apply func(*fleet.Fleet) error
	// fact marks what has happened already, and so stands even if it cannot be saved.
	fact bool
	err  error
	done chan *moment
}

const saveRetry = 2 * time.Second

var errStopping = errors.New("the daemon is stopping, and changed nothing: try again")

// ledger is the one writer. Changes that arrive together share a commit.
type ledger struct {
	save    func(*fleet.Fleet) error
	entries chan *entry
	closing chan struct{}
	closed  chan struct{}

	publishing sync.Mutex
	latest     atomic.Pointer[moment]
}

func newLedger(f *fleet.Fleet, save func(*fleet.Fleet) error) *ledger {
	l := &ledger{save: save, entries: make(chan *entry), closing: make(chan struct{}), closed: make(chan struct{})}
	l.latest.Store(newMoment(f, map[topic]string{}))
	go l.write()
	return l
}

func newMoment(f *fleet.Fleet, warnings map[topic]string) *moment {
	m := &moment{Fleet: f, warnings: warnings, over: make(chan struct{})}
	m.snapshot = sync.OnceValue(func() api.Snapshot {
		return snapshotOf(f, slices.AppendSeq([]string{}, maps.Values(warnings)))
	})
	return m
}

func (l *ledger) now() *moment { return l.latest.Load() }

// moments yields the fleet as it is, and again after changes. A slow reader skips to the latest.
func (l *ledger) moments(ctx context.Context) iter.Seq[*moment] {
	return func(yield func(*moment) bool) {
		for m := l.now(); yield(m); m = l.now() {
			select {
			case <-m.over:
			case <-ctx.Done():
				return
			}
		}
	}
}

// change returns once the change is on disk and published. With an error, nothing has changed.
func (l *ledger) change(apply func(*fleet.Fleet) error) (*moment, error) {
	return l.submit(&entry{apply: apply})
}

// record is change for what has already happened. It may call apply twice. Once the ledger is
// closed it never returns, so that the caller leaves the evidence for the next daemon.
func (l *ledger) record(apply func(*fleet.Fleet)) *moment {
	m, err := l.submit(&entry{fact: true, apply: func(f *fleet.Fleet) error {
		apply(f)
		return nil
	}})
	if err != nil {
		select {}
	}
	return m
}

func (l *ledger) submit(e *entry) (*moment, error) {
	e.done = make(chan *moment, 1)
	select {
	case l.entries <- e:
		m := <-e.done
		return m, e.err
	case <-l.closing:
		return nil, errStopping
	}
}

func (l *ledger) write() {
	defer close(l.closed)
	for {
		var batch []*entry
		var retry <-chan time.Time
		if l.now().warnings[aboutDisk] != "" {
			retry = time.After(saveRetry)
		}
		select {
		case e := <-l.entries:
			batch = append(batch, e)
		case <-retry:
		case <-l.closing:
			return
		}
		for more := true; more; {
			select {
			case e := <-l.entries:
				batch = append(batch, e)
			default:
				more = false
			}
		}
		l.commit(batch)
	}
}

func (l *ledger) commit(batch []*entry) {
	next := applied(l.now().Fleet, batch)
	var warning string
	if err := l.save(next); err != nil {
		slog.Error("cannot save", "error", err)
		warning = fmt.Sprintf("Nothing can be saved (%v), so changes are refused. Sessions go on.", err)
		for _, e := range batch {
			if !e.fact && e.err == nil {
				e.err = fmt.Errorf("nothing was changed, as it could not be saved (%w): free some space and try again", err)
			}
		}
		next = applied(l.now().Fleet, batch)
	}
	m := l.publish(next, aboutDisk, warning)
	for _, e := range batch {
		e.done <- m
	}
}

// applied leaves out each entry that fails, or has failed.
func applied(f *fleet.Fleet, batch []*entry) *fleet.Fleet {
	for _, e := range batch {
		if e.err != nil {
			continue
		}
		draft := f.Clone()
		if e.err = e.apply(draft); e.err == nil {
			f = draft
		}
	}
	return f
}

// warn shows a warning to every client, or withdraws it if it is empty.
func (l *ledger) warn(about topic, warning string) { l.publish(nil, about, warning) }

func (l *ledger) publish(f *fleet.Fleet, about topic, warning string) *moment {
	l.publishing.Lock()
	defer l.publishing.Unlock()
	was := l.now()
	if f == nil {
		f = was.Fleet
	}
	if f == was.Fleet && was.warnings[about] == warning {
		return was
	}
	warnings := maps.Clone(was.warnings)
	if delete(warnings, about); warning != "" {
		warnings[about] = warning
	}
	m := newMoment(f, warnings)
	l.latest.Store(m)
	close(was.over)
	return m
}

func (l *ledger) close() {
	close(l.closing)
	<-l.closed
}
