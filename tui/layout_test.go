package tui

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"
)

func TestNoSizePanicsOrOverflows(t *testing.T) {
	widths := []int{1, 2, 3, 4, 5, 7, 12, 23, 24, 28, 33, 34, 40, 49, 79, 80, 99, 100, 161, 300}
	heights := []int{1, 2, 3, 4, 5, 8, 11, 12, 25, 100}
	for name, keys := range map[string][]string{
		"rail": {"G", "i"}, "map": {"v", "jjj", "i"}, "mission": {"g"}, "order": {"o"}, "help": {"?", "G"},
		"form": {"N", "名前", "tab"}, "prompt": {"n", "shift+tab", "漢字 text", "ctrl+j"}, "search": {"s"}, "stop": {"x"},
		"rename": {"e"}, "workflow": {"w", "n"}, "reply": {"p", "漢字"}, "tasks": {"t", "🚀"}, "attach": {"m", "tab"}, "filter": {"/", "🚀"}, "nothing": {"/", "zzz", "enter", "r"},
		"reader": {"g", "j", "enter", "/", "漢", "enter", "/"}, "reader's help": {"?"}, "results": nil, "fork": {"f"}, "empty reader": {"c"},
		"usage": {"j"}, "replace": {"H"}, "budget": {"$"}, "decide": {"!", "漢字"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := crowd(t, 200)
			switch {
			case strings.HasPrefix(name, "reader"):
				r.reading()
			case name == "results":
				r.searching()
			case name == "usage":
				r.showingUsage()
			}
			r.hit(keys...)
			for _, width := range widths {
				for _, height := range heights {
					r.resize(width, height).showScreen("\x1b[44m" + strings.Repeat("漢😀x", 70))
					rows := r.appearance.encoder.Encode(r.screen)
					if len(rows) != height {
						t.Fatalf("%d×%d has %d rows", width, height, len(rows))
					}
					for _, row := range rows {
						if ansi.StringWidth(row) > width {
							t.Fatalf("%d×%d overflows: %q", width, height, row)
						}
					}
				}
			}
		})
	}
}

func BenchmarkKeyAt1000Sessions(b *testing.B) {
	for name, keys := range map[string][]string{"rail": nil, "map": {"v"}} {
		b.Run(name, func(b *testing.B) {
			r := crowd(b, 1000).resize(200, 50).hit(keys...)
			for i := 0; b.Loop(); i++ {
				r.appearance.encoder.Encode(r.hit([]string{"j", "k"}[i%2]).screen)
			}
		})
	}
}

func BenchmarkSnapshotOf1000Sessions(b *testing.B) {
	r := crowd(b, 1000).resize(200, 50)
	msg := snapshotMsg{r.snapshot()}
	for b.Loop() {
		r.appearance.encoder.Encode(r.deliver(msg).screen)
	}
}

func BenchmarkPreviewFrame(b *testing.B) {
	r := billing(b).resize(200, 50)
	lines := strings.Split(strings.Repeat("\x1b[32mok\x1b[m a line of the length that programs print, more or less\n", 42), "\n")
	for b.Loop() {
		r.appearance.encoder.Encode(r.showScreen(lines...).screen)
	}
}

func TestNoOrderOfEventsPanics(t *testing.T) {
	keys := []string{"漢", "y", "1", "backspace", "enter", "enter", "esc"}
	for _, s := range actionTable() {
		for _, a := range s.actions {
			keys = append(keys, a.keys[:min(len(a.keys), 1)]...)
		}
	}
	rapid.Check(t, func(rt *rapid.T) {
		r := billing(t).withSpending()
		rt.Repeat(map[string]func(*rapid.T){
			"keys": func(rt *rapid.T) { r.hit(rapid.SliceOfN(rapid.SampledFrom(keys), 1, 4).Draw(rt, "keys")...) },
			"mouse": func(rt *rapid.T) {
				r.deliver(tea.MouseMsg{
					X: rapid.IntRange(0, r.screen.Width()).Draw(rt, "x"), Y: rapid.IntRange(0, r.screen.Height()).Draw(rt, "y"),
					Button: rapid.SampledFrom([]tea.MouseButton{tea.MouseButtonNone, tea.MouseButtonLeft, tea.MouseButtonWheelUp, tea.MouseButtonWheelDown}).Draw(rt, "button"),
				})
			},
			"resize": func(rt *rapid.T) {
				r.resize(rapid.IntRange(1, 130).Draw(rt, "width"), rapid.IntRange(1, 30).Draw(rt, "height"))
			},
			"fleet": func(rt *rapid.T) {
				msg := snapshotMsg{r.snapshot()}
				msg.snapshot.Sessions = msg.snapshot.Sessions[rapid.IntRange(0, 8).Draw(rt, "sessions gone"):]
				msg.snapshot.Missions = msg.snapshot.Missions[rapid.IntRange(0, 2).Draw(rt, "missions gone"):]
				r.deliver(msg).stage.opening = false
			},
		})
	})
}
