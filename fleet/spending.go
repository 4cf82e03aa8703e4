package fleet

import "time"

// Day is a date on the daemon's clock, as 2006-01-02.
type Day string

// Spending is all that was spent on one day. The tags are the stored format.
type Spending struct {
	Total Usage `json:"total"`
	// Ends is the midnight after the day.
	Ends time.Time `json:"ends"`
}

func (f *Fleet) recordSpending(_ *Session, c Charge, now time.Time) {
	id := Day(now.Format(time.DateOnly))
	day := Spending{Ends: time.Date(now.Year(), now.Month(), now.Day()+1, 0, 0, 0, 0, now.Location())}
	if was := f.Spending[id]; was != nil {
		day = *was
	}
	day.Total = day.Total.Plus(c.Usage)
	f.Spending[id] = &day
}

// LatestSpending is that of the last day on which there was any.
func (f *Fleet) LatestSpending() (latest Spending) {
	for _, day := range f.Spending {
		if day.Ends.After(latest.Ends) {
			latest = *day
		}
	}
	return latest
}
