package tui

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"director/fleet"
	"director/internal/text"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const (
	figureGap = 2
	// A model's column is cut to the room that is left, within these.
	minModelWidth, maxModelWidth = 6, 14
	// maxLabelWidth is for the repository and the agent.
	maxLabelWidth = 12
)

// figureColumns is the widths of the columns at the right of a session's row. One that is not shown has none.
type figureColumns struct {
	repository, agent, model, context, cost int
	// longestName is no column. The columns leave it room.
	longestName int
}

// measureFigures looks at every session, so that the columns stay where they are as the list scrolls.
func measureFigures(sessions []*session) (c figureColumns) {
	c.repository = columnWidth(sessions, maxLabelWidth, func(s *session) string { return s.repositoryName })
	c.agent = columnWidth(sessions, maxLabelWidth, (*session).rowKind)
	c.model = columnWidth(sessions, maxModelWidth, (*session).shortModel)
	for _, s := range sessions {
		c.longestName = max(c.longestName, utf8.RuneCountInString(s.Name))
		c.context = max(c.context, ansi.StringWidth(s.contextText()))
		c.cost = max(c.cost, len(roughCostText(s.Usage.Usage())))
	}
	return c
}

// columnWidth is zero for a word that several rows have, and no row differs in.
func columnWidth(sessions []*session, most int, wordOf func(*session) string) (width int) {
	last, rows, differ := "", 0, false
	for _, s := range sessions {
		word := wordOf(s)
		if word == "" {
			continue
		} else if word != last {
			width, differ, last = max(width, ansi.StringWidth(word)), last != "", word
		}
		rows++
	}
	if !differ && rows > 1 {
		return 0
	}
	return min(width, most)
}

// within keeps the columns that fit in the room, in this order: repository, cost, agent, context, model.
func (c figureColumns) within(room int) (kept figureColumns) {
	take := func(width, least int) int {
		if width == 0 {
			return 0
		}
		width = min(width, max(room-figureGap, least))
		if room -= width + figureGap; room < 0 {
			return 0
		}
		return width
	}
	kept.repository, kept.cost = take(c.repository, min(c.repository, minModelWidth)), take(c.cost, c.cost)
	kept.agent, kept.context = take(c.agent, min(c.agent, minModelWidth)), take(c.context, c.context)
	kept.model = take(c.model, minModelWidth)
	return kept
}

// unlessAsking is no columns for a session that needs their room, beside its name, for what it asks.
func (c figureColumns) unlessAsking(s *session, now time.Time, room int) figureColumns {
	if w := rowWords(s, now); w.detail != "" && ansi.StringWidth(s.Name+"  "+w.String()+" 59m") > room-c.width() {
		return figureColumns{}
	}
	return c
}

// width counts the gap before each column.
func (c figureColumns) width() (width int) {
	for _, column := range []int{c.repository, c.agent, c.model, c.context, c.cost} {
		if column > 0 {
			width += column + figureGap
		}
	}
	return width
}

// draw returns the part of the row that is left.
func (c figureColumns) draw(t *ui.Theme, g grid.Grid, s *session) grid.Grid {
	column := func(width int) grid.Grid {
		if width == 0 {
			return grid.Grid{}
		}
		area := g.After(g.Width() - width)
		g = g.Part(0, 0, g.Width()-width-figureGap, 1)
		return area
	}
	costInk := t.Muted
	if !s.live() || s.host.linkErr != nil || !s.Usage.CostUSD.Known {
		costInk = t.Faint
	}
	ui.WriteRight(column(c.cost), costInk.Span(roughCostText(s.Usage.Usage())))
	ui.WriteRight(column(c.context), s.contextSpan(t))
	ui.Write(column(c.model), t.Faint.Span(s.shortModel()))
	ui.Write(column(c.agent), t.Faint.Span(s.rowKind()))
	ui.Write(column(c.repository), t.Faint.Span(s.repositoryName))
	return g
}

// stateLine is the renderer's, after the warning of a nearly full context if there is no column for that.
func (c figureColumns) stateLine(rd renderer, r row, width int, narrow bool) ui.Line {
	if c.context > 0 || !r.session.ContextNearlyFull {
		return rd.stateLine(r, width, narrow)
	}
	warning := r.session.contextSpan(rd.Theme)
	return ui.Join(ui.Gap(1), ui.Line{warning}, rd.stateLine(r, width-warning.Width()-1, narrow))
}

// kind is the agent, or "service".
func (s *session) kind() string {
	if s.Service {
		return "service"
	}
	return string(s.Agent)
}

// rowKind is empty for a plain command, as that word tells no row from another.
func (s *session) rowKind() string {
	if s.Agent == "command" {
		return ""
	}
	return s.kind()
}

// model is the one that answered last, or else the one that was asked for.
func (s *session) model() string { return text.Line(string(cmp.Or(s.LastModel, s.Model))) }

// shortModel leaves out the provider, and of a Claude model all but its family.
func (s *session) shortModel() string {
	model := s.model()
	model = model[strings.LastIndex(model, "/")+1:]
	if _, rest, isClaude := strings.Cut(model, "claude-"); isClaude {
		family, _, _ := strings.Cut(strings.TrimLeft(rest, "0123456789-."), "-")
		return cmp.Or(family, model)
	}
	return model
}

// contextText is empty for a session that has ended, or whose context is empty or unknown.
func (s *session) contextText() string {
	switch percent := s.Usage.ContextPercent.Value; {
	case s.ContextNearlyFull:
		return "▲" + percentText(percent)
	case !s.live() || percent < 1:
		return ""
	default:
		return percentText(percent)
	}
}

func (s *session) contextSpan(t *ui.Theme) ui.Span {
	if s.ContextNearlyFull {
		return t.Warning.Span(s.contextText())
	}
	return t.Faint.Span(s.contextText())
}

// costAndContext has those of the two that are known.
func (s *session) costAndContext() string {
	cost := costText(s.Usage.Usage())
	if s.contextText() == "" {
		return cost
	}
	return strings.TrimPrefix(cost+" · context "+s.contextText(), " · ")
}

// percentText rounds down, so that 100% means all of it.
func percentText(percent float64) string { return fmt.Sprintf("%d%%", int(percent)) }

// tokenKinds names the counts that tokenCounts returns.
var tokenKinds = [...]string{"in", "out", "cache read", "cache write"}

func tokenCounts(t fleet.Tokens) [len(tokenKinds)]int64 {
	return [...]int64{t.Input, t.Output, t.CacheRead, t.CacheWrite}
}

// tokensPhrase has each count that is not zero.
func tokensPhrase(t fleet.Tokens) string {
	var parts []string
	for i, n := range tokenCounts(t) {
		if n > 0 {
			parts = append(parts, fleet.TokenWords(n)+" "+tokenKinds[i])
		}
	}
	return strings.Join(parts, ", ")
}
