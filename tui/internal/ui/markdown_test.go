package ui

import (
	"flag"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes the seed. Give -rapid.seed for other cases.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

func textOf(rows []Line) string {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = row.String()
	}
	return strings.Join(texts, "\n")
}

func TestMarkdown(t *testing.T) {
	for source, want := range map[string]string{
		"## A **bold** `a*b`":          "A bold a*b",
		"- one two three four five":    "• one two three four\n  five",
		"  12. one two three four":     "  12. one two three\n      four",
		"> said\n\nnext":               "│ said\n\nnext",
		"```go\n\t# **x**\n```\nafter": "go\n│     # **x**\nafter",
		"````\n```\n````":              "│ ```",
		"2**8 a/**/b **/c **":          "2**8 a/**/b **/c **",
		"an `open mark":                "an `open mark",
		strings.Repeat("x", 25):        strings.Repeat("x", 20) + "\nxxxxx",
		"a " + strings.Repeat("漢", 11): "a " + strings.Repeat("漢", 9) + "\n漢漢",
	} {
		if got := textOf((&Theme{}).Markdown(source, 20, nil)); got != want {
			t.Errorf("%q gives\n%s\nwant\n%s", source, got, want)
		}
	}
}

func TestAMatchIsMarkedAcrossRowsAndCountsOnce(t *testing.T) {
	source := "# Title\n- some `words` and red\nfox, or a **red fox**"
	rows := (&Theme{}).Markdown(source, 20, regexp.MustCompile(`red\s+fox`).FindAllStringIndex(source, -1))
	marked := slices.DeleteFunc(slices.Concat(rows...), func(s Span) bool { return !s.Ink.match })
	if got := marked.String(); got != "redfoxred fox" || !slices.Equal(MatchRows(rows), []int{1, 2}) {
		t.Errorf("%q is marked, in rows %v of\n%s", got, MatchRows(rows), textOf(rows))
	}
}

func TestMarkdownLosesNoLetterAndFitsItsWidth(t *testing.T) {
	pieces := []string{"a", "漢", "e\u0301", " ", "\t", "\n", "*", "**", "`", "```", "~~~", "# ", "- ", "> "}
	letters := func(s string) string { return strings.Join(regexp.MustCompile(`\pL`).FindAllString(s, -1), "") }
	rapid.Check(t, func(t *rapid.T) {
		source, width := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "source"), ""), rapid.IntRange(8, 30).Draw(t, "width")
		rows := (&Theme{}).Markdown(source, width, regexp.MustCompile(`a\s*漢`).FindAllStringIndex(source, -1))
		if letters(textOf(rows)) != letters(source) || slices.ContainsFunc(rows, func(row Line) bool { return row.Width() > width }) {
			t.Fatalf("%q gives\n%s", source, textOf(rows))
		}
	})
}
