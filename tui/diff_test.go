package tui

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/tui/internal/reviews"
)

func withDiff(t *testing.T, test func(*liveRig)) {
	withLibrary(t, nil, func(r *liveRig) {
		r.resize(120, 30)
		r.answer(api.ShowChanges.Path, changesOf("first", roundPatch)).answer(api.Prompt.Path, api.Receipt{})
		test(r)
	})
}

func TestADiffIsShownWholeAndAsText(t *testing.T) {
	withDiff(t, func(r *liveRig) {
		patch := "diff --git a/one b/one\nindex 1..2\n--- a/one\n+++ b/one\n@@ -1 +1 @@\n--- a comment\n" +
			"+\x1b]0;\u202e" + strings.Repeat("x", 40) + "end\n" + strings.Repeat(" same\n", 30) + roundPatch
		r.resize(40, 12)
		r.answer(api.ShowChanges.Path, changesOf("first", patch)).press("d").sees("- -- a comment", `+ \x1b]0;\u202exxx`, "xend").lacks("a/one", "index")
		r.press("l", "l").sees("t wo.txt", "+ new")
		r.press("f", "one", "enter").sees("-- a comment")
	})
}

func TestPathsAreReadAsGitWritesThem(t *testing.T) {
	for header, want := range map[string]string{
		"a/x b/y b/x b/y":                          "x b/y",
		`"a/\303\251\t" "b/\303\251\t"`:            "é\t",
		"a/old b/n\nrename from old\nrename to n":  "n",
		"a/o \"b/\\\"\"\nrename to \"\\\"\"\nmore": `"`,
	} {
		if got := pathOf(header); got != want {
			t.Errorf("%q: got %q, want %q", header, got, want)
		}
	}
}

func TestCodeIsColouredAndChangesStayPlainToSee(t *testing.T) {
	withDiff(t, func(r *liveRig) {
		r.press("d")
		if r.styleOf("func").Fg != r.Keyword.Style.Fg || r.styleOf("0.5").Fg != r.Literal.Style.Fg || r.styleOf("// Half").Fg != r.Muted.Style.Fg {
			t.Error("the code lacks its colours")
		}
		if r.styleOf("0.5").Bg != r.AddedBand.Style.Fg || r.styleOf("int(cents)").Bg != r.RemovedBand.Style.Fg || r.styleOf("func").Bg != nil {
			t.Error("the lines lack their backgrounds")
		}
	})
	if r := billing(t, withEnv("TERM=xterm")).reviewing(); r.styleOf("0.5").Fg != r.Added.Style.Fg {
		t.Error("with 16 colours, an added line should be all in its colour")
	}
}

func hugePatch() string {
	return "diff --git a/a.go b/a.go\n@@ -0,0 +1,50000 @@\n" + strings.Repeat("+\ttotal += round(line.cents * 1.2) // tax\n", 50000)
}

func TestOnlyCodeNearTheScreenIsColoured(t *testing.T) {
	withDiff(t, func(r *liveRig) {
		r.answer(api.ShowChanges.Path, changesOf("first", hugePatch())).press("d", "G").sees("50000 + total")
		lines := slices.Clone(r.dialogs.Page().(*diffPage).view.lines)
		if n := len(slices.DeleteFunc(lines, func(l patchLine) bool { return l.pieces == nil })); n != 2*maxColouredRun {
			t.Errorf("%d lines are coloured", n)
		}
	})
}

func BenchmarkOpeningADiffOf2MB(b *testing.B) {
	r, changes := billing(b).resize(160, 45), changesOf("mark", hugePatch())
	for b.Loop() {
		r.flows.openDiff(r.outline.selectedSession(), "", comparison{changes, parsePatch(changes)}, &reviewNotes{})
		r.hit("j", "q")
	}
}

