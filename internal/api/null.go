package api

import "time"

// NullTime is a time that is null in JSON when it is zero. Unlike a pointer, it can be compared with ==.
type NullTime struct{ time.Time }

// MarshalJSON implements json.Marshaler.
func (t NullTime) MarshalJSON() ([]byte, error) {
	if t.IsZero() {
		return []byte("null"), nil
	}
	return t.Time.MarshalJSON()
}
