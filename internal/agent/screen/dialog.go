package screen

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Option is one of a dialog's choices.
type Option struct {
	// Number is the one on screen, or the option's place where it shows none.
	Number int    `json:"number"`
	Label  string `json:"label"`
	// Detail is the option's description, or the rest of a label that wrapped.
	Detail   string `json:"detail,omitempty"`
	Selected bool   `json:"selected,omitempty"`
	// FreeText marks the option that asks for an answer to be typed.
	FreeText bool `json:"free_text,omitempty"`
	// Keys choose the option, by tmux's names. There are none if the screen does not tell how.
	Keys []string `json:"-"`
}

func (d DialogForm) find(lines []styled) styled {
	top := len(lines) - 1
	for top > 0 && !d.Top.matches(lines[top].text) {
		top--
	}
	var inside []styled
	for _, line := range lines[max(top, 0):] {
		inside = append(inside, line.blank(d.Frame))
	}
	return join(trimBottom(inside))
}

func (d DialogForm) describe(reading *Reading, rule Rule, dialog styled) {
	found := lastMenu(cmp.Or(rule.Option, d.Option), dialog)
	above := dialog.text
	if len(found) > 0 {
		above = above[:found[0].start]
	}
	reading.Text, reading.Question = tidy(above), gist(rule.Question, above)
	markHighlighted(found)
	for i := range found {
		found[i].FreeText = cmp.Or(rule.FreeText, d.FreeText).matches(found[i].Label)
	}
	for i, option := range found {
		option.Keys = d.keysFor(found, i, rule)
		reading.Options = append(reading.Options, option.Option)
	}
	if button := rule.Button; button.Key != "" {
		number := 1
		if len(found) > 0 {
			number += found[len(found)-1].Number
		}
		reading.Options = append(reading.Options, Option{Number: number, Label: button.Label, Keys: []string{button.Key}})
	}
}

// tidy drops the margin that all lines share, and makes one blank line of any rules and blank lines.
func tidy(text string) string {
	var lines []string
	margin := len(text)
	for line := range strings.SplitSeq(text, "\n") {
		// U+2500 to U+259F are lines and blocks.
		if strings.ContainsFunc(line, func(r rune) bool { return r != ' ' && (r < '\u2500' || r > '\u259f') }) {
			margin = min(margin, len(line)-len(strings.TrimLeft(line, " ")))
			lines = append(lines, strings.TrimRight(line, " "))
		} else if len(lines) > 0 && lines[len(lines)-1] != "" {
			lines = append(lines, "")
		}
	}
	for i, line := range lines {
		lines[i] = line[min(margin, len(line)):]
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

func gist(question Pattern, text string) string {
	matches := question.all(text)
	if len(matches) == 0 {
		return oneLine(text)
	}
	var parts []string
	for span := range slices.Chunk(matches[0][2:], 2) {
		if span[0] < span[1] {
			parts = append(parts, oneLine(text[span[0]:span[1]]))
		}
	}
	return strings.Join(parts, ": ")
}

// shownOption is an option with where and how it is drawn.
type shownOption struct {
	Option
	start    int
	numbered bool
	look     style
}

// lastMenu finds the lowest run of options: a list in the question is no part of the menu.
func lastMenu(p Pattern, dialog styled) []shownOption {
	var menu []shownOption
	matches := p.all(dialog.text)
	apart := false
	for i, match := range matches {
		group := func(name string) styled { return dialog.slice(p.group(match, name)) }
		label := group("label")
		if label.text == "" {
			continue
		}
		number, err := strconv.Atoi(group("number").text)
		numbered := err == nil
		if len(menu) > 0 && (numbered && number != menu[len(menu)-1].Number+1 || !numbered && apart) {
			menu = nil
		}
		if !numbered {
			number = len(menu) + 1
		}
		next := len(dialog.text)
		if i+1 < len(matches) {
			next = matches[i+1][0]
		}
		var detail string
		detail, _, apart = strings.Cut(dialog.text[match[1]:next], "\n\n")
		if !numbered {
			detail = ""
		}
		name, column, _ := strings.Cut(label.text, "  ")
		if group("ticked").text != "" {
			name = "[✔] " + name
		}
		menu = append(menu, shownOption{
			Option: Option{Number: number, Label: name, Detail: oneLine(column + detail), Selected: group("selected").text != ""},
			start:  match[0], numbered: numbered, look: label.styles[0],
		})
	}
	return menu
}

func selected(menu []shownOption) int {
	return slices.IndexFunc(menu, func(o shownOption) bool { return o.Selected })
}

// markHighlighted selects, in a menu with no marker, the one option that looks unlike the others.
func markHighlighted(menu []shownOption) {
	alike := map[style]int{}
	for _, option := range menu {
		alike[option.look]++
	}
	if selected(menu) >= 0 || len(menu) < 3 || len(alike) != 2 {
		return
	}
	for i, option := range menu {
		menu[i].Selected = alike[option.look] == 1
	}
}

// keysFor prefers the digit, which would do no harm if the dialog closed before it arrived.
// It would be text, though, in an option that is open for typing.
func (d DialogForm) keysFor(menu []shownOption, wanted int, rule Rule) []string {
	option, at, last := menu[wanted], selected(menu), cmp.Or(rule.Toggle, "Enter")
	switch typing := at >= 0 && menu[at].FreeText; {
	case option.FreeText && d.FreeTextKey != "":
		last = d.FreeTextKey
	case option.FreeText && typing:
		last = "End"
	case option.numbered && option.Number <= 9 && !typing && !rule.Confirm && rule.Toggle == "":
		return []string{strconv.Itoa(option.Number)}
	}
	if at < 0 {
		return nil
	}
	back, forth := "Up", "Down"
	if rule.Across {
		back, forth = "Left", "Right"
	}
	moves := slices.Repeat([]string{forth}, max(wanted-at, 0))
	moves = append(moves, slices.Repeat([]string{back}, max(at-wanted, 0))...)
	return append(moves, last)
}