func TestCommentsGoAsOnePromptAndOnlyThenAreDropped(t *testing.T) {
	withDiff(t, func(r *liveRig) {
		r.press("d", "S").sees("There is no comment yet")
		r.press("l", "c", "Why this file?", "enter", "g", "jjj", "c", "Keep this.", "enter")
		r.press("j", "j", "v", "j", "c", "Negative", "esc", "k", "v", "j", "c", " sums?", "enter").sees("3 comments", "On 2 lines: Negative sums?")
		r.press("j", "j", "c", "A slip", "enter", "j", "x").lacks("A slip")

		r.answer(api.Prompt.Path, api.Error{Message: "its inbox is full"})
		r.press("S", "enter").sees("the comments are kept", "its inbox is full", "3 comments")
		r.press("esc", "d", "r").sees("Keep this.", "Why this file?")

		r.answer(api.Prompt.Path, api.Receipt{}).press("S", "Then commit.", "enter").sees("Sent 3 comments to design.").lacks("Keep this.")
		r.sent(api.Prompt.Path, `1. billing/round.go:11 (removed lines, numbered as in the old file)\n\u003e -    return int(cents)\nKeep this.\n\n`+
			`2. billing/round.go:11-12\n\u003e +    // Half goes up.\n\u003e +    return int(cents + 0.5)\nNegative sums?\n\n3. t wo.txt\nWhy this file?\n\nThen commit."`)
		if left := r.flows.notebook.folder.Load("design").Comments; len(left) > 0 {
			t.Errorf("%v are still stored", left)
		}
	})
}

func TestACommentFollowsItsCodeAndOutlastsIt(t *testing.T) {
	withDiff(t, func(r *liveRig) {
		r.press("d", "jjjjj", "c", "Negative sums?", "enter")
		r.answer(api.ShowChanges.Path, changesOf("second", strings.Replace(roundPatch, "+10,5", "+70,5", 1)))
		r.press("r", "S").sees("billing/round.go:72")
		r.answer(api.ShowChanges.Path, changesOf("third", strings.Replace(roundPatch, "0.5", "half", 1)))
		r.press("esc", "r").sees("which is not here any more", "Negative sums?")
		r.answer(api.ShowChanges.Path, changesOf("fourth", "")).press("esc", "d").sees("It is not in this diff.", "Negative sums?")
	})
}

func TestTwoDashboardsKeepEachOthersComments(t *testing.T) {
	withDiff(t, func(r *liveRig) {
		r.press("d")
		r.must(r.flows.notebook.folder.Change("design", func(n *reviews.Notes) {
			n.Put(reviews.Comment{ID: "other", Place: reviews.Place{Path: "t wo.txt"}, Text: "From elsewhere."})
		}))
		r.press("c", "From here.", "enter", "esc", "d").sees("From elsewhere.", "From here.")
	})
}

func TestCommentsThatCannotBeSavedLastWhileTheDashboardDoes(t *testing.T) {
	withDiff(t, func(r *liveRig) {
		r.must(os.MkdirAll(r.options.Home.State, 0o700))
		r.must(os.WriteFile(r.options.Home.ReviewsDir(), nil, 0o600))
		r.press("d", "c", "Mind this.", "enter").sees("cannot be saved")
		r.press("esc", "d").sees("Mind this.")
	})
}

func TestSinceILastLooked(t *testing.T) {
	withDiff(t, func(r *liveRig) {
		r.press("d").lacks("what is new")
		clear(r.flows.notebook.open) // As in the next dashboard.
		second := changesOf("second", roundPatch)
		r.answer(api.ShowChanges.Path, second).press("esc", "d").sees("changed since 12:00", "s what is new")
		second.Since = "first"
		r.answer(api.ShowChanges.Path, second).press("s").sees("since you looked at 12:00", "s whole diff")
		r.sent(api.ShowChanges.Path, `"since":"first"`)

		second.Since = ""
		r.answer(api.ShowChanges.Path, second).press("esc", "d").lacks("changed since")
		r.press("s")
		r.sent(api.ShowChanges.Path, `"since":"first"`)
	})
}

func TestTheFilesAreBesideAWideDiff(t *testing.T) {
	withDiff(t, func(r *liveRig) {
		var patch strings.Builder
		for i := range 60 {
			fmt.Fprintf(&patch, "diff --git a/f%d b/f%[1]d\n@@ -1 +1 @@\n+in %[1]d.\n", i)
		}
		r.answer(api.ShowChanges.Path, changesOf("first", patch.String())).press("d").sees("▌ f0 ┃", "f20 │").lacks("in 20.", "f files")
		r.mouse("f20", tea.MouseButtonLeft)
		r.sees("in 20.").hit("G").sees("▌ f59 ┃")
		r.resize(30, 12).sees("f files", "60/60")
	})
}
