package tui

import (
	"fmt"
	"slices"
	"strconv"

	"director/internal/api"
	"director/internal/text"
	"director/internal/text/grid"
	"director/tui/internal/ui"
)

const (
	minWidthForFileList    = 110
	minWidthForLineNumbers = 44
)

func (d *diffPage) Layout(area grid.Grid) {
	v, body := &d.view, area.Below(1)
	d.titleArea, d.summaryArea, d.filesArea = area.Row(0), grid.Grid{}, grid.Grid{}
	if body.Height() > 2 {
		d.summaryArea, body = body.Row(0).Inset(2, 0), body.Below(1)
	}
	if body.Height() >= minRuledHeight {
		body = body.Below(1)
	}
	if area.Width() >= minWidthForFileList {
		d.filesArea = body.Part(0, 0, ui.Clamp(area.Width()/4, 28, 44), body.Height())
		body = body.After(d.filesArea.Width() + 1)
	}
	d.textArea, d.digits = body, 0
	if body.Width() >= minWidthForLineNumbers {
		d.digits = max(len(strconv.Itoa(v.highest)), 3) + 1
	}
	v.fit(max(body.Width()-d.gutterWidth()-1, 1), max(body.Height(), 1))
	d.firstFile = ui.ScrollTo(d.firstFile, v.currentFile()-1, v.currentFile()+1, max(d.filesArea.Height(), 3), len(v.files))
}

// gutterWidth counts the cursor's bar, the number, the sign and a space.
func (d *diffPage) gutterWidth() int { return d.digits + 3 }

func (d *diffPage) Draw() {
	d.drawTitle()
	d.drawSummary()
	d.drawFiles()
	v, g := &d.view, d.textArea
	first, last := d.selection()
	for y, row := range v.rows[min(v.top, len(v.rows)):min(v.top+v.height, len(v.rows))] {
		area, at := g.Part(0, y, g.Width()-1, 1), v.current()
		d.drawRow(area, row)
		inRange := d.rangeStart != noRange && row.comment == nil && row.line >= first && row.line <= last
		if inRange || row.line == at.line && row.comment == at.comment {
			if kind := v.lines[row.line].kind; row.comment == nil && (kind == addedLine || kind == removedLine) {
				area = area.Part(0, 0, max(d.digits, 1), 1)
			}
			d.Highlight(area)
		}
	}
	d.DrawScrollbar(g.After(g.Width()-1), v.top, len(v.rows)+v.spareRows())
}

func (d *diffPage) drawTitle() {
	s, against := d.owner(), " against "+text.Line(d.changes.Base)
	if d.changes.Since != "" {
		against = " since you looked at " + clockTime(d.lastLook.At, d.env.now())
	}
	branch := text.Line(d.changes.Branch)
	if d.commit != "" {
		branch = d.commit.Short()
	}
	d.titleArea.Fill(d.Rule.Style, "─")
	g, name := d.titleArea.Inset(1, 0), d.Text.Bold().Span(text.KeepEnds(s.Name+s.host.suffix(), d.titleArea.Width()-4))
	title := ui.Line{ui.Gap(1), name, d.Muted.Span(": " + branch + against), ui.Gap(1)}
	rd := renderer{Theme: d.Theme, board: d.hosts.board}
	long, short := rd.workLines(s)
	if marks := ui.FirstThatFits(g.Width()-title.Width()-3, long, short, nil); len(marks) > 0 {
		g = ui.WriteRight(g, slices.Concat(ui.Line{ui.Gap(1)}, marks, ui.Line{ui.Gap(1)})...)
	}
	ui.Write(g, ui.FirstThatFits(g.Width(), title, ui.Line{ui.Gap(1), name, d.Muted.Span(against), ui.Gap(1)})...)
}

// drawSummary names the current file too, where no list does.
func (d *diffPage) drawSummary() {
	c, v, g, gap := d.changes, &d.view, d.summaryArea, ui.Gap(2)
	var news ui.Line
	if n := len(v.comments); n > 0 {
		news = news.Add(gap, d.Accent.Span(ui.Plural(n, "comment")))
	}
	if c.Truncated {
		news = news.Add(gap, d.Warning.Span("only the start of a large diff"))
	}
	switch {
	case d.isOld():
		news = news.Add(gap, d.Warning.Span("out of date"))
	case c.Since == "" && !d.seenBefore:
		news = news.Add(gap, d.Accent.Span("changed since "+clockTime(d.lastLook.At, d.env.now())))
	case c.Since != "" && d.seenBefore:
		news = news.Add(gap, d.Faint.Span("nothing is newer than your last look"))
	}
	totals := ui.Join(gap, ui.Line{d.Text.Span(ui.Plural(c.FilesChanged, "file"))}, changedLines(d.Theme, c.Added, c.Removed))
	var sharers, shared ui.Line
	if others := d.hosts.board.listed(c.SharedWith); len(others) > 0 {
		sharers, shared = ui.Line{d.Warning.Span("checkout shared with " + namesOf(others))}, ui.Line{d.Warning.Span("shared checkout")}
	}
	totals = ui.Join(gap, totals, news)
	used := ui.Write(g, ui.FirstThatFits(g.Width(), ui.Join(gap, totals, sharers), ui.Join(gap, totals, shared), ui.Join(gap, news, shared))...)
	if g = g.After(used + 2); d.filesArea.Width() == 0 && len(v.files) > 1 {
		count := fmt.Sprintf("%d/%d", v.currentFile()+1, len(v.files))
		if room := g.Width() - len(count) - 1; room >= minFolderWidth {
			count = ui.ShortenPath(text.Line(v.files[v.currentFile()].Path), room) + " " + count
		}
		ui.WriteRight(g, ui.FirstThatFits(g.Width(), ui.Line{d.Faint.Span(count)}, nil)...)
	}
}

