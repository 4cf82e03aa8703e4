package tui

import (
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

// maxPageWidth keeps lines short enough to read.
const maxPageWidth = 112

// pageColumn is the part of a page's area that has its text, with a column for the selection on the left and one to spare on the right.
func pageColumn(area grid.Grid) grid.Grid { return area.Inset(max(area.Width()-maxPageWidth, 0)/2, 0) }

// drawPageTitle draws a rule with a title over the text's first column, and a remark where that fits.
func drawPageTitle(t *ui.Theme, row grid.Grid, title ui.Line, remark ui.Span) {
	row.Fill(t.Rule.Style, "─")
	g := pageColumn(row).Inset(1, 0)
	if remark.Text != "" && g.Width()-remark.Width() >= min(title[0].Width(), minFolderWidth)+4 {
		g = ui.WriteRight(g, ui.Gap(1), remark, ui.Gap(1))
	}
	title = ui.FirstThatFits(g.Width()-2, title, title[:1])
	g.Put(ui.Write(g, append(ui.Line{ui.Gap(1)}, title...)...), 0, grid.Style{}, " ")
}

func (r *reader) Layout(area grid.Grid) {
	r.titleArea, r.textArea = area.Row(0), pageColumn(area.Below(1))
	style := blockStyle{Theme: *r.Theme, width: max(r.textArea.Width()-3, 1)}
	if r.find != nil {
		style.query = r.find.query
	}
	r.view.fit(style, max(r.textArea.Height(), 1))
	if r.seek != nil && r.jump == nil && r.seek() {
		r.seek = nil
	}
	// The last row in memory is not always the conversation's.
	r.view.atEnd = r.view.atEnd && !r.transcript.more
}

func (r *reader) Draw() {
	title := ui.Line{r.Text.Bold().Span(r.name)}
	kind := string(r.agent)
	if r.scrollback {
		kind = "scrollback"
	}
	for _, part := range []string{kind, r.host.suffix()} {
		title = title.Add(r.Faint.Span(" · "), r.Muted.Span(part))
	}
	drawPageTitle(r.Theme, r.titleArea, title, r.remark())

	v, g := &r.view, r.textArea
	words := g.Part(2, 0, g.Width()-3, g.Height())
	if len(v.blocks) == 0 {
		ui.WriteLines(words.Below(g.Height()/4), ui.Wrap(r.whyEmpty(), words.Width()))
		return
	}
	for _, b := range v.blocks[v.indexAt(v.top) : v.indexAt(v.top+v.height-1)+1] {
		for row := max(b.top, v.top); row < min(b.bottom(), v.top+v.height); row++ {
			line := b.rows[row-b.top]
			if r.find != nil && r.find.at == (place{b.id, row - b.top}) {
				line = r.Emphasize(line)
			}
			ui.Write(words.Row(row-v.top), line...)
		}
	}
	if b := v.current(); !r.scrollback {
		first := max(b.top-v.top, 0)
		g.Part(0, first, 1, b.bottom()-v.top-first).Fill(r.Rule.Style, "▌")
		g.Put(0, first, r.Accent.Style, "▌")
	}
	if r.transcript.start == 0 && !r.transcript.more {
		r.DrawScrollbar(g.After(g.Width()-1), v.top, v.totalRows())
	}
}

func (r *reader) whyEmpty() ui.Span {
	switch {
	case r.problem != nil:
		return r.Warning.Span(refusalText(r.problem))
	case r.jump != nil, r.stopLoading != nil:
		return ui.Span{}
	default:
		return r.Faint.Span("Nothing has been said yet.")
	}
}

// remark says where in the conversation the reader is.
func (r *reader) remark() ui.Span {
	switch b, s := r.view.current(), r.owner(); {
	case r.leftBehind:
		return r.Accent.Span("a newer conversation: " + r.Keys.Label(ui.MoveBottom))
	case r.find != nil && !r.view.atEnd && !r.scrollback:
		return r.Muted.Span(r.find.progress(b.Position))
	case r.view.atEnd && s != nil && s.live() && r.tracksSession:
		return r.Faint.Span("following")
	case b.Time.IsZero():
		return ui.Span{}
	default:
		return r.Faint.Span(clockTime(b.Time, r.env.now()))
	}
}
