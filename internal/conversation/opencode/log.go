// Package opencode reads the conversations in OpenCode's database. A record is a message, and its
// position is the message's row.
package opencode

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"sync"
	"time"

	_ "modernc.org/sqlite" // The driver.

	"director/internal/conversation"
)

// databases has a pool for each path. A pool keeps no file open once it has been idle for a second.
var databases = struct {
	sync.Mutex
	pools map[string]*sql.DB
}{pools: map[string]*sql.DB{}}

type database string

func (d database) pool() *sql.DB {
	databases.Lock()
	defer databases.Unlock()
	pool := databases.pools[string(d)]
	if pool == nil {
		address := url.URL{Scheme: "file", Path: string(d), RawQuery: "mode=ro&_pragma=busy_timeout(5000)"}
		pool, _ = sql.Open("sqlite", address.String()) // That fails only for a driver that is not there.
		pool.SetConnMaxIdleTime(time.Second)
		databases.pools[string(d)] = pool
	}
	return pool
}

// query scans each row of an answer into the columns, and then calls each, until that returns false.
func (d database) query(ctx context.Context, query string, args, columns []any, each func() bool) error {
	rows, err := d.pool().QueryContext(ctx, query, args...)
	if err == nil {
		defer rows.Close()
		for more := true; more && rows.Next(); {
			err = rows.Scan(columns...)
			more = err == nil && each()
		}
		err = cmp.Or(err, rows.Err())
	}
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", d, err)
	}
	return nil
}

// Log is one conversation.
type Log struct {
	db             database
	id, title, dir string
	updated        int64
}

// Logs lists the conversations of a database whose ids begin as given, without those of sub-agents.
func Logs(path, start string) (logs []conversation.Log, err error) {
	l := Log{db: database(path)}
	err = l.db.query(context.Background(), `SELECT id, title, directory, time_updated FROM session WHERE id GLOB ? AND parent_id IS NULL`,
		[]any{start + "*"}, []any{&l.id, &l.title, &l.dir, &l.updated}, func() bool {
			logs = append(logs, l)
			return true
		})
	return logs, err
}

// SubAgents lists the conversations of its sub-agents, and of theirs.
func (l Log) SubAgents() (logs []conversation.Log, err error) {
	sub := Log{db: l.db}
	err = l.db.query(context.Background(), `WITH RECURSIVE below(id) AS (
			SELECT id FROM session WHERE parent_id = ? UNION SELECT s.id FROM session s JOIN below ON s.parent_id = below.id)
		SELECT id, (SELECT coalesce(max(time_updated), 0) FROM message WHERE session_id = below.id) FROM below`,
		[]any{l.id}, []any{&sub.id, &sub.updated}, func() bool {
			logs = append(logs, sub)
			return true
		})
	return logs, err
}

// ID implements conversation.Log.
func (l Log) ID() string { return l.id }

// Updated implements conversation.Log.
func (l Log) Updated() time.Time { return time.UnixMilli(l.updated) }

// Summary implements conversation.Log.
func (l Log) Summary() conversation.Summary { return conversation.Titled(l.dir, l.title) }

// Path implements conversation.Log.
func (l Log) Path() string { return string(l.db) + "-wal" }

// Backward implements conversation.Log.
func (l Log) Backward(before conversation.Position, each func(conversation.Record) bool) error {
	return l.records(context.Background(), `SELECT rowid FROM message WHERE session_id = ? AND rowid < ? ORDER BY rowid DESC`, before, each)
}

// Forward implements conversation.Log.
func (l Log) Forward(from conversation.Position, each func(conversation.Record) bool) error {
	return l.records(context.Background(), `SELECT rowid FROM message WHERE session_id = ? AND rowid >= ? ORDER BY rowid`, from, each)
}

// Sift implements conversation.Log.
func (l Log) Sift(ctx context.Context, q *conversation.Query, each func(conversation.Record) bool) error {
	var row, given conversation.Position
	var part sql.RawBytes
	var failure error
	err := l.db.query(ctx, `SELECT m.rowid, p.data FROM message m JOIN part p ON p.message_id = m.id WHERE m.session_id = ? ORDER BY m.time_created, m.id`,
		[]any{l.id}, []any{&row, &part}, func() (more bool) {
			if row == given || !q.MayBeIn(part) {
				return true
			}
			var m message
			m, failure = l.message(ctx, row)
			given = row
			return failure == nil && each(conversation.Record{Position: row, Next: row + 1, Entries: m.entries()})
		})
	return cmp.Or(err, failure)
}

func (l Log) records(ctx context.Context, query string, bound conversation.Position, each func(conversation.Record) bool) error {
	// Until the latest answer is complete, it and the prompts that wait behind it may still change.
	var row, lastAnswer conversation.Position
	failure := l.db.query(ctx, `SELECT rowid FROM message WHERE session_id = ? AND data ->> 'role' = 'assistant' ORDER BY time_created DESC LIMIT 1`,
		[]any{l.id}, []any{&lastAnswer}, func() bool { return false })
	if failure != nil {
		return failure
	}
	err := l.db.query(ctx, query, []any{l.id, int64(bound)}, []any{&row}, func() bool {
		var m message
		m, failure = l.message(ctx, row)
		r := conversation.Record{Position: row, Next: row + 1, Entries: m.entries()}
		if row >= lastAnswer && !m.data.Get("time.completed").Exists() {
			r.Next = row
		}
		return failure == nil && each(r)
	})
	return cmp.Or(err, failure)
}
