package tui

import (
	"fmt"

	"director/fleet"
	"director/tui/internal/ui"
)

// attentionStyle is how one kind of attention is drawn. The glyphs differ, so that colour is not needed.
type attentionStyle struct {
	ui.Ink
	glyph, legend string
}

// attentions is every kind, the most urgent first.
var attentions = []fleet.Attention{
	fleet.NeedsYou, fleet.AttentionCrashed, fleet.SubAgent, fleet.AttentionWorking, fleet.Leading,
	fleet.AttentionPaused, fleet.AttentionReady, fleet.AttentionSnoozed, fleet.AttentionExited,
}

func attentionStyleOf(t *ui.Theme, attention fleet.Attention) attentionStyle {
	switch attention {
	case fleet.NeedsYou:
		return attentionStyle{t.NeedsYou, "●", "Needs you"}
	case fleet.AttentionCrashed:
		return attentionStyle{t.Crashed, "✕", "Crashed"}
	case fleet.SubAgent:
		return attentionStyle{t.SubAgent, "○", "Sub-agent"}
	case fleet.AttentionWorking:
		return attentionStyle{t.Working, "◐", "Working"}
	case fleet.Leading:
		return attentionStyle{t.Leading, "◎", "Leading"}
	case fleet.AttentionPaused:
		return attentionStyle{t.Paused, "‖", "Paused"}
	case fleet.AttentionReady:
		return attentionStyle{t.Ready, "◇", "Ready"}
	case fleet.AttentionSnoozed:
		return attentionStyle{t.Snoozed, "z", "Snoozed"}
	default:
		return attentionStyle{t.Exited, "·", "Exited"}
	}
}

func (s attentionStyle) mark() ui.Span { return s.Span(s.glyph) }

func (s attentionStyle) count(n int, words string) ui.Span {
	return s.Span(fmt.Sprintf("%s %d%s", s.glyph, n, words))
}

// sessionStyle is faint for a session whose host cannot be reached, because its state may be out of date.
func sessionStyle(t *ui.Theme, s *session) attentionStyle {
	style := attentionStyleOf(t, s.Attention)
	if s.Landed() {
		style.glyph = "✓"
	}
	if s.host.linkErr != nil {
		style.Ink = t.Faint
	}
	return style
}

// attentionLegend explains the glyphs. It is empty if it would take more than two lines.
func attentionLegend(t *ui.Theme, width int) []ui.Line {
	lines := []ui.Line{nil}
	for _, attention := range attentions {
		style := attentionStyleOf(t, attention)
		entry := ui.Line{style.mark(), t.Muted.Span(" " + style.legend)}
		if longer := ui.Join(ui.Gap(3), lines[len(lines)-1], entry); longer.Width() <= width {
			lines[len(lines)-1] = longer
		} else {
			lines = append(lines, entry)
		}
	}
	if len(lines) > 2 {
		return nil
	}
	return lines
}
