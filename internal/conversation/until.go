package conversation

import (
	"slices"
	"time"
)

// Until is a log that is paged as it was at a time.
func Until(log Log, end time.Time) Log { return until{log, end} }

type until struct {
	Log
	end time.Time
}

func (u until) Backward(before Position, each func(Record) bool) error {
	return u.Log.Backward(before, u.withoutLater(each))
}

func (u until) Forward(from Position, each func(Record) bool) error {
	return u.Log.Forward(from, u.withoutLater(each))
}

func (u until) withoutLater(each func(Record) bool) func(Record) bool {
	return func(r Record) bool {
		r.Entries = slices.DeleteFunc(r.Entries, func(e Entry) bool { return e.Time.After(u.end) })
		return each(r)
	}
}
