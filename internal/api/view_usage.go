package api

import (
	"cmp"
	"slices"
	"time"

	"director/fleet"
)

// UsageReportOf is a fleet's spending as clients see it. Days are those of now's clock.
func UsageReportOf(f *fleet.Fleet, req UsageRequest, now time.Time) UsageReport {
	statement := f.SpentSince(req.Since)
	report := UsageReport{
		By: req.By, Since: NullTime{wholeSeconds(statement.Since)}, Rows: []UsageRow{}, Hours: []UsageHour{},
		UnpricedModels: []fleet.Model{}, Accounts: spendingOf(f).Accounts,
	}
	// The rows' sums are kept apart, since a Consumption is rounded.
	var sums []fleet.Usage
	places := map[string]int{}
	add := func(id, name string, u fleet.Usage) {
		i, known := places[cmp.Or(id, name)]
		if !known {
			i = len(sums)
			places[cmp.Or(id, name)], sums, report.Rows = i, append(sums, fleet.Usage{}), append(report.Rows, UsageRow{ID: id})
		}
		report.Rows[i].Name, sums[i] = name, sums[i].Plus(u)
	}
	var total fleet.Usage
	for share := range statement.Shares() {
		total = total.Plus(share.Usage)
		if share.Usage.Unpriced && share.Model != "" && !slices.Contains(report.UnpricedModels, share.Model) {
			report.UnpricedModels = append(report.UnpricedModels, share.Model)
		}
		if req.By != ByDay {
			id, name := req.By.of(share, f)
			add(id, name, share.Usage)
		}
	}
	for _, hour := range statement.Hours(now.Location()) {
		report.Hours = append(report.Hours, UsageHour{hour.At, ConsumptionOf(hour.Usage)})
		if req.By == ByDay {
			add("", hour.At.In(now.Location()).Format(time.DateOnly), hour.Usage)
		}
	}
	for i, sum := range sums {
		report.Rows[i].Usage = ConsumptionOf(sum)
	}
	if req.By != ByDay {
		slices.SortStableFunc(report.Rows, dearestFirst)
	}
	slices.Sort(report.UnpricedModels)
	report.Total = ConsumptionOf(total)
	return report
}

// of is the row that a share belongs to, by the name that it has now.
func (g Grouping) of(share fleet.Share, f *fleet.Fleet) (id, name string) {
	switch g {
	case BySession:
		if s := f.Sessions[share.Session]; s != nil {
			return string(s.ID), s.Title()
		}
		return string(share.Session), share.Name
	case ByMission:
		if m := f.Missions[share.Mission]; m != nil {
			return string(m.ID), m.Name
		}
		return string(share.Mission), string(share.Mission)
	case ByAgent:
		return "", string(share.Agent)
	default:
		return "", string(share.Model)
	}
}

func dearestFirst(a, b UsageRow) int {
	u, v := a.Usage.Usage(), b.Usage.Usage()
	return cmp.Or(cmp.Compare(v.Cost, u.Cost), cmp.Compare(v.Total(), u.Total()))
}
