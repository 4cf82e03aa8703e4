package ui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"
)

// fit is how well a choice matches what was typed. The best is first.
type fit int

const (
	sameLabel fit = iota
	sameName
	// startsWords means that each typed word starts a word of the label or the name.
	startsWords
	containsWords
	// containsLetters means that the label has the letters of each typed word, in their order.
	containsLetters
	noFit
)

type rankedChoice struct {
	Choice
	fit   fit
	score int
}

// rankChoices returns the choices that have the typed words, and those that have only their letters. Long labels have
// the letters of almost any word, so the second are left out if a choice has words that start as typed.
func rankChoices(choices []Choice, typed string) (near, loose []Choice) {
	words := strings.Fields(strings.ToLower(typed))
	if len(words) == 0 {
		return choices, nil
	}
	ranked := make([]rankedChoice, len(choices))
	for i, c := range choices {
		ranked[i] = rank(c, typed, words)
	}
	slices.SortStableFunc(ranked, func(a, b rankedChoice) int {
		return cmp.Or(cmp.Compare(a.fit, b.fit), min(len(a.WhyNot), 1)-min(len(b.WhyNot), 1), cmp.Compare(b.score, a.score))
	})
	for _, r := range ranked {
		if r.fit <= containsWords {
			near = append(near, r.Choice)
		} else if r.fit == containsLetters && ranked[0].fit > startsWords {
			loose = append(loose, r.Choice)
		}
	}
	return near, loose
}

// wordBreaks puts a space before each word of a name.
var wordBreaks = strings.NewReplacer("-", " ", "_", " ", "/", " ")

// firstWordBonus outweighs the score for letters, which favours short labels.
const firstWordBonus = 1000

func rank(c Choice, typed string, words []string) rankedChoice {
	r, spaced := rankedChoice{Choice: c}, " "+wordBreaks.Replace(strings.ToLower(c.Label+" "+c.Name))
	hasLetters, hasStarts := true, true
	for _, word := range words {
		if found := fuzzy.Find(word, []string{c.Label}); len(found) > 0 {
			r.score += found[0].Score
		} else {
			hasLetters, r.score = false, r.score-len(c.Label)
		}
		hasStarts = hasStarts && strings.Contains(spaced, " "+wordBreaks.Replace(word))
	}
	if strings.HasPrefix(strings.ToLower(c.Label), words[0]) {
		r.score += firstWordBonus
	}
	switch {
	case strings.EqualFold(c.Label, typed):
		r.fit = sameLabel
	case strings.EqualFold(wordBreaks.Replace(c.Name), wordBreaks.Replace(typed)):
		r.fit = sameName
	case hasStarts:
		r.fit = startsWords
	case ContainsAll(c.Label+" "+c.Keywords, words):
		r.fit = containsWords
	case hasLetters:
		r.fit = containsLetters
	default:
		r.fit = noFit
	}
	return r
}
