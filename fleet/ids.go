package fleet

import (
	"encoding/json"
	"strings"
)

// SessionIDs is a list of sessions that can be compared with ==. Its JSON is an array.
type SessionIDs struct{ joined string }

// ListOf makes a list.
func ListOf(ids ...SessionID) SessionIDs {
	words := make([]string, len(ids))
	for i, id := range ids {
		words[i] = string(id)
	}
	return SessionIDs{strings.Join(words, " ")}
}

// All returns the ids in order.
func (l SessionIDs) All() []SessionID {
	ids := []SessionID{}
	for word := range strings.FieldsSeq(l.joined) {
		ids = append(ids, SessionID(word))
	}
	return ids
}

// MarshalJSON writes an array, which may be empty.
func (l SessionIDs) MarshalJSON() ([]byte, error) { return json.Marshal(l.All()) }

// UnmarshalJSON reads an array.
func (l *SessionIDs) UnmarshalJSON(data []byte) error {
	var ids []SessionID
	err := json.Unmarshal(data, &ids)
	*l = ListOf(ids...)
	return err
}
