package fleet

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Spending is all that was spent in one span of time. A charge rewrites only its minute's record.
// Minutes are later folded into hours, days and months, so that the records stay few.
// The tags are the stored format.
type Spending struct {
	From   time.Time `json:"from"`
	Grain  grain     `json:"grain"`
	Total  Usage     `json:"total"`
	Shares []Share   `json:"shares"`
	// Curve is a day's total by the hour, or a month's by the day. Shorter spans have none.
	Curve []Point `json:"curve,omitempty"`
}

// Spender is all that spending can be grouped by, but time. The tags are the stored format.
type Spender struct {
	Session SessionID `json:"session,omitempty"`
	Mission MissionID `json:"mission,omitempty"`
	Agent   AgentName `json:"agent,omitempty"`
	Model   Model     `json:"model,omitempty"`
}

// Share is one or more charges of a spender, at the time of the last. The tags are the stored format.
type Share struct {
	Spender
	// Name is the session's, kept for when that is removed.
	Name string `json:"name,omitempty"`
	Point
}

// Point is what was spent at a time. The tags are the stored format.
type Point struct {
	At    time.Time `json:"at"`
	Usage Usage     `json:"usage"`
}

const (
	// separateShares is how many charges a span keeps apart before it adds up those of one spender.
	separateShares = 32
	// namedShares is how many a span keeps before it adds up the removed sessions as one.
	namedShares = 1000
)

func (f *Fleet) recordSpending(s *Session, c Charge, now time.Time) {
	if c.Usage == (Usage{}) {
		return
	}
	if c.At.IsZero() || c.At.After(now) {
		c.At = now
	}
	share := Share{Spender{s.ID, f.payingMission(s), cmp.Or(c.Agent, s.Program.Agent), c.Model}, s.Title(), Point{c.At.UTC(), c.Usage}}
	records := len(f.Spending)
	f.addSpending(&Spending{From: c.At, Total: c.Usage, Shares: []Share{share}}, now)
	if len(f.Spending) > records {
		f.foldSpending(now)
	}
}

// foldSpending moves each record that has aged into a longer span.
func (f *Fleet) foldSpending(now time.Time) {
	for _, id := range slices.Sorted(maps.Keys(f.Spending)) {
		if old := f.Spending[id]; grainAt(old.From, now) > old.Grain {
			delete(f.Spending, id)
			f.addSpending(old, now)
		}
	}
}

// addSpending adds to the record of the span that the time now belongs to.
func (f *Fleet) addSpending(more *Spending, now time.Time) {
	g := grainAt(more.From, now)
	next := Spending{From: g.start(more.From.In(now.Location())).UTC(), Grain: g}
	id := g.spanID(next.From)
	if was := f.Spending[id]; was != nil {
		next.Total, next.Shares, next.Curve = was.Total, slices.Clone(was.Shares), slices.Clone(was.Curve)
	}
	next.Total = next.Total.Plus(more.Total)
	for _, share := range more.Shares {
		next.addShare(share, f.Sessions[share.Session] == nil)
	}
	if g >= dayGrain {
		for _, p := range more.points() {
			next.Curve = addPoint(next.Curve, (g - 1).start(p.At.In(now.Location())), p.Usage)
		}
	}
	f.Spending[id] = &next
}

func (s *Spending) addShare(share Share, removed bool) {
	i := s.lastShareOf(share.Spender)
	if i < 0 && removed && len(s.Shares) >= namedShares {
		share.Session, share.Name = "", ""
		i = s.lastShareOf(share.Spender)
	}
	if i < 0 || len(s.Shares) < separateShares {
		s.Shares = append(s.Shares, share)
		return
	}
	was := s.Shares[i]
	if was.At.After(share.At) {
		share.At, share.Name = was.At, was.Name
	}
	share.Usage = was.Usage.Plus(share.Usage)
	s.Shares[i] = share
}

// lastShareOf is an index of Shares, or -1.
func (s *Spending) lastShareOf(spender Spender) int {
	i := len(s.Shares) - 1
	for i >= 0 && s.Shares[i].Spender != spender {
		i--
	}
	return i
}

// points say when it was spent, as exactly as the record knows.
func (s *Spending) points() []Point {
	if s.Grain >= dayGrain {
		return s.Curve
	}
	points := make([]Point, len(s.Shares))
	for i, share := range s.Shares {
		points[i] = share.Point
	}
	return points
}

// addPoint keeps a curve in order, with one point for each time.
func addPoint(curve []Point, at time.Time, u Usage) []Point {
	i, found := slices.BinarySearchFunc(curve, at, func(p Point, at time.Time) int { return p.At.Compare(at) })
	if !found {
		curve = slices.Insert(curve, i, Point{At: at.UTC()})
	}
	curve[i].Usage = curve[i].Usage.Plus(u)
	return curve
}