func (d *diffPage) drawFiles() {
	v, g := &d.view, d.filesArea
	if g.Width() == 0 {
		return
	}
	g.Part(g.Width()-1, 0, 1, g.Height()).Fill(d.Rule.Style, "│")
	comments := map[string]int{}
	for _, c := range v.comments {
		comments[c.Path]++
	}
	for y, file := range v.files[d.firstFile:min(d.firstFile+g.Height(), len(v.files))] {
		row := g.Part(0, y, g.Width()-1, 1)
		counts := changedLines(d.Theme, file.Added, file.Removed)
		if n := comments[file.Path]; n > 0 {
			counts = ui.Join(ui.Gap(1), ui.Line{d.Accent.Span(fmt.Sprintf("»%d", n))}, counts)
		}
		rest := ui.WriteRight(row.Inset(1, 0).After(1), counts...)
		ui.Write(rest, d.Muted.Span(ui.ShortenPath(text.Line(file.Path), rest.Width())))
		if d.firstFile+y == v.currentFile() {
			d.Highlight(row)
		}
	}
	d.DrawScrollbar(g.After(g.Width()-1), d.firstFile, len(v.files))
}

func (d *diffPage) drawRow(g grid.Grid, row diffRow) {
	l, words := d.view.lines[row.line], g.After(d.gutterWidth())
	switch {
	case row.comment != nil:
		g.Put(d.digits+1, 0, d.Accent.Style, "»")
		ui.Write(words, d.Accent.Span(row.words))
	case l.isCode():
		d.drawCode(g, l, row)
	case l.kind == fileHeading:
		rest := g.After(2)
		rest = rest.After(ui.Write(rest, d.Text.Bold().Span(l.text[row.from:row.to])) + 2)
		if counts := fileCounts(d.Theme, d.view.files[l.file].FileChange); row.to == len(l.text) && counts.Width() <= rest.Width() {
			if len(counts) > 0 {
				rest = rest.After(ui.Write(rest, counts...) + 1)
			}
			rest.Fill(d.Rule.Style, "─")
		}
	default:
		ui.Write(words, d.Faint.Span(l.text[row.from:row.to]))
	}
}

// drawCode gives a changed line a background. In a theme that has none, the line's colour says it, and not the syntax.
func (d *diffPage) drawCode(g grid.Grid, l patchLine, row diffRow) {
	ink, band := d.Faint, ui.Ink{}
	switch l.kind {
	case addedLine:
		ink, band = d.Added, d.AddedBand
	case removedLine:
		ink, band = d.Removed, d.RemovedBand
	}
	if d.digits > 0 && row.starts() {
		ui.WriteRight(g.Part(0, 0, d.digits, 1), d.Faint.Span(strconv.Itoa(l.number)))
	}
	if row.starts() {
		g.Put(d.digits+1, 0, ink.Bold().Style, string(l.kind))
	} else {
		g.Put(d.digits+1, 0, ink.Style, "…")
	}
	code := codeSpans(d.Theme, l, row.from, row.to)
	if l.kind != keptLine && band.Style.Fg == nil {
		code = ui.Line{ink.Span(code.String())}
	}
	ui.Write(g.After(d.gutterWidth()), code...)
	if band.Style.Fg != nil {
		d.Tint(g.After(d.digits+1), band)
	}
}

func changedLines(t *ui.Theme, added, removed int) ui.Line {
	var counts ui.Line
	if added > 0 {
		counts = ui.Line{t.Added.Span(fmt.Sprintf("+%d", added))}
	}
	if removed > 0 {
		counts = counts.Add(ui.Gap(1), t.Removed.Span(fmt.Sprintf("−%d", removed)))
	}
	return counts
}

func fileCounts(t *ui.Theme, file api.FileChange) ui.Line {
	counts := changedLines(t, file.Added, file.Removed)
	if file.Binary {
		counts = ui.Line{t.Faint.Span("binary")}
	}
	if file.Untracked {
		counts = counts.Add(ui.Gap(1), t.Faint.Span("untracked"))
	}
	return counts
}
