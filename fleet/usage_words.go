package fleet

import (
	"strconv"
	"strings"
)

// CostWords is "$1.20", with "~" before an estimate and "+" after a sum that lacks a price.
// It is "no price" if nothing has one, and empty if nothing is known.
func (u Usage) CostWords() string {
	switch {
	case !u.Priced && u.Unpriced:
		return "no price"
	case !u.Priced:
		return ""
	}
	words := u.Cost.String()
	if u.Estimate {
		words = "~" + words
	}
	if u.Unpriced {
		words += "+"
	}
	return words
}

// Total counts the tokens of every kind.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// TokenWords is a count in at most five cells: 950, 1.2k, 34k, 5.6M.
func TokenWords(n int64) string {
	count, unit := float64(n), ""
	for _, next := range []string{"k", "M", "B", "T"} {
		if count >= 999.5 {
			count, unit = count/1000, next
		}
	}
	decimals := 0
	if count < 10 {
		decimals = 1
	}
	return strings.TrimSuffix(strconv.FormatFloat(count, 'f', decimals, 64), ".0") + unit
}
