package tui

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/dlclark/regexp2/v2"

	"director/fleet"
	"director/internal/api"
	"director/internal/config"
	"director/internal/home"
	"director/internal/text/grid"
	"director/tui/internal/syntax"
	"director/tui/internal/ui"
)

// TestMain fixes the seed. Give -rapid.seed for other cases.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	// Chroma's patterns share one clock, whose goroutine must not begin in a test's bubble. Start it here, and keep it from ticking.
	regexp2.SetTimeoutCheckPeriod(time.Hour)
	syntax.Pieces("main.go", []string{"package main"})
	m.Run()
}

var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

// rig is a dashboard with no terminal and no daemon: its commands are never run. Its fleet is
// resolved by the real rules.
type rig struct {
	*model
	t     testing.TB
	fleet *fleet.Fleet
}

func newRig(t testing.TB, adjust ...func(*Options, *environment)) *rig {
	t.Helper()
	options := Options{View: Cockpit, Client: api.Guest(nil), Home: home.At(t.TempDir()), Config: config.Default()}
	env := environment{vars: []string{"HOME=/home/me", "TERM=xterm", "COLORTERM=truecolor"}, dir: "/home/me/src", now: func() time.Time { return noon }}
	for _, change := range adjust {
		change(&options, &env)
	}
	m, err := newModel(options, env, newRunner(t.Context()))
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{m, t, fleet.New()}
	return r.resize(110, 26)
}

// billing is the fleet of most tests.
func billing(t testing.TB, adjust ...func(*Options, *environment)) *rig {
	r := newRig(t, adjust...)
	r.mission("Billing rewrite", "Invoices round wrongly in three currencies.",
		fleet.Task{Title: "List the currencies", State: fleet.Done},
		fleet.Task{Title: "Store totals in minor units", State: fleet.Doing, Assignee: "schema"},
		fleet.Task{Title: "Migrate old invoices", State: fleet.Todo})
	r.mission("Flaky tests", "One CI run in six fails for no reason.")
	r.add("design", "", "Billing rewrite", fleet.Status{State: fleet.Blocked, BlockedOn: fleet.Question, Detail: "Which currency?"}, 4)
	r.fleet.Declare("design", fleet.Architect)
	r.add("invoice api", "design", "", fleet.Status{State: fleet.Working}, 0)
	r.add("fix readme", "", "", fleet.Status{State: fleet.Waiting}, 12)
	r.add("schema", "design", "", fleet.Status{State: fleet.Blocked, BlockedOn: fleet.Permission, Detail: "make migrate"}, 0)
	r.add("fixtures", "invoice api", "", fleet.Status{State: fleet.Waiting}, 1)
	r.add("triage", "", "Flaky tests", fleet.Status{State: fleet.Working}, 0)
	r.add("retry logic", "triage", "", fleet.Status{State: fleet.Waiting}, 2)
	r.add("scratch", "", "", fleet.Status{State: fleet.Ready}, 0)
	return r.publish()
}

