package tui

import (
	"cmp"
	"errors"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/internal/text"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// period is a number of days that ends with today. With none, it is all time.
type period struct {
	name string
	days int
}

var periods = []period{{"today", 1}, {"7 days", 7}, {"30 days", 30}, {"all", 0}}

func (p period) start(now time.Time) time.Time {
	if p.days == 0 {
		return time.Time{}
	}
	return midnight(now).AddDate(0, 0, 1-p.days)
}

func midnight(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, t.Location())
}

// usagePage shows what all hosts have spent. It asks a host again only when that has spent more.
type usagePage struct {
	*flows
	// period and grouping are indexes of periods and api.Groupings.
	period, grouping int
	answers          map[*host]*usageAnswer
	// sum stays until an answer to a new question comes, so that nothing flickers.
	sum usageSum
	scroller

	// Layout sets these.
	titleArea, periodArea, groupingArea, body, scrollbar grid.Grid
	// head is the lines above the table's rows.
	head []ui.Line
}

type usageAnswer struct {
	request api.UsageRequest
	// day is what the host's snapshot had when it was asked.
	day     api.Consumption
	pending bool
	report  api.UsageReport
	err     error
}

// usageSum is the hosts' reports as one.
type usageSum struct {
	request  api.UsageRequest
	rows     []usageRow
	total    fleet.Usage
	hours    []api.UsageHour
	problems []string
}

type usageRow struct {
	name string
	fleet.Usage
}

var _ ui.Page = (*usagePage)(nil)

func (f *flows) openUsage() tea.Cmd {
	return f.open(&usagePage{flows: f, answers: map[*host]*usageAnswer{}})
}

func (p *usagePage) request() api.UsageRequest {
	return api.UsageRequest{By: api.Groupings[p.grouping], Since: periods[p.period].start(p.env.now())}
}

func (p *usagePage) Cancel() {}

// Sync keeps at most one question to each host under way.
func (p *usagePage) Sync() tea.Cmd {
	var cmds []tea.Cmd
	for _, h := range p.hosts.all {
		was := p.answers[h]
		next := &usageAnswer{request: p.request(), day: h.snapshot.Spending.Day, pending: true}
		if h.linkErr != nil {
			if was != nil && was.err != nil {
				delete(p.answers, h) // It is asked again when it is back.
			}
			continue
		}
		if was != nil && was.request == next.request {
			if was.day == next.day {
				continue
			}
			next.report = was.report
		}
		if was != nil && was.pending {
			continue
		}
		p.answers[h] = next
		cmds = append(cmds, askQuietly(p.requests, h, api.ShowUsage, next.request, func(report api.UsageReport, err error) {
			next.report, next.err, next.pending = report, err, false
			if next.request == p.request() {
				p.addUp()
			}
		}))
	}
	return tea.Batch(cmds...)
}

// unnamed says what a row with no name stands for.
var unnamed = map[api.Grouping]string{api.BySession: "removed sessions", api.ByMission: "No mission"}

// addUp joins the rows of one agent, model or day. Sessions and missions stay their host's.
func (p *usagePage) addUp() {
	sum, places := usageSum{request: p.request()}, map[string]int{}
	for _, h := range p.hosts.all {
		a := p.answers[h]
		if a == nil || a.request != sum.request {
			continue
		}
		if a.err != nil && !errors.Is(a.err, api.ErrDisconnected) {
			sum.problems = append(sum.problems, cmp.Or(h.Name, "This machine")+" is left out. "+refusalText(a.err))
		}
		sum.total, sum.hours = sum.total.Plus(a.report.Total.Usage()), append(sum.hours, a.report.Hours...)
		for _, row := range a.report.Rows {
			name := cmp.Or(text.Line(row.Name), unnamed[sum.request.By], "unknown")
			if row.ID != "" {
				name += h.suffix()
			}
			key := cmp.Or(row.ID, name)
			if _, known := places[key]; !known {
				places[key], sum.rows = len(sum.rows), append(sum.rows, usageRow{name: name})
			}
			sum.rows[places[key]].Usage = sum.rows[places[key]].Plus(row.Usage.Usage())
		}
	}
	slices.SortStableFunc(sum.rows, func(a, b usageRow) int {
		if sum.request.By == api.ByDay {
			return cmp.Compare(b.name, a.name)
		}
		return cmp.Compare(b.Cost, a.Cost)
	})
	p.sum = sum
}

func (p *usagePage) Press(msg tea.KeyMsg) (tea.Cmd, bool) {
	is := func(names ...ui.ActionName) bool { return p.Keys.Is(msg, names...) }
	switch {
	case is(ui.MoveRight):
		p.choose(p.period, p.grouping+1)
	case is(ui.MoveLeft):
		p.choose(p.period, p.grouping-1)
	case is(ui.NextField):
		p.choose(p.period+1, p.grouping)
	case is(ui.PreviousField):
		p.choose(p.period-1, p.grouping)
	case is(ui.MoveDown):
		p.scrollBy(1)
	case is(ui.MoveUp):
		p.scrollBy(-1)
	case is(ui.PageDown, ui.Fold):
		p.scrollBy(max(p.body.Height()/2, 1))
	case is(ui.PageUp):
		p.scrollBy(-max(p.body.Height()/2, 1))
	case is(ui.MoveTop):
		p.scrollBy(-p.height())
	case is(ui.MoveBottom):
		p.scrollBy(p.height())
	case is(ui.Help):
		return p.showHelp(), false
	}
	return nil, is(ui.Quit, showUsage)
}

// choose goes round at either end.
func (p *usagePage) choose(period, grouping int) {
	p.period, p.grouping = (period+len(periods))%len(periods), (grouping+len(api.Groupings))%len(api.Groupings)
}

func (p *usagePage) HandleMouse(mouse ui.Mouse) tea.Cmd {
	if p.scrollBy(mouse.Wheel * ui.WheelLines); mouse.Click {
		p.choose(p.periodTabs().clicked(p.periodArea, mouse.At), p.groupingTabs().clicked(p.groupingArea, mouse.At))
	}
	return nil
}

func (p *usagePage) Hints() []ui.Hint {
	return []ui.Hint{p.Keys.Hint(ui.NextField, "period"), p.Keys.Hint(ui.MoveRight, "group"), p.Keys.Hint(ui.Cancel, "close")}
}
