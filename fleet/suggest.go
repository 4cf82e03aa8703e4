package fleet

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxSuggestions = 3

// DidYouMean is what to put after a word that is none of the names: ` (did you mean "x"?)`, with the
// nearest of them. It is empty if none is near.
func DidYouMean[S ~string](word S, names []S) string {
	var nearest []string
	best := math.MaxInt
	for _, name := range names {
		rank, near := nearness(strings.ToLower(string(word)), strings.ToLower(string(name)))
		if !near || rank > best {
			continue
		}
		if rank < best {
			best, nearest = rank, nil
		}
		if quoted := strconv.Quote(string(name)); len(nearest) < maxSuggestions && !slices.Contains(nearest, quoted) {
			nearest = append(nearest, quoted)
		}
	}
	if nearest == nil {
		return ""
	}
	return fmt.Sprintf(" (did you mean %s?)", strings.Join(nearest, " or "))
}

// nearness ranks a name as what a word was meant to be, the likeliest lowest.
func nearness(word, name string) (rank int, near bool) {
	typed := []rune(word)
	allowed := min(len(typed)/3, 3)
	typosIn := func(meant string) int {
		if longer := utf8.RuneCountInString(meant) - len(typed); max(longer, -longer) > allowed {
			return allowed + 1
		}
		return countTypos(typed, []rune(meant))
	}
	switch typos := typosIn(name); {
	case !strings.ContainsFunc(word, unicode.IsLetter):
		return 0, false // One number is no misspelling of another.
	case typos <= min(allowed, 1):
		return typos, true
	case len(typed) >= 2 && strings.HasPrefix(name, word):
		return 2, true
	case len(typed) >= 3 && strings.Contains(name, word):
		return 3, true
	case typos <= allowed:
		return 2 + typos, true
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	return 6, len(typed) >= 4 && slices.ContainsFunc(parts, func(part string) bool { return typosIn(part) <= 1 })
}

// countTypos is how many letters must be added, dropped, changed or swapped with the next to make b of a.
func countTypos(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range b {
			row[j+1] = 1 + min(last[j], last[j+1], row[j])
			if a[i] == b[j] {
				row[j+1] = last[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