// crowd is n sessions with awkward names, in teams of seven on a mission each.
func crowd(t testing.TB, n int) *rig {
	r := newRig(t)
	names := []string{"請求書の書き直し", "🚀 launch 👩‍👩‍👧", "it's x; #{pane_id}", strings.Repeat("long ", 30), "e\u0301"}
	states := []fleet.State{fleet.Working, fleet.Waiting, fleet.Ready}
	mission, supervisor := "", ""
	for i := range n {
		name := fmt.Sprint(names[i%len(names)], i)
		if i%7 == 0 {
			mission, supervisor = "任務 "+name, ""
			r.mission(mission, strings.Repeat("理由 and why. ", 20), fleet.Task{Title: name, State: fleet.Doing, Assignee: fleet.SessionID(name)})
			r.decide(fleet.MissionID(mission), name, names[:i%len(names)]...)
			r.fleet.SetBudget(fleet.MissionID(mission), fleet.Dollars(i*i))
			r.fleet.Accounts["請求 account"] = &fleet.Account{FiveHour: fleet.Allowance{UsedPercent: 104, Resets: noon.Add(time.Hour)}}
		}
		r.add(name, supervisor, mission, fleet.Status{State: states[i%len(states)]}, i)
		r.spend(fleet.SessionID(name), fleet.Model(names[i%len(names)]), float64(i%101), costing(fleet.Dollars(i*i)/100))
		if i%2 == 0 || supervisor == "" {
			supervisor = name
		}
	}
	return r.publish()
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// mission and add use names as ids.
func (r *rig) mission(name, why string, tasks ...fleet.Task) {
	id := fleet.MissionID(name)
	r.must(r.fleet.CreateMission(id, name, why, "", noon.Add(time.Duration(len(r.fleet.Missions)))))
	for i := range tasks {
		tasks[i].Number = i + 1
	}
	r.fleet.Missions[id].Tasks = tasks
}

func (r *rig) add(name, supervisor, mission string, status fleet.Status, minutesAgo int) {
	s, err := r.fleet.Spawn(fleet.Spawn{
		ID: fleet.SessionID(name), Name: name, Caller: fleet.SessionID(supervisor), Mission: mission,
		Program: fleet.Program{Agent: "claude", Dir: "/home/me/src/billing"},
	}, noon)
	r.must(err)
	r.fleet.Observe(s.ID, status, noon.Add(-time.Duration(minutesAgo)*time.Minute))
	// Tests that are about mail add their own.
	clear(r.fleet.Inboxes)
}

func (r *rig) snapshot() api.Snapshot { return api.SnapshotOf(r.fleet) }

func (r *rig) publish() *rig { return r.deliver(snapshotMsg{r.snapshot()}) }

// deliver draws after each message, as Bubble Tea does.
func (r *rig) deliver(msg tea.Msg) *rig {
	r.update(msg)
	r.draw()
	return r
}

func (r *rig) resize(width, height int) *rig {
	return r.deliver(tea.WindowSizeMsg{Width: width, Height: height})
}

// hit presses named keys. Any other word is typed, in one read.
func (r *rig) hit(keys ...string) *rig {
	for _, name := range keys {
		r.deliver(keyMsg(name))
	}
	return r
}

func keyMsg(name string) tea.KeyMsg {
	msg := tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if named := (tea.KeyMsg{Type: kind}); kind != tea.KeyRunes && ui.KeyName(named) == name {
			msg = named
		}
	}
	if msg.Type == tea.KeySpace {
		msg.Runes = []rune{' '}
	}
	return msg
}

func (r *rig) showScreen(lines ...string) *rig { return r.deliver(screenMsg{r.preview.source, lines}) }

func (r *rig) text() string { return r.screen.String() }

// find returns the first cell of some text.
func (r *rig) find(text string) (x, y int) {
	r.t.Helper()
	for y := range r.screen.Height() {
		for x := range r.screen.Width() {
			if strings.HasPrefix(r.screen.Row(y).After(x).String(), text) {
				return x, y
			}
		}
	}
	r.t.Fatalf("no %q on the screen:\n%s", text, r.text())
	return 0, 0
}

func (r *rig) styleOf(text string) grid.Style {
	r.t.Helper()
	return r.screen.At(r.find(text)).Style
}

// sees takes any run of spaces, on the screen or in the text, as one.
func (r *rig) sees(texts ...string) *rig {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(squash(r.text()), squash(text)) {
			r.t.Fatalf("no %q on the screen:\n%s", text, r.text())
		}
	}
	return r
}

func (r *rig) lacks(texts ...string) *rig {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(squash(r.text()), squash(text)) {
			r.t.Fatalf("%q is on the screen:\n%s", text, r.text())
		}
	}
	return r
}

func squash(text string) string { return strings.Join(strings.Fields(text), " ") }

// on checks the selection, by a session's name or a group's title.
func (r *rig) on(want string) *rig {
	r.t.Helper()
	got := r.outline.selected().group.title
	if s := r.outline.selectedSession(); s != nil {
		got = s.Name
	}
	if got != want {
		r.t.Fatalf("%q is selected, want %q:\n%s", got, want, r.text())
	}
	return r
}
