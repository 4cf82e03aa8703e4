package tui

import (
	"cmp"
	"fmt"
	"path/filepath"
	"time"

	"github.com/charmbracelet/colorprofile"

	"director/fleet"
	"director/internal/api"
	"director/internal/config"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// look is the theme in use, and how frames are fitted to this terminal.
type look struct {
	ui.Theme
	encoder grid.Encoder

	followsBackground bool
	light             bool
	onDark, onLight   ui.Theme
}

// asciiStandIns holds every character that the dashboard draws with, and some that agents do.
var asciiStandIns = map[string]string{
	"●": "!", "◐": "*", "○": "o", "◇": "+", "·": ".", "✕": "x",
	"▾": "v", "▸": ">", "▌": ">", "✓": "+", "…": "~", "↑": "^", "↓": "v", "←": "<", "→": ">", "‹": "<", "›": ">",
	"─": "-", "│": "|", "├": "|", "└": "`", "┬": "+", "┴": "+", "╭": "+", "╮": "+", "╰": "+", "╯": "+",
	"━": "=", "┃": "#", "−": "-", "❯": ">", "✉": "@",
}

func newLook(settings config.Dashboard, configFolder string, around surroundings) (*look, error) {
	l := &look{encoder: grid.Encoder{Colours: around.colours(settings.Colors)}}
	if around.ascii(settings.Glyphs) {
		l.encoder.StandIns = asciiStandIns
	}
	dark, light := settings.Theme, settings.Theme
	switch {
	case settings.Theme != config.Auto:
	case l.encoder.Colours <= colorprofile.ANSI:
		dark, light = "ansi", "ansi"
	default:
		dark, light, l.followsBackground = "dark", "light", true
	}
	folder := filepath.Join(configFolder, "themes")
	var darkErr, lightErr error
	l.onDark, darkErr = ui.LoadTheme(folder, dark)
	l.onLight, lightErr = ui.LoadTheme(folder, light)
	l.setBackground(around.lightBackground())
	return l, cmp.Or(darkErr, lightErr)
}

func (l *look) setBackground(light bool) {
	if l.light, l.Theme = light, l.onDark; light {
		l.Theme = l.onLight
	}
}

// hue is how one kind of attention looks. Its glyph alone tells it from the others.
type hue struct {
	ui.Ink
	glyph, legend string
}

// attentions is every kind, the most pressing first.
var attentions = []fleet.Attention{
	fleet.NeedsYou, fleet.AttentionCrashed, fleet.SubAgent, fleet.AttentionWorking,
	fleet.AttentionReady, fleet.AttentionSnoozed, fleet.AttentionExited,
}

func (l *look) hue(attention fleet.Attention) hue {
	switch attention {
	case fleet.NeedsYou:
		return hue{l.NeedsYou, "●", "Needs you"}
	case fleet.AttentionCrashed:
		return hue{l.Crashed, "✕", "Crashed"}
	case fleet.SubAgent:
		return hue{l.SubAgent, "○", "Sub-agent"}
	case fleet.AttentionWorking:
		return hue{l.Working, "◐", "Working"}
	case fleet.AttentionReady:
		return hue{l.Ready, "◇", "Ready"}
	case fleet.AttentionSnoozed:
		return hue{l.Snoozed, "z", "Snoozed"}
	default:
		return hue{l.Exited, "·", "Exited"}
	}
}

func (s hue) mark() ui.Span { return s.Span(s.glyph) }

func (s hue) count(n int, words string) ui.Span {
	return s.Span(fmt.Sprintf("%s %d%s", s.glyph, n, words))
}

// stateWord says in one word what a session is doing or wants.
func stateWord(s *api.Session) string {
	// An author that only waits on its run is where the run is.
	idleAuthor := s.Seat == fleet.Author && s.State != fleet.Working && s.State != fleet.Blocked
	switch {
	case idleAuthor && s.RunState == fleet.Reviewing:
		return "in review"
	case idleAuthor && s.RunState.NeedsYou():
		return string(s.RunState)
	case s.Attention == fleet.AttentionSnoozed:
		return "snoozed"
	case s.Lost:
		return "lost"
	case s.Unattended:
		return "unattended"
	case s.BlockedOn == fleet.Permission:
		return "approval"
	case s.BlockedOn == fleet.Question:
		return "question"
	case s.BlockedOn == fleet.Auth:
		return "login"
	default:
		return string(s.State)
	}
}

const justNow = "now"

// age counts no seconds, so that a quiet fleet is a still screen.
func age(since, now time.Time) string {
	switch d := now.Sub(since); {
	case d < time.Minute:
		return justNow
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	default:
		return fmt.Sprintf("%dd", d/(24*time.Hour))
	}
}
