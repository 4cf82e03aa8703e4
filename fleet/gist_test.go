package fleet_test

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"director/fleet"
)

func unnamed(t rapid.TB, f *fleet.Fleet, id fleet.SessionID, isAgent bool) {
	t.Helper()
	if _, err := f.Spawn(fleet.Spawn{ID: id, DefaultName: "shop", Unnamed: true, Process: fleet.Process{Agent: isAgent}}, time.Time{}); err != nil {
		t.Fatal(err)
	}
}

func TestTheGistOfAPrompt(t *testing.T) {
	for prompt, want := range map[string]string{
		"Fix the login bug. It began on Monday.":                           "Fix the login bug",
		"Hi, could you please add `--json` to the export?":                 "add --json to the export",
		"\n## Speed up **search**\n\nIt is slow.":                          "Speed up search",
		"<task>\n- Bump lodash to 4.17.21\n</task>":                        "Bump lodash to 4.17.21",
		"Move the invoice totals from floats to the minor units we agreed": "Move the invoice totals from floats",
		"/home/me/x.go does not \x1b[31mcompile\a":                         "/home/me/x.go does not compile",
		"請求書の丸め誤差を三つの通貨で直してください。詳細は下記":                                     "請求書の丸め誤差を三つの通貨で直してください",
		"self":        "self 2",
		"/model opus": "shop", "!ls -l": "shop", "42": "shop", " \n": "shop", "Director: you have mail.": "shop",
	} {
		f := fleet.New()
		unnamed(t, f, "a", true)
		if f.NotePrompt("a", prompt); f.Sessions["a"].Title() != want {
			t.Errorf("%q gave %q, want %q", prompt, f.Sessions["a"].Title(), want)
		}
	}
}

func TestOnlyTheFirstPromptThatGoesInGivesAGist(t *testing.T) {
	f := fleet.New()
	unnamed(t, f, "a", false)
	shows := func(want string) {
		t.Helper()
		if got := f.Sessions["a"].Title(); got != want {
			t.Fatalf("it shows %q, want %q", got, want)
		}
	}
	f.NotePrompt("a", "hunter2")
	shows("shop")
	f.NotePrompt("a", "wrong session")
	if err := f.Enqueue("a", "p", "wrong session"); err != nil {
		t.Fatal(err)
	}
	f.DropPrompts("a", "", f.Queued("a"), "it was taken back", time.Time{})
	shows("shop")
	f.NotePrompt("a", "make test")
	f.NotePrompt("a", "make lint")
	shows("make test")
	if err := f.Rename("a", "tests"); err != nil {
		t.Fatal(err)
	}
	f.NotePrompt("a", "make lint")
	shows("tests")
}

func TestPromptsThatBeginAlikeShowTheirEnds(t *testing.T) {
	f := fleet.New()
	for _, id := range []fleet.SessionID{"3", "4"} {
		unnamed(t, f, id, true)
		f.NotePrompt(id, "Read docs/plan.md with great care, and then implement step "+string(id))
	}
	if got := f.Sessions["4"].Title(); got != "Read docs/plan.md … implement step 4" {
		t.Errorf("got %q", got)
	}
}

func TestBothTheNameAndTheGistFindTheSession(t *testing.T) {
	word := rapid.SampledFrom([]string{"shop", "shop-2", "self", "2", "fix", "the", "\n", "é請", "\x00", "\xff", "?", strings.Repeat("long", 9)})
	rapid.Check(t, func(t *rapid.T) {
		f := fleet.New()
		for _, id := range []fleet.SessionID{"u", "v", "w", "x"} {
			unnamed(t, f, id, true)
			f.NotePrompt(id, strings.Join(rapid.SliceOfN(word, 0, 6).Draw(t, "words"), " "))
		}
		for _, s := range f.Sessions {
			for _, ref := range []string{s.Name, s.Title()} {
				if found, err := f.FindSession(ref, ""); found != s || !utf8.ValidString(ref) || utf8.RuneCountInString(ref) > 40 {
					t.Fatalf("%q found %v, %v", ref, found, err)
				}
			}
		}
	})
}
