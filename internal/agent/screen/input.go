package screen

import (
	"slices"
	"strings"
)

// statusLines bounds the Above region: what an agent says about its turn is near the box.
const statusLines = 20

// Cursor is where a terminal's cursor is, in cells from the top left.
type Cursor struct {
	Row, Column int
	Shown       bool
}

// box is where the input box is among a screen's lines.
type box struct {
	lines []styled
	// The text is the lines from first up to end. A caption may follow it, up to bottom.
	first, end, bottom int
	// bordered is false for a box that only the cursor has given away.
	bordered bool
}

// locate finds the box that has the cursor, or else the lowest. The cursor may be nil.
func (b InputBox) locate(lines []styled, cursor *Cursor) (_ box, found bool) {
	// A box can end in an empty line, which a capture leaves out.
	lines = append(slices.Clip(lines), styled{})
	lowest, found := b.lowest(lines)
	if bare, ok := b.bare(lines, cursor); ok && !found {
		return bare, true
	}
	if !b.tellsByCursor(cursor) || found && b.hasCursor(lowest, cursor) {
		return lowest, found
	}
	if around, ok := b.around(lines, cursor.Row); ok && b.hasCursor(around, cursor) {
		return around, true
	}
	return lowest, found
}

func (b InputBox) tellsByCursor(cursor *Cursor) bool { return b.Cursor != "" && cursor != nil }

func (b InputBox) hasCursor(found box, cursor *Cursor) bool {
	return b.tellsByCursor(cursor) && found.first <= cursor.Row && cursor.Row < found.end && (cursor.Shown || b.Cursor == HiddenCursor)
}

// lowest looks for a box between borders that has no more than a footer below it.
func (b InputBox) lowest(lines []styled) (box, bool) {
	below := 0
	for bottom := len(lines) - 1; bottom >= 0 && below <= b.Footer; bottom-- {
		if b.Bottom.matches(lines[bottom].text) {
			if found, ok := b.endingAt(lines, bottom, b.Top.matches); ok {
				found.bordered = true
				return found, true
			}
		}
		if b.NotFooter.matches(lines[bottom].text) {
			break
		}
		if lines[bottom].text != "" {
			below++
		}
	}
	return box{}, false
}

// bare looks for a box as it is drawn for a screen reader: a sign and the text, which end the screen at the cursor.
func (b InputBox) bare(lines []styled, cursor *Cursor) (box, bool) {
	end := len(lines) - 1
	if cursor == nil || cursor.Row != end-1 {
		return box{}, false
	}
	for row := cursor.Row; row > 0; row-- {
		if b.Bare.matches(lines[row].text) {
			return box{lines: lines, first: row, end: end, bottom: end}, true
		}
	}
	return box{}, false
}

// around looks for a box at a row, whatever is below it. A theme may have taken its borders away.
func (b InputBox) around(lines []styled, row int) (box, bool) {
	if row >= len(lines) {
		lines = append(lines, make([]styled, row+1-len(lines))...)
	}
	lines = append(lines, styled{})
	below := func(ends func(string) bool) int {
		return row + 1 + slices.IndexFunc(lines[row+1:], func(line styled) bool { return ends(line.text) })
	}
	bottom := below(func(line string) bool { return b.Bottom.matches(line) || !b.Margin.matches(line) })
	hasBorder := bottom > row && b.Bottom.matches(lines[bottom].text)
	if !hasBorder {
		bottom = below(func(line string) bool { return line == "" || !b.Margin.matches(line) })
	}
	found, ok := b.endingAt(lines, bottom, func(string) bool { return true })
	found.bordered = ok && hasBorder && lines[bottom].text != ""
	return found, ok
}

func (b InputBox) endingAt(lines []styled, bottom int, isTop func(string) bool) (box, bool) {
	found := box{lines: lines, end: bottom, bottom: bottom}
	if b.Caption {
		empty := func(line styled) bool { return b.Margin.end(line.text) == len(line.text) }
		for found.end > 0 && empty(lines[found.end-1]) {
			found.end--
		}
		for found.end > 0 && !empty(lines[found.end-1]) {
			found.end--
		}
		found.end--
	}
	// The top can look like an empty line of text, so the box reaches as high as it can.
	for row := found.end - 1; row > 0; row-- {
		// In a box with no margin, only the border ends the text.
		if lines[row].text != "" && b.Bottom.matches(lines[row].text) {
			break
		}
		if b.Prompt.matches(lines[row].text) && isTop(lines[row-1].text) {
			found.first = row
		}
		if !b.Margin.matches(lines[row].text) {
			break
		}
	}
	return found, found.first > 0
}

// regions cuts the screen around the box.
func (b InputBox) regions(found box) map[Region]styled {
	above := trimBottom(found.lines[:found.first-1])
	return map[Region]styled{
		Above:  join(above[max(0, len(above)-statusLines):]),
		Box:    join(found.lines[found.first:found.bottom]),
		Input:  join(b.withoutMargins(found.lines[found.first:found.end])),
		Footer: join(trimBottom(found.lines[found.bottom+1:])),
	}
}

func (b InputBox) withoutMargins(lines []styled) []styled {
	text := []styled{lines[0].from(max(b.Prompt.end(lines[0].text), b.Bare.end(lines[0].text)))}
	for _, line := range lines[1:] {
		text = append(text, line.from(b.Margin.end(line.text)))
	}
	return text
}

// draft is what has been typed into the box. No placeholder is ever left of the cursor.
func (b InputBox) draft(found box, text styled, cursor *Cursor) string {
	if !b.typedBefore(found, cursor) && (text.faint() || b.Tinted && text.tinted() || b.Placeholder.matches(oneLine(text.text))) {
		return ""
	}
	// A cursor at the end of a line may be drawn with a space of no width.
	return strings.TrimSpace(strings.ReplaceAll(text.text, "\u200b", ""))
}

func (b InputBox) typedBefore(found box, cursor *Cursor) bool {
	if !b.hasCursor(found, cursor) {
		return false
	}
	before := slices.Clone(found.lines[found.first : cursor.Row+1])
	before[len(before)-1] = before[len(before)-1].leftOf(cursor.Column)
	return strings.TrimSpace(join(b.withoutMargins(before)).text) != ""
}
