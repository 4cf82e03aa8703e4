package typing

import (
	"strings"
	"testing"

	"director/internal/system/ttyin"
)

func TestWhatAgentsMakeOfAPasteIsRecognised(t *testing.T) {
	long := strings.Repeat("step one\n", 30) + "the end"
	for _, c := range []struct{ name, prompt, draft string }{
		{"wrapped in a word", "rename the invoices", "rename the invo\nices"},
		{"scrolled, with a mark", long, "step one        ↑\nstep one\nthe end"},
		{"folded", long, "[Pasted text #1 +30\nlines]"},
		{"folded in the middle", long, "step one[...Truncated text #1 +28 lines...]ne\nthe end"},
		{"a fold that has scrolled", long, "+30 lines]"},
		{"renumbered", "as in [Image #7] above", "as in [Image #1] above"},
		{"a picture in front", "look at /tmp/a.png", "[Image #1]look at"},
		{"a path made a mention", "/tmp/my notes.txt", `@/tmp/my\ notes.txt`},
		{"composed", "cafe\u0301 \u1112\u1161\u11ab", "café 한"},
		{"without what has no width", "a\u200bb\ufe0f\tc", "ab    c"},
		{"right to left", "שלום 12 עולם 34", "34 םלוע 12 םולש"},
		{"no letters", "👍", "👍"},
	} {
		if !isPasteOf(c.draft, c.prompt) {
			t.Errorf("%s: %q is not taken for %.40q", c.name, c.draft, c.prompt)
		}
	}
}

func TestOtherTextIsNotTakenForAPaste(t *testing.T) {
	for _, c := range []struct{ name, prompt, draft string }{
		{"nothing", "add tests", ""},
		{"cut", "add tests, and then delete the old ones", "add tests, and then delete"},
		{"only its end", "do not delete it", "delete it"},
		{"typed after", "add tests", "add tests tad"},
		{"typed before", "add tests", "sad add tests"},
		{"typed after a fold", "add\nmore\ntests", "[Pasted text #1 +2 lines]ore"},
		{"twice", "add tests", "add testsadd tests"},
		{"another script", "テストを追加", "削除"},
	} {
		if isPasteOf(c.draft, c.prompt) {
			t.Errorf("%s: %q is taken for %q", c.name, c.draft, c.prompt)
		}
	}
}

// A bar marks the cursor.
func TestACursorsLineShowsAPromptADraftOrAQuestion(t *testing.T) {
	for want, lines := range map[string][]string{
		"prompt": {
			"$ |", "# |", "me@box:~/why? (main)$ |", "box% |", "❯ |                 12:30", "➜  shop git:(main) ✗ |", "➜  shop |", "me > ~/shop > |",
			"100% ~/shop $ |", "shop ?2 ❯ |", "# me @ box $ |", ">>> |", "... |", "In [3]: |", "(gdb) |", "You: |", "sqlite> |", " ~/shop \ue0b0 main \ue0b0 |",
		},
		"draft": {
			"$ ec|", "$ echo half |", "$ echo a > |", "$ echo $|", "$ |rm -r build", "box% ls |", "➜  shop git:(main) ls |", "> half |", ">>> x = (|",
			"$ echo why? |", " ~/shop \ue0b0 git add |",
		},
		"question": {
			"rm: remove regular file 'a'? |", "Continue? [Y/n] |", "Proceed (y/N) > |", "Overwrite (yes/no): |", "[sudo] password for me: |", "Password:|",
			"replace a? [y]es, [n]o, [A]ll: |", "zsh: correct 'sl' to 'ls' [nyae]? |", "? Pick a colour › |", "Press any key to go on|", "--More--|",
			"Delete it? > |",
		},
	} {
		for _, shown := range lines {
			var line cursorLine
			line.before, line.after, _ = strings.Cut(shown, "|")
			got := "nothing known"
			switch {
			case line.asks():
				got = "question"
			case line.hasDraft():
				got = "draft"
			case line.isPrompt(false, false, ttyin.Mode{}):
				got = "prompt"
			}
			if got != want {
				t.Errorf("%q is read as %s, want %s", shown, got, want)
			}
		}
	}
}

func TestWhatACommandInAShellAsksForIsNoPrompt(t *testing.T) {
	for shown, want := range map[string]bool{"Name: ": false, "> ": false, "What now> ": false, "$ ": true, ">>> ": true} {
		if got := (cursorLine{before: shown}).isPrompt(true, false, ttyin.Mode{ByLines: true}); got != want {
			t.Errorf("%q is a prompt: %v, want %v", shown, got, want)
		}
	}
}

func TestLinesAreTypedWholeInPiecesThatTheKernelKeeps(t *testing.T) {
	for _, size := range []int{0, 1, ttyin.MaxLine - 1, ttyin.MaxLine, 2 * (ttyin.MaxLine - 1), 3 * ttyin.MaxLine} {
		prompt, got := "a\n"+strings.Repeat("x", size)+"\nz", ""
		for typed := 0; typed <= len(prompt); {
			keys, count := nextKeys(prompt[typed:], ttyin.Mode{ByLines: true, PassOn: 4})
			if len(keys) > ttyin.MaxLine || keys == "\x04" {
				t.Fatalf("a line of %d gave a piece of %d", size, len(keys))
			}
			got, typed = got+keys, typed+count
		}
		if strings.NewReplacer("\x04", "", "\r", "\n").Replace(got) != prompt+"\n" {
			t.Errorf("a line of %d was changed", size)
		}
	}
}
