package api

import (
	"encoding/json"
	"time"
)

// NullTime is a time that is null in JSON when it is zero. Unlike a pointer, it can be compared with ==.
type NullTime struct{ time.Time }

// MarshalJSON implements json.Marshaler.
func (t NullTime) MarshalJSON() ([]byte, error) {
	if t.IsZero() {
		return []byte("null"), nil
	}
	return t.Time.MarshalJSON()
}

// Null is a number that may be unknown, and is then null in JSON. It too can be compared with ==.
type Null[N ~int64 | ~float64] struct {
	Value N
	Known bool
}

// MarshalJSON implements json.Marshaler.
func (n Null[N]) MarshalJSON() ([]byte, error) {
	if !n.Known {
		return []byte("null"), nil
	}
	return json.Marshal(n.Value)
}

// UnmarshalJSON implements json.Unmarshaler.
func (n *Null[N]) UnmarshalJSON(data []byte) error {
	*n = Null[N]{Known: string(data) != "null"}
	return json.Unmarshal(data, &n.Value)
}
