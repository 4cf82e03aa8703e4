package fleet

import (
	"iter"
	"maps"
	"slices"
	"time"
)

// Statement is what was spent since a time.
type Statement struct {
	// Since is earlier than was asked for if only the whole of that day or month is still known.
	Since time.Time
	// records are in order, so that sums of binary fractions come out the same each time.
	records []*Spending
}

// SpentSince never leaves out a charge. It counts an earlier one if that was added up with a later.
func (f *Fleet) SpentSince(since time.Time) Statement {
	st := Statement{Since: since}
	for _, id := range slices.Sorted(maps.Keys(f.Spending)) {
		s := f.Spending[id]
		switch {
		case !s.From.Before(since):
		case !slices.ContainsFunc(s.Shares, func(share Share) bool { return !share.At.Before(since) }):
			continue
		case s.Grain >= dayGrain:
			st.Since = s.From
		default:
			s = &Spending{Shares: slices.DeleteFunc(slices.Clone(s.Shares), func(share Share) bool { return share.At.Before(since) })}
		}
		st.records = append(st.records, s)
	}
	return st
}

// Shares say who spent it, about from the oldest.
func (st Statement) Shares() iter.Seq[Share] {
	return func(yield func(Share) bool) {
		for _, s := range st.records {
			for _, share := range s.Shares {
				if !yield(share) {
					return
				}
			}
		}
	}
}

// Hours say when it was spent, in order. All of a day in a folded month is at its first hour.
func (st Statement) Hours(zone *time.Location) (hours []Point) {
	for _, s := range st.records {
		for _, p := range s.points() {
			hours = addPoint(hours, hourGrain.start(p.At.In(zone)), p.Usage)
		}
	}
	return hours
}

// LatestSpending is the total of the last day on which there was any, and the midnight after it.
func (f *Fleet) LatestSpending(zone *time.Location) (total Usage, ends time.Time) {
	records := slices.SortedFunc(maps.Values(f.Spending), func(a, b *Spending) int { return b.From.Compare(a.From) })
	if len(records) == 0 {
		return total, ends
	}
	day := dayGrain.start(records[0].From.In(zone))
	for _, s := range records {
		if !s.From.Before(day) {
			total = total.Plus(s.Total)
		}
	}
	return total, startOfDay(day.Year(), day.Month(), day.Day()+1, zone)
}
