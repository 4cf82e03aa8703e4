package opencode

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"github.com/tidwall/gjson"

	"director/internal/conversation"
)

// item is a message or a part: its id, and the rest of it.
type item struct {
	id   string
	data gjson.Result
}

type message struct {
	item
	row   conversation.Position
	parts []item
}

func (l Log) message(ctx context.Context, row conversation.Position) (m message, err error) {
	var data string
	var partID, part sql.NullString
	err = l.db.query(ctx, `SELECT m.id, m.data, p.id, p.data FROM message m LEFT JOIN part p ON p.message_id = m.id WHERE m.rowid = ? ORDER BY p.id`,
		[]any{int64(row)}, []any{&m.id, &data, &partID, &part}, func() bool {
			if partID.Valid {
				m.parts = append(m.parts, item{partID.String, gjson.Parse(part.String)})
			}
			return true
		})
	m.row, m.data = row, gjson.Parse(data)
	return m, err
}

func (m message) entries() (entries []conversation.Entry) {
	add := func(key string, e conversation.Entry) {
		e.Key, e.Position, e.Time = key, m.row, time.UnixMilli(m.data.Get("time.created").Int())
		entries = append(entries, e)
	}
	speaks, isSummary := conversation.Prompt, m.data.Get("summary").Type == gjson.True
	if m.data.Get("role").Str == "assistant" {
		speaks = conversation.Answer
	}
	for _, part := range m.parts {
		switch kind, state := part.data.Get("type").Str, part.data.Get("state"); {
		case kind == "text" && !isSummary && !part.data.Get("synthetic").Bool():
			add(part.id, conversation.Entry{Kind: speaks, Text: part.data.Get("text").Str})
		case kind == "compaction":
			add(part.id, conversation.Compacted)
		case kind == "tool":
			call := conversation.Call("", part.data.Get("tool").Str, state.Get("input"))
			call.Output = cmp.Or(state.Get("output").Str, state.Get("error").Str)
			call.Failed = state.Get("status").Str == "error" || state.Get("metadata.exit").Int() != 0
			add(part.id, call)
		}
	}
	if failure := m.data.Get("error"); failure.Exists() && failure.Get("name").Str != "MessageAbortedError" {
		add(m.id, conversation.Entry{Kind: conversation.Error, Text: cmp.Or(failure.Get("data.message").Str, failure.Get("name").Str)})
	}
	if used := m.data.Get("tokens"); used.Get("total").Int() > 0 {
		add(m.id, conversation.Used("", conversation.Tokens{
			Model: m.data.Get("modelID").Str, Input: used.Get("input").Int(), Output: used.Get("output").Int() + used.Get("reasoning").Int(),
			CacheRead: used.Get("cache.read").Int(), CacheWrite: used.Get("cache.write").Int(), Cost: m.data.Get("cost").Num, Aside: isSummary,
		}))
	}
	return entries
}
