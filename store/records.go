package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	bolt "go.etcd.io/bbolt"

	"director/fleet"
)

type bucket string

func (b bucket) in(tx *bolt.Tx) *bolt.Bucket { return tx.Bucket([]byte(b)) }

// The buckets. All but meta hold one JSON record for each id.
const (
	meta      bucket = "meta"
	sessions  bucket = "sessions"
	missions  bucket = "missions"
	inboxes   bucket = "inboxes"
	queues    bucket = "queues"
	runs      bucket = "runs"
	worktrees bucket = "worktrees"
	trusted   bucket = "trusted"
	landings  bucket = "landings"
	spending  bucket = "spending"
	meters    bucket = "meters"
	accounts  bucket = "accounts"
)

// The keys of meta. Both hold a decimal number.
const (
	formatKey     = "format"
	lastNumberKey = "last_number"
)

// tables pairs each bucket of records with its map in the fleet.
var tables = []table{
	records[fleet.SessionID, fleet.Session]{sessions, func(f *fleet.Fleet) map[fleet.SessionID]*fleet.Session { return f.Sessions }},
	records[fleet.MissionID, fleet.Mission]{missions, func(f *fleet.Fleet) map[fleet.MissionID]*fleet.Mission { return f.Missions }},
	records[fleet.SessionID, fleet.Inbox]{inboxes, func(f *fleet.Fleet) map[fleet.SessionID]*fleet.Inbox { return f.Inboxes }},
	records[fleet.SessionID, fleet.Queue]{queues, func(f *fleet.Fleet) map[fleet.SessionID]*fleet.Queue { return f.Queues }},
	records[fleet.RunID, fleet.Run]{runs, func(f *fleet.Fleet) map[fleet.RunID]*fleet.Run { return f.Runs }},
	records[fleet.WorktreeID, fleet.Worktree]{worktrees, func(f *fleet.Fleet) map[fleet.WorktreeID]*fleet.Worktree { return f.Worktrees }},
	records[string, fleet.Trust]{trusted, func(f *fleet.Fleet) map[string]*fleet.Trust { return f.Trusted }},
	records[fleet.LandingID, fleet.LandingJob]{landings, func(f *fleet.Fleet) map[fleet.LandingID]*fleet.LandingJob { return f.Landings }},
	records[fleet.SpanID, fleet.Spending]{spending, func(f *fleet.Fleet) map[fleet.SpanID]*fleet.Spending { return f.Spending }},
	records[fleet.MeterID, fleet.Meter]{meters, func(f *fleet.Fleet) map[fleet.MeterID]*fleet.Meter { return f.Meters }},
	records[fleet.AccountID, fleet.Account]{accounts, func(f *fleet.Fleet) map[fleet.AccountID]*fleet.Account { return f.Accounts }},
}

type table interface {
	load(tx *bolt.Tx, into *fleet.Fleet) error
	changes(old, next *fleet.Fleet) ([]write, error)
}

type records[ID ~string, Record any] struct {
	bucket bucket
	of     func(*fleet.Fleet) map[ID]*Record
}

func (r records[ID, Record]) load(tx *bolt.Tx, into *fleet.Fleet) error {
	return r.bucket.in(tx).ForEach(func(key, value []byte) error {
		record := new(Record)
		if err := json.Unmarshal(value, record); err != nil {
			return fmt.Errorf("%w: record %q of %s: %w", ErrDamaged, key, r.bucket, err)
		}
		r.of(into)[ID(key)] = record
		return nil
	})
}

// changes compares pointers, since a fleet replaces a record to change it.
func (r records[ID, Record]) changes(old, next *fleet.Fleet) ([]write, error) {
	var writes []write
	was, is := r.of(old), r.of(next)
	for id, record := range is {
		if record != was[id] {
			value, err := json.Marshal(record)
			if err != nil {
				return nil, err
			}
			writes = append(writes, write{r.bucket, string(id), value})
		}
	}
	for id := range was {
		if is[id] == nil {
			writes = append(writes, write{bucket: r.bucket, key: string(id)})
		}
	}
	return writes, nil
}

func load(tx *bolt.Tx) (*fleet.Fleet, error) {
	f := fleet.New()
	var err error
	f.LastNumber, err = number(tx, lastNumberKey)
	for _, t := range tables {
		err = errors.Join(err, t.load(tx, f))
	}
	return f, err
}

func changes(old, next *fleet.Fleet) ([]write, error) {
	var writes []write
	for _, t := range tables {
		more, err := t.changes(old, next)
		if err != nil {
			return nil, err
		}
		writes = append(writes, more...)
	}
	if next.LastNumber != old.LastNumber {
		writes = append(writes, write{meta, lastNumberKey, []byte(strconv.Itoa(next.LastNumber))})
	}
	return writes, nil
}

// number reads a key of meta. One that was never written is 0.
func number(tx *bolt.Tx, key string) (int, error) {
	b := meta.in(tx)
	if b == nil || b.Get([]byte(key)) == nil {
		return 0, nil
	}
	n, err := strconv.ParseUint(string(b.Get([]byte(key))), 10, 31)
	if err != nil {
		return 0, fmt.Errorf("%w: %s: %w", ErrDamaged, key, err)
	}
	return int(n), nil
}
