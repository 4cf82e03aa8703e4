package grid

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/cellbuf"
)

// Parse returns the screen that text with colour sequences would draw. As on a terminal, a colour
// that one line leaves open goes on in the next.
func Parse(text string, width, height int) Grid {
	g := New(width, height)
	var style Style
	for y, line := range strings.Split(text, "\n") {
		_, style = g.put(0, y, style, line)
	}
	return g
}

func readStyle(sequence string, style *Style) {
	parser := ansi.GetParser()
	defer ansi.PutParser(parser)
	parser.Parse([]byte(sequence))
	if ansi.Cmd(parser.Command()) == 'm' {
		cellbuf.ReadStyle(parser.Params(), style)
	}
}

func combining(character string) bool {
	r, _ := utf8.DecodeRuneInString(character)
	return unicode.Is(unicode.M, r)
}

// String is g's text, without styles or trailing blanks.
func (g Grid) String() string {
	lines := make([]string, g.Height())
	for y := range lines {
		var line strings.Builder
		for x := range g.Width() {
			line.WriteString(g.At(x, y).Text)
		}
		lines[y] = strings.TrimRight(line.String(), " ")
	}
	return strings.Join(lines, "\n")
}

// Encoder writes screens for one kind of terminal.
type Encoder struct {
	Colours colorprofile.Profile
	// StandIns replaces characters with others of the same width.
	StandIns map[string]string

	sequences map[Style]string
}

// maxSequences bounds the cache, since a program may print any number of colours.
const maxSequences = 4096

// Encode returns what draws each row of a whole screen over whatever was there, given a cursor at
// the row's start.
func (e *Encoder) Encode(g Grid) []string {
	rows := make([]string, g.Height())
	var row []byte
	for y := range rows {
		row = e.appendRow(row[:0], g.line(y))
		rows[y] = string(row)
	}
	return rows
}

func (e *Encoder) appendRow(row []byte, cells []Cell) []byte {
	end := len(cells)
	for end > 0 && cells[end-1] == (Cell{Text: " "}) {
		end--
	}
	var pen Style
	for x, cell := range cells[:end] {
		if cell.Style != pen {
			pen = cell.Style
			row = append(row, e.sequence(pen)...)
		}
		wide := x+1 < len(cells) && cells[x+1].Text == ""
		switch {
		case len(cell.Text) <= 1:
			row = append(row, cell.Text...)
		case e.StandIns[cell.Text] != "":
			row = append(row, e.StandIns[cell.Text]...)
		case wide:
			row = appendDoubtful(row, cell.Text, x, 2)
		case utf8.RuneCountInString(cell.Text) > 1:
			row = appendDoubtful(row, cell.Text, x, 1)
		default:
			row = append(row, cell.Text...)
		}
	}
	row = append(row, ansi.ResetStyle...)
	if end < len(cells) {
		row = append(row, ansi.EraseLineRight...)
	}
	return row
}

// appendDoubtful draws a character whose width terminals disagree on, and then puts the cursor
// where it belongs, so that the rest of the row stays in its columns.
func appendDoubtful(row []byte, character string, x, width int) []byte {
	return append(row, ansi.EraseCharacter(width)+character+ansi.CursorHorizontalAbsolute(x+width+1)...)
}

func (e *Encoder) sequence(style Style) string {
	sequence, known := e.sequences[style]
	if !known {
		if e.sequences == nil || len(e.sequences) >= maxSequences {
			e.sequences = map[Style]string{}
		}
		sequence = ansi.ResetStyle
		if shown := cellbuf.ConvertStyle(style, e.Colours); !shown.Empty() {
			sequence += shown.Sequence()
		}
		e.sequences[style] = sequence
	}
	return sequence
}
