package daemon

import (
	"bytes"
	"encoding/json"
	"net/http"
	"sync"

	"director/fleet"
	"director/internal/api"
	"director/internal/ledger"
)

// listing keeps each session's JSON from one request to the next, since few change in between.
type listing struct {
	ledger *ledger.Ledger

	mu   sync.Mutex
	rows map[fleet.SessionID]*row
}

type row struct {
	session api.Session
	json    []byte
}

func (l *listing) serve(_ call, _ api.None, w http.ResponseWriter) error {
	snapshot := l.ledger.Now().Snapshot()
	_ = json.NewEncoder(w).Encode(snapshot.Warnings)
	_, _ = w.Write(l.of(snapshot.Sessions))
	return nil
}

// of returns what api.WriteJSON would write.
func (l *listing) of(sessions []api.Session) []byte {
	if len(sessions) == 0 {
		return []byte("[]\n")
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	const opening, closing = "[\n", "\n]\n"
	rows, parts := make(map[fleet.SessionID]*row, len(sessions)), make([][]byte, 0, 2*len(sessions)+1)
	between, comma := []byte(opening), []byte(",\n")
	for i := range sessions {
		r := l.rows[sessions[i].ID]
		if r == nil || r.session != sessions[i] {
			var alone bytes.Buffer
			_ = api.WriteJSON(&alone, sessions[i:i+1])
			r = &row{sessions[i], alone.Bytes()[len(opening) : alone.Len()-len(closing)]}
		}
		rows[r.session.ID], parts, between = r, append(parts, between, r.json), comma
	}
	l.rows = rows
	return bytes.Join(append(parts, []byte(closing)), nil)
}
