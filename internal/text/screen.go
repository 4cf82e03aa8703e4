package text

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/cellbuf"
)

// lineDrawing is the characters that a terminal shows between SO and SI.
var lineDrawing = strings.NewReplacer("j", "┘", "k", "┐", "l", "┌", "m", "└", "n", "┼", "q", "─", "t", "├", "u", "┤", "v", "┴", "w", "┬", "x", "│")

// maxSeparators leaves room for a style with three colours, and keeps within the parameters that the parser has room for.
const maxSeparators = 30

// Screen makes captured lines safe to draw one by one: each has only text and colours, opens the
// colours that it needs and closes them. Empty lines at the bottom are dropped.
func Screen(captured []string) []string {
	parser := ansi.GetParser()
	defer ansi.PutParser(parser)
	lines := make([]string, 0, len(captured))
	filled := 0
	var pen cellbuf.Style
	drawing := false
	for _, rest := range captured {
		var line strings.Builder
		var shown cellbuf.Style
		for rest != "" {
			if n := textLength(rest); n > 0 {
				if !pen.Equal(&shown) {
					line.WriteString(closing(shown))
					if !pen.Empty() {
						line.WriteString(pen.Sequence())
					}
					shown = pen
				}
				if drawing {
					line.WriteString(lineDrawing.Replace(Plain(rest[:n])))
				} else {
					line.WriteString(Plain(rest[:n]))
				}
				rest = rest[n:]
				continue
			}
			sequence, _, n, _ := ansi.DecodeSequence(rest, ansi.NormalState, nil)
			rest = rest[max(n, 1):]
			switch {
			case sequence == "\x0e" || sequence == "\x0f":
				drawing = sequence == "\x0e"
			case ansi.HasCsiPrefix(sequence) && strings.Count(sequence, ";")+strings.Count(sequence, ":") <= maxSeparators:
				ansi.DecodeSequence(sequence, ansi.NormalState, parser)
				if parser.Command() == 'm' {
					cellbuf.ReadStyle(parser.Params(), &pen)
				}
			}
		}
		line.WriteString(closing(shown))
		lines = append(lines, line.String())
		if line.Len() > 0 {
			filled = len(lines)
		}
	}
	return lines[:filled]
}

func closing(style cellbuf.Style) string {
	if style.Empty() {
		return ""
	}
	return ansi.ResetStyle
}

func textLength(s string) int {
	if n := strings.IndexAny(s, "\x1b\x0e\x0f"); n >= 0 {
		return n
	}
	return len(s)
}
