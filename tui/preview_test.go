package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestThePreviewShowsOnlyTheSelectedScreen(t *testing.T) {
	r := billing(t).showScreen("\x1b[32mfirst screen").sees("design · Architect (declared) · claude", "~/src/billing", "question: Which currency?", "first screen")
	late := screenMsg{r.preview.source, []string{"late screen"}}
	r.hit("j").deliver(late).lacks("first screen", "late screen")
}

func TestNothingBleedsOutOfThePreview(t *testing.T) {
	for _, pad := range []string{"", "x"} {
		r := billing(t).showScreen("\x1b[41m"+pad+strings.Repeat("漢😀", 80), "\x1b[2J\x1b]0;title\aplain")
		_, y := r.find("漢")
		if last := r.screen.At(109, y); last.Text != " " || last.Style.Bg != nil {
			t.Errorf("the margin holds %v", last)
		}
		if r.styleOf("plain").Bg != nil {
			t.Error("the colour ran into the next line")
		}
		for _, y := range []int{y, y + 1} {
			if got := r.screen.At(railWidth(110), y).Text; got != "│" {
				t.Errorf("the divider is %q", got)
			}
		}
	}
}

func TestATallScreenLosesItsBlankLinesFirst(t *testing.T) {
	tall := slices.Concat([]string{"the answer"}, make([]string, 40), []string{"the prompt"})
	billing(t).showScreen(tall...).sees("the answer", "the prompt")

	full := slices.Concat([]string{"the top"}, slices.Repeat([]string{"text"}, 40), []string{"the prompt"})
	billing(t).showScreen(full...).sees("the prompt").lacks("the top")
}

func TestAHeadingShowsItsMission(t *testing.T) {
	billing(t).hit("k").sees("Invoices round wrongly", "✓ List the currencies", "▸ Store totals in minor units schema", "1/3")
}

func TestThePreviewWrapsWordsAndShortensRules(t *testing.T) {
	boxed := func(words string) string { return fmt.Sprintf("│ %-116s │", words) }
	r := billing(t).resize(80, 24).showScreen(
		"╭"+strings.Repeat("─", 118)+"╮",
		boxed("git add -A && git commit -m 'Rename every type' && git push --force origin main"),
		boxed("Proceed?"),
		"╰"+strings.Repeat("─", 118)+"╯",
		fmt.Sprintf("%-100s%s", "left", "right"),
	).sees("git add -A", "--force origin main", "─╮", "─╯", "left right")
	_, top := r.find("╭")
	if _, bottom := r.find("╰"); bottom-top > 5 {
		t.Errorf("the box takes too many rows:\n%s", r.text())
	}
	r.showScreen(slices.Repeat([]string{strings.Repeat("word ", 24)}, 12)...).sees("more K")
}
