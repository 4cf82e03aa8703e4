package fleet

import (
	"regexp"
	"slices"
	"strings"
)

// Closing is how a turn's words ended.
type Closing string

const (
	onQuestion  Closing = "question"
	onStatement Closing = "statement"
)

func closing(asks bool) Closing {
	if asks {
		return onQuestion
	}
	return onStatement
}

// questionMarks are the Latin, the full-width and the Arabic one.
const questionMarks = "?？؟"

var (
	// A question mark inside a word is an address's, or code.
	question = regexp.MustCompile(`\?($|[^\w=&/.(])|[？؟]|(?i)\b(let me know|tell me|please|your (call|choice|decision|go-ahead|approval)|up to you|say the word|if you (want|like|prefer)|(waiting|wait) (for|on) you|need (you|your))\b`)
	// enclosure is a paragraph that belongs to the one before it: a list, a table, a quote or code. So does what leads into one.
	enclosure = regexp.MustCompile("\\A\\s*([-*+•>|]|\\w[.)] |\\d+[.)] |```|\\*\\*(?i:option))|:\\W*\\z|```\\s*\\z")
)

// endsOnQuestion reports whether an answer's last paragraph asks anything, with the options that
// follow it. It errs towards yes.
func endsOnQuestion(answer string) bool {
	for _, paragraph := range slices.Backward(strings.Split(strings.TrimSpace(answer), "\n\n")) {
		if question.MatchString(paragraph) {
			return true
		} else if !enclosure.MatchString(paragraph) {
			break
		}
	}
	return false
}
