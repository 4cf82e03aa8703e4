package conversation

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// plainFormat has an entry on each line.
var plainFormat = Format{Entries: func(line gjson.Result) []Entry {
	if kind := Kind(line.Get("kind").Str); kind != "" {
		return []Entry{{Kind: kind, Text: line.Get("text").Str, Key: line.Get("key").Str, Tool: line.Get("tool").Str, Output: line.Get("output").Str}}
	}
	return nil
}}

func lineOf(e Entry) string {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(len(e.Text)%2 == 0)
	_ = encoder.Encode(e)
	return line.String()
}

func write(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func texts(entries []Entry) (all []string) {
	for _, e := range entries {
		all = append(all, e.Text+e.Output)
	}
	return all
}

// bothWays reads all of a log's pages from its end, and from its start.
func bothWays(t testing.TB, log Log) (backward, forward []Entry) {
	for page := (Page{Start: End}); page.Start > 0; {
		page, _ = Before(log, page.Start)
		backward = Join(page.Entries, backward)
	}
	for page, err := (Page{More: true}), error(nil); page.More; {
		if page, err = From(log, page.Next); err != nil {
			t.Fatal(err)
		}
		forward = Join(forward, page.Entries)
	}
	return backward, forward
}

func TestPagesAddUpToTheLogHoweverItIsCut(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 1))
		var lines, want []string
		for i := range random.IntN(120) {
			text := fmt.Sprint(i, strings.Repeat("x", []int{0, 30, 900, blockBytes - 80, 3 * blockBytes}[min(random.IntN(4), random.IntN(30)/6)]))
			switch random.IntN(6) {
			case 0:
				lines = append(lines, "\n", `{"unknown":"`+text+"\"}\n", "not JSON\n", `{"kind":"answer","text":"cut off by a crash`+"\n")
			case 1:
				call := Entry{Kind: Tool, Key: fmt.Sprint(i), Tool: "run", Text: "ls"}
				lines, want = append(lines, lineOf(call), lineOf(Result(call.Key, "listed", false))), append(want, "lslisted")
			default:
				lines, want = append(lines, lineOf(Entry{Kind: Answer, Text: text})), append(want, text)
			}
		}
		// The start is borrowed from a log that has gone on, and the last line is half written.
		cut, format := random.IntN(len(lines)+1), plainFormat
		if start := strings.Join(lines[:cut], ""); start != "" {
			parent := write(t, start+lineOf(Entry{Kind: Answer, Text: "the parent's"}))
			format.Earlier = func(*Lines) []Part { return []Part{{parent, int64(len(start))}} }
		}
		backward, forward := bothWays(t, format.At("", write(t, strings.Join(lines[cut:], "")+`{"kind":"answer","text":"half"}`)))
		if !slices.Equal(texts(backward), want) || !slices.Equal(texts(forward), want) {
			t.Fatalf("seed %d: %d entries backward and %d forward, of %d", seed, len(backward), len(forward), len(want))
		}
	}
}

func TestALineIsReadOnceItIsWhole(t *testing.T) {
	first, second := lineOf(Entry{Kind: Prompt, Text: "one"}), lineOf(Entry{Kind: Answer, Text: "two"})
	log := plainFormat.At("", write(t, first+second[:9]))
	page, _ := Before(log, End)
	// What was read before is never read again.
	_ = os.WriteFile(log.Path(), []byte(strings.Replace(first, "one", "ONE", 1)+second), 0o600)
	more, _ := From(log, page.Next)
	if got := texts(Join(page.Entries, more.Entries)); !slices.Equal(got, []string{"one", "two"}) {
		t.Errorf("read %q", got)
	}
}

func TestWhatALogHoldsIsOnlyText(t *testing.T) {
	const hostile = "a\x1b]52;c;eA==\a\x1b[2Jb\r\u009b\u202e\n\x1b]0;never closed\n  c"
	log := plainFormat.At("", write(t, lineOf(Entry{Kind: Tool, Tool: hostile, Text: hostile, Output: hostile})+lineOf(Entry{Kind: Answer, Text: hostile})))
	page, _ := Before(log, End)
	answer, _ := LastAnswer(log)
	for _, got := range []string{answer, page.Entries[0].Output, page.Entries[0].Tool, page.Entries[0].Text, search(t, log, "b")[0].Passage} {
		if !strings.HasPrefix(got, "ab") || strings.ContainsAny(got, "\x1b\a\r\u009b\u202e") {
			t.Errorf("got %q", got)
		}
	}
	if answer != "ab\n\n  c" {
		t.Errorf("the answer is %q", answer)
	}
}

func TestAPipeIsNoLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Before(plainFormat.At("", path), End); err == nil {
		t.Error("it was read")
	}
}

func search(t testing.TB, log Log, words string) (hits []Hit) {
	q, err := NewQuery(words)
	if err != nil {
		return nil
	}
	if err := Search(t.Context(), log, q, time.Time{}, func(hit Hit) bool {
		hits = append(hits, hit)
		return true
	}); err != nil {
		t.Fatal(err)
	}
	return hits
}

func TestSearchFindsWhatReadingEveryLineWould(t *testing.T) {
	pieces := []string{"a", "B", "b", "z", "Q", " ", "\n", `"`, `\`, "<", "/", ".", "é", "É", "ж", "Ж", "Я", "я", "語", "😀", "1", "@", "`"}
	random := rand.New(rand.NewPCG(1, 2))
	words := func(most int) (s string) {
		for range 1 + random.IntN(most) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	var text strings.Builder
	for range 300 {
		text.WriteString(lineOf(Entry{Kind: []Kind{Prompt, Answer, Note}[random.IntN(3)], Text: words(90)}))
	}
	log := plainFormat.At("", write(t, text.String()))
	all, _ := bothWays(t, log)
	for range 300 {
		wanted := words(3)
		folded := func(s string) string { return strings.ToLower(strings.TrimSpace(s)) }
		var want, got []Position
		for _, e := range all {
			if e.Spoken() && folded(wanted) != "" && strings.Contains(folded(e.Text), folded(wanted)) {
				want = append(want, e.Position)
			}
		}
		for _, hit := range search(t, log, wanted) {
			if got = append(got, hit.Position); !strings.Contains(folded(hit.Passage), folded(strings.Join(strings.Fields(wanted), " "))) {
				t.Fatalf("the passage %q lacks %q", hit.Passage, wanted)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%q is found at %v, and is at %v", wanted, got, want)
		}
	}
}

func FuzzLog(f *testing.F) {
	f.Add(lineOf(Entry{Kind: Answer, Text: "some words"})+"{\n", "Words")
	f.Fuzz(func(t *testing.T, text, words string) {
		log := plainFormat.At("", write(t, text))
		if backward, forward := bothWays(t, log); !slices.Equal(texts(backward), texts(forward)) {
			t.Errorf("backward %v, forward %v", backward, forward)
		}
		search(t, log, words)
	})
}
