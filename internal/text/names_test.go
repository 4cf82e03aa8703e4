package text_test

import (
	"slices"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"director/internal/text"
)

func TestShortenedNamesStillDiffer(t *testing.T) {
	all := []string{
		"migrate-legacy-renderer-frontend", "migrate-legacy-renderer-backend", "migrate-legacy-renderer",
		"Port the billing tests to the frontend, part 1", "Port the billing tests to the frontend, part 2", "Port the billing tests to the backend",
		"請求書の丸め誤差を直す作業の前半", "請求書の丸め誤差を直す作業の後半", "aaaaaaaaaaaaaaaaaaaaaaaaaaaa1", "aaaaaaaaaaaaaaaaaaaaaaaaaaaa2", "Write the release notes",
	}
	names := text.NewNames(slices.Clone(all))
	for width := -1; width < 50; width++ {
		seen := map[string]string{}
		for _, name := range all {
			short := names.Shorten(name, width)
			if ansi.StringWidth(short) > max(width, 0) || width >= 12 && seen[short] != "" {
				t.Errorf("in %d cells %q reads %q, as does %q", width, name, short, seen[short])
			}
			seen[short] = name
		}
	}
	for name, want := range map[string]string{all[0]: "migrate…frontend", all[1]: "migrate…backend", all[10]: "Write the release…"} {
		if got := names.Shorten(name, 18); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATitleKeepsItsLastWord(t *testing.T) {
	for title, want := range map[string]string{
		"Stop it?":                            "Stop it?",
		"Stop migrate-the-renderer-frontend?": "Stop migrate-t…frontend?",
		"Stop migrate-the-renderer-backend?":  "Stop migrate-th…backend?",
		"Stop onewordthatistoolongtokeep?":    "Stop onewordthatistoolo…",
	} {
		if got := text.KeepEnds(title, 24); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
