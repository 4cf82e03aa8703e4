package tui

import (
	"cmp"
	"slices"
	"sort"

	"github.com/charmbracelet/x/ansi"

	"director/internal/api"
	"director/tui/internal/reviews"
	"director/tui/internal/ui"
)

// diffView is a patch and its comments as rows of the screen, with a cursor.
type diffView struct {
	*patch
	// comments are in the order of the patch.
	comments []placedComment
	rows     []diffRow

	width, height int
	top, cursor   int
}

// placedComment is a comment whose place is as the patch has it.
type placedComment struct {
	reviews.Comment
	line int
	// adrift means that its code is not in the patch.
	adrift bool
}

// diffRow is some bytes of a line of the patch, or a row of a comment under that line.
type diffRow struct {
	line, from, to int
	comment        *placedComment
	words          string
}

// starts reports whether the row is the first of its line or its comment.
func (r diffRow) starts() bool { return r.from == 0 }

// setComments keeps the cursor on its line.
func (v *diffView) setComments(comments []reviews.Comment) {
	v.comments = nil
	for _, c := range comments {
		if v.fileAt(c.Path) < 0 {
			v.addFile(api.FileChange{Path: c.Path})
			v.add(remarkLine, 0, "It is not in this diff.")
		}
		line, place, found := v.find(c.Place)
		c.Place = place
		v.comments = append(v.comments, placedComment{c, line, !found})
	}
	slices.SortStableFunc(v.comments, func(a, b placedComment) int { return cmp.Compare(a.line, b.line) })
	v.wrap()
}

func (v *diffView) fit(width, height int) {
	if v.height = height; width != v.width {
		v.width = width
		v.wrap()
	}

	v.top = ui.ScrollTo(v.top, v.cursor-v.margin(), v.cursor+v.margin(), height, len(v.rows)+v.spareRows())
}

// spareRows is the blank rows that let the last file of a long diff reach the top.
func (v *diffView) spareRows() int {
	if len(v.rows) <= v.height {
		return 0
	}
	return max(v.height-(len(v.rows)-v.rowOf(v.files[len(v.files)-1].first))-v.margin(), 0)
}

// wrap breaks long lines, so that a reviewer sees all of them.
func (v *diffView) wrap() {
	was, fromTop, comments := v.current(), v.cursor-v.top, v.comments
	v.rows = make([]diffRow, 0, len(v.lines))
	for i, l := range v.lines {
		for from := 0; from == 0 || from < len(l.text); {
			to := from + bytesThatFit(l.text[from:], v.width)
			v.rows = append(v.rows, diffRow{line: i, from: from, to: to})
			from = max(to, 1)
		}
		for ; len(comments) > 0 && comments[0].line == i; comments = comments[1:] {
			for n, row := range ui.Wrap(ui.Span{Text: comments[0].shownText()}, v.width) {
				v.rows = append(v.rows, diffRow{line: i, from: n, comment: &comments[0], words: row.String()})
			}
		}
	}
	v.cursor = v.rowOf(was.line)
	v.top = v.cursor - fromTop
}

func (c placedComment) shownText() string {
	switch {
	case c.adrift:
		return "On " + c.String() + ", which is not here any more:\n" + c.Quote[len(c.Quote)-1] + "\n" + c.Text
	case len(c.Quote) > 1:
		return "On " + ui.Plural(len(c.Quote), "line") + ": " + c.Text
	default:
		return c.Text
	}
}

// bytesThatFit is at least one character, however narrow the row. Code breaks anywhere, so that its spaces stay.
func bytesThatFit(text string, width int) int {
	if len(text) <= width {
		return len(text)
	}
	for at := 0; at < len(text); {
		_, columns, size, _ := ansi.DecodeSequence(text[at:], ansi.NormalState, nil)
		if width -= columns; width < 0 && at > 0 {
			return at
		}
		at += max(size, 1)
	}
	return len(text)
}

func (v *diffView) current() diffRow {
	if v.cursor >= len(v.rows) {
		return diffRow{}
	}
	return v.rows[v.cursor]
}

func (v *diffView) currentFile() int { return v.lines[v.current().line].file }

// rowOf is the first row of a line.
func (v *diffView) rowOf(line int) int {
	return sort.Search(len(v.rows)-1, func(i int) bool { return v.rows[i].line >= line })
}

// seek moves to the next (1) or previous (-1) row that passes a test, if there is one.
func (v *diffView) seek(direction int, test func(diffRow) bool) bool {
	for i := v.cursor + direction; i >= 0 && i < len(v.rows); i += direction {
		if test(v.rows[i]) {
			v.cursor = i
			return true
		}
	}
	return false
}

// step moves by a line. It stops within one that is long, so that no row is passed unseen.
func (v *diffView) step(direction int) {
	rows := 0
	moved := v.seek(direction, func(r diffRow) bool {
		rows++
		return v.lines[r.line].kind != gapLine && (r.starts() || rows >= v.height/2)
	})
	if !moved && direction > 0 {
		v.cursor = len(v.rows) - 1
	}
}

func (v *diffView) scrollBy(rows int) {
	v.top, v.cursor = v.top+rows, ui.Clamp(v.cursor+rows, 0, len(v.rows)-1)
}

// jump goes to the next or previous heading of a kind, and shows it at the top.
func (v *diffView) jump(direction int, kind lineKind) {
	if v.seek(direction, func(r diffRow) bool { return r.starts() && r.comment == nil && v.lines[r.line].kind == kind }) {
		v.top = v.cursor
	}
}

func (v *diffView) showFile(file int) {
	v.cursor = v.rowOf(v.files[file].first)
	v.top = v.cursor
}

// margin is the rows that stay in view on either side of the cursor.
func (v *diffView) margin() int { return min(2, (v.height-1)/2) }
