package fleet

import "encoding/json"

// MarshalJSON writes an absent link as null.
func (id SessionID) MarshalJSON() ([]byte, error) { return orNull(id) }

// MarshalJSON writes an absent link as null.
func (id MissionID) MarshalJSON() ([]byte, error) { return orNull(id) }

// MarshalJSON writes an absent declaration as null.
func (r Role) MarshalJSON() ([]byte, error) { return orNull(r) }

// MarshalJSON writes "not blocked" as null.
func (d Dialog) MarshalJSON() ([]byte, error) { return orNull(d) }

// MarshalJSON writes an absent link as null.
func (id RunID) MarshalJSON() ([]byte, error) { return orNull(id) }

// MarshalJSON writes "no seat" as null.
func (s Seat) MarshalJSON() ([]byte, error) { return orNull(s) }

// MarshalJSON writes "no run" as null.
func (s Stage) MarshalJSON() ([]byte, error) { return orNull(s) }

// MarshalJSON writes "no verdict" as null.
func (v Verdict) MarshalJSON() ([]byte, error) { return orNull(v) }

// MarshalJSON writes "no trouble" as null.
func (t Trouble) MarshalJSON() ([]byte, error) { return orNull(t) }

// MarshalJSON writes "no need" as null.
func (n Need) MarshalJSON() ([]byte, error) { return orNull(n) }

// MarshalJSON writes "the agent's own choice" as null.
func (m Model) MarshalJSON() ([]byte, error) { return orNull(m) }

// MarshalJSON writes "not paused" as null.
func (c PauseCause) MarshalJSON() ([]byte, error) { return orNull(c) }

// MarshalJSON writes "no landing" as null.
func (s LandingState) MarshalJSON() ([]byte, error) { return orNull(s) }

func orNull[S ~string](s S) ([]byte, error) {
	if s == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(s))
}
