package screen

import (
	"slices"
	"strings"
)

// statusLines bounds the Above region: what an agent says about its turn is near the box.
const statusLines = 20

// box is a screen cut around its input box.
type box struct{ above, text, footer styled }

// find looks for the lowest box that has no more than a footer below it.
func (b InputBox) find(lines []styled) (box, bool) {
	// A box can end in an empty line, which a capture leaves out.
	lines = append(slices.Clip(lines), styled{})
	below := 0
	for bottom := len(lines) - 1; bottom >= 0 && below <= b.Footer; bottom-- {
		if b.Bottom.matches(lines[bottom].text) {
			if found, ok := b.endingAt(lines, bottom); ok {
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

func (b InputBox) endingAt(lines []styled, bottom int) (box, bool) {
	end := bottom
	for b.Caption && end > 0 {
		end--
		if line := lines[end].text; b.Margin.end(line) == len(line) {
			break
		}
	}
	first := end - 1
	// Top can look like an empty line of text, so the box reaches as high as it can.
	top := -1
	for ; first > 0; first-- {
		if b.Prompt.matches(lines[first].text) && b.Top.matches(lines[first-1].text) {
			top = first - 1
		}
		if !b.Margin.matches(lines[first].text) {
			break
		}
	}
	if top < 0 {
		return box{}, false
	}
	text := []styled{lines[top+1].from(b.Prompt.end(lines[top+1].text))}
	for _, line := range lines[top+2 : end] {
		text = append(text, line.from(b.Margin.end(line.text)))
	}
	above := trimBottom(lines[:top])
	return box{
		above:  join(above[max(0, len(above)-statusLines):]),
		text:   join(text),
		footer: join(trimBottom(lines[bottom+1:])),
	}, true
}

func (b InputBox) draft(text styled) string {
	if text.faint() || b.Placeholder.matches(oneLine(text.text)) {
		return ""
	}
	return strings.TrimSpace(text.text)
}
