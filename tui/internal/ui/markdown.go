package ui

import (
	"regexp"
	"strings"
)

var (
	heading  = regexp.MustCompile(`^#{1,6} +`)
	listItem = regexp.MustCompile(`^( *)([-*+]|\d{1,9}[.)]) +`)
)

// Markdown lays out text with its headings, lists, quotations, bold words and code. It keeps every
// line's end, and shows all else as it was written. The matches are offsets in the source.
func (t *Theme) Markdown(source string, width int, matches [][]int) (rows []Line) {
	m, fence := marker{theme: t, matches: matches}, ""
	for line := range strings.SplitSeq(source, "\n") {
		end := m.at + len(line) + len("\n")
		switch trimmed := strings.TrimSpace(line); {
		case fence == "" && fenceOf(trimmed) != "":
			fence = fenceOf(trimmed)
			if language := strings.TrimLeft(trimmed, fence[:1]); language != "" {
				m.skip(strings.LastIndex(line, language))
				rows = append(rows, WrapLine(m.add(nil, t.Faint.Span(language)), width, nil, nil)...)
			}
		case fence != "" && strings.HasPrefix(trimmed, fence) && trimmed == fenceOf(trimmed):
			fence = ""
		case fence != "":
			bar := Line{t.Rule.Span("│"), Gap(1)}
			rows = append(rows, WrapLine(m.add(nil, t.Text.Span(line)), width, bar, bar)...)
		default:
			rows = append(rows, m.prose(line, width)...)
		}
		m.at = end
	}
	return rows
}

// fenceOf is the marks with which a line opens or closes a block of code, if it does.
func fenceOf(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	rest := strings.TrimLeft(line, line[:1])
	if strings.Contains(rest, "`") {
		return ""
	}
	return line[:len(line)-len(rest)]
}

func (m *marker) prose(line string, width int) []Line {
	t := m.theme
	var lead, hang Line
	ink, marks := t.Text, heading.FindString(line)
	switch item := listItem.FindStringSubmatch(line); {
	case marks != "":
		ink = t.Text.Bold()
	case item != nil:
		bullet := item[2]
		if len(bullet) == 1 {
			bullet = "•"
		}
		marks, lead = item[0], Line{Gap(min(len(item[1]), width/3)), t.Muted.Span(bullet), Gap(1)}
		hang = Line{Gap(lead.Width())}
	case strings.HasPrefix(line, "> "), line == ">":
		ink, marks, lead = t.Muted, line[:min(len(line), 2)], Line{t.Rule.Span("│"), Gap(1)}
		hang = lead
	}
	m.skip(len(marks))
	return WrapLine(m.inline(nil, line[len(marks):], ink), width, lead, hang)
}

// inline appends text with its code and its bold words. Marks that are never closed stay as they are.
func (m *marker) inline(l Line, text string, ink Ink) Line {
	for {
		at := strings.IndexAny(text, "`*")
		if at < 0 {
			return m.add(l, ink.Span(text))
		}
		after := strings.TrimLeft(text[at:], text[at:at+1])
		marks := text[at : len(text)-len(after)]
		inside, rest, closed := strings.Cut(after, marks)
		isCode := marks[0] == '`'
		// In 2**8 and src/**/a.go the stars are no marks.
		isBold := marks == "**" && inside == strings.TrimSpace(inside) && (at == 0 || strings.ContainsAny(text[at-1:at], " ([\"'"))
		if !closed || !isCode && !isBold {
			l, text = m.add(l, ink.Span(text[:at+len(marks)])), after
			continue
		}
		l = m.add(l, ink.Span(text[:at]))
		m.skip(len(marks))
		if isCode {
			l = m.add(l, m.theme.Accent.Span(inside))
		} else {
			l = m.inline(l, inside, ink.Bold())
		}
		m.skip(len(marks))
		text = rest
	}
}
