package tui

import (
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"pgregory.net/rapid"
)

// threeRigs gives the same messages to three dashboards, which draw once, twice and never after each.
type threeRigs struct{ once, twice, never *rig }

func newThreeRigs(t testing.TB) threeRigs { return threeRigs{billing(t), billing(t), billing(t)} }

// state is what keys and clicks have done so far. It reads no cell of the screen.
func (r *rig) state() string {
	var labels []string
	for _, request := range r.requests.pending {
		labels = append(labels, request.label)
	}
	return fmt.Sprintf("%v %v %T %T %v %q %v", r.outline.selected().id(), r.outline.arrangement, r.view, r.dialogs.Top(), r.tooltip, labels, *r.status)
}

func (rs threeRigs) deliver(t rapid.TB, msg tea.Msg) {
	t.Helper()
	rs.once.deliver(msg)
	rs.twice.deliver(msg).draw()
	rs.never.update(msg)
	for _, r := range []*rig{rs.once, rs.twice, rs.never} {
		r.stage.opening = false // No command runs, so it would stay set and block the keys.
		if got, want := r.state(), rs.once.state(); got != want {
			t.Fatalf("after %v the state is\n%s\nwant\n%s", msg, got, want)
		}
	}
	if rs.twice.output() != rs.once.output() {
		t.Fatalf("after %v a second draw gives\n%s\nwant\n%s", msg, rs.twice.text(), rs.once.text())
	}
}

func (rs threeRigs) checkLastScreen(t rapid.TB) {
	t.Helper()
	rs.never.draw()
	if rs.never.output() != rs.once.output() {
		t.Fatalf("with no draw between messages, the screen is\n%s\nwant\n%s", rs.never.text(), rs.once.text())
	}
}

func TestKeysAndClicksNeedNoDrawing(t *testing.T) {
	for name, c := range map[string]struct {
		keys []string
		// click is text to click on after the keys, and want is what the screen then shows.
		click, want string
	}{
		"a scrolled rail": {[]string{"G"}, "retry logic", "▌○ W └ retry logic"},
		"a tooltip":       {[]string{"i"}, "Declared;", "╭ Worker"},
		"the header":      {nil, "map", "╭ Billing rewrite"},
		"a scrolled map":  {[]string{"v", "G"}, "fix readme", "▌● fix readme"},
		"a menu":          {[]string{"M"}, "Edit the why", "Why Billing rewrite?"},
		"a scrolled form": {[]string{"n", strings.Repeat("long ", 80) + "end", "shift+tab"}, "Worktree", "▌Worktree"},
		"a pager":         {[]string{"?", "G", "k"}, "Keys", "A new line in a prompt"},
	} {
		t.Run(name, func(t *testing.T) {
			rs := newThreeRigs(t)
			rs.deliver(t, tea.WindowSizeMsg{Width: 90, Height: 11})
			for _, name := range c.keys {
				rs.deliver(t, keyMsg(name))
			}
			x, y := rs.once.find(c.click)
			rs.deliver(t, tea.MouseMsg{X: x, Y: y, Button: tea.MouseButtonLeft})
			rs.checkLastScreen(t)
			rs.never.sees(c.want)
		})
	}
}

func TestDrawingTwiceOrNeverChangesNothing(t *testing.T) {
	keys := []string{"漢", "y", "backspace", "enter", "esc", strings.Repeat("y ", 50)}
	for _, s := range actionTable() {
		for _, a := range s.actions {
			keys = append(keys, a.keys[:min(len(a.keys), 1)]...)
		}
	}
	buttons := []tea.MouseButton{tea.MouseButtonNone, tea.MouseButtonLeft, tea.MouseButtonWheelUp, tea.MouseButtonWheelDown}
	rapid.Check(t, func(rt *rapid.T) {
		rs := newThreeRigs(t)
		rt.Repeat(map[string]func(*rapid.T){
			"key": func(rt *rapid.T) { rs.deliver(rt, keyMsg(rapid.SampledFrom(keys).Draw(rt, "key"))) },
			"mouse": func(rt *rapid.T) {
				rs.deliver(rt, tea.MouseMsg{
					X: rapid.IntRange(0, rs.once.screen.Width()).Draw(rt, "x"), Y: rapid.IntRange(0, rs.once.screen.Height()).Draw(rt, "y"),
					Button: rapid.SampledFrom(buttons).Draw(rt, "button"),
				})
			},
			"resize": func(rt *rapid.T) {
				rs.deliver(rt, tea.WindowSizeMsg{Width: rapid.IntRange(20, 130).Draw(rt, "width"), Height: rapid.IntRange(4, 30).Draw(rt, "height")})
			},
		})
		rs.checkLastScreen(rt)
	})
}
