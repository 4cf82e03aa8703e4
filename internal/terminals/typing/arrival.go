package typing

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"director/internal/text"
)

// folded is what an agent shows in place of part of a paste, such as "[Pasted text #1 +30 lines]" or
// "[Image #2]". Its start may have scrolled out of the box.
var folded = regexp.MustCompile(`\[[^\[\]]*\]|^[^\[\]]*\]`)

// A part of a prompt passes for the whole only in a box that is full enough to have scrolled.
const leastScrolledDraft = 20

// shows reports whether the input box holds the prompt, and nothing else.
func (s view) shows(prompt string) bool { return isPasteOf(s.reading.Draft, prompt) }

// isPasteOf allows for all that agents do to a paste. They wrap it, scroll it, fold and renumber parts,
// draw marks beside it, quote paths, normalise accents and reorder right-to-left script. So only
// letters and digits are compared, and the order of only those of ASCII.
func isPasteOf(draft, prompt string) bool {
	if draft == "" {
		return false
	}
	prompt = norm.NFKD.String(prompt)
	parts := folded.Split(norm.NFKD.String(draft), -1)
	if strings.ContainsFunc(strings.Join(parts, ""), func(r rune) bool { return isAlphanumeric(r) && !strings.ContainsRune(prompt, r) }) {
		return false
	}
	if strings.ContainsFunc(prompt, func(r rune) bool { return unicode.In(r, unicode.Hebrew, unicode.Arabic) }) {
		return true
	}
	whole, last := ordered(prompt), ordered(parts[len(parts)-1])
	if len(parts) == 1 {
		return last == whole || strings.HasSuffix(whole, last) && (len(draft) >= leastScrolledDraft || strings.Contains(draft, "\n"))
	}
	for _, part := range parts {
		if !strings.Contains(whole, ordered(part)) {
			return false
		}
	}
	// A picture's place can be moved to the front.
	return strings.HasSuffix(whole, last) || strings.HasPrefix(whole, last)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func ordered(s string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !isAlphanumeric(r) {
			return -1
		}
		return r
	}, s)
}

// gained reports whether a screen shows the end of some text, or a fold, once more than it did before.
func (s view) gained(pasted string, before view) bool {
	const enough = 8
	end := ordered(norm.NFKD.String(pasted))
	end = end[max(len(end)-enough, 0):]
	now, was := text.Plain(strings.Join(s.lines, "")), text.Plain(strings.Join(before.lines, ""))
	count := func(screen string) int { return strings.Count(ordered(norm.NFKD.String(screen)), end) }
	return end == "" && now != was || count(now) > count(was) || strings.Count(now, "[Pasted") > strings.Count(was, "[Pasted")
}
