package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/cellbuf"

	"director/internal/api"
	"director/internal/config"
	"director/internal/conversation"
)

func (r *liveRig) reader() *reader { return r.dialogs.Page().(*reader) }

func TestTheReaderOpensAtTheEndAndFollows(t *testing.T) {
	withLibrary(t, turns(30), func(r *liveRig) {
		r.press("c").sees("design · claude", "following", "❯ question 30.", "▸ Bash make call30", "▌ answer 30.").lacks("output 30.", "question 1.")
		r.append(answered("one more")).sees("▌ one more")
		r.press("esc").sees("Billing rewrite")
		if r.open != 0 {
			t.Errorf("%d requests outlive the reader", r.open)
		}
	})
}

func TestAReaderWhoHasScrolledUpIsNotMoved(t *testing.T) {
	withLibrary(t, turns(30), func(r *liveRig) {
		before := r.press("c", "pgup", "pgup").screen.Part(0, 0, 69, 20).String()
		if after := r.append(turns(1)[0], answered("news")).screen.Part(0, 0, 69, 20).String(); after != before {
			t.Errorf("it moved from\n%s\nto\n%s", before, after)
		}
		r.press("G").sees("news", "following")
	})
}

func TestACallUnfoldsAndGetsItsResultLater(t *testing.T) {
	all := turns(1)
	withLibrary(t, all[:2], func(r *liveRig) {
		r.press("c", "enter").sees("▾ Bash", "│ command: make call1", "No output is logged.")
		r.append(conversation.Result("call1", "no such target", true)).sees("▾ Bash failed", "│ no such target").lacks("No output")
		r.press("space").sees("▸ Bash failed").lacks("no such target")
	})
}

func TestANewConversationWaitsForAReaderWhoIsInTheOld(t *testing.T) {
	withLibrary(t, turns(30), func(r *liveRig) {
		begin := func(id string) *liveRig {
			r.change(func() { r.current = id })
			return r.append(prompted("start of " + id))
		}
		r.press("c", "k")
		begin("second").sees("answer 30.", "a newer conversation: G").lacks("start of")
		r.press("G").sees("start of second").lacks("answer 30.", "newer")
		begin("third").sees("start of third", "following").lacks("second")
	})
}

func TestALongConversationIsKeptOnlyInPart(t *testing.T) {
	const n = 900
	entries := turns(n)
	for i := 2; i < len(entries); i += 4 {
		entries[i].Output += strings.Repeat("x", 8000)
	}
	withLibrary(t, entries, func(r *liveRig) {
		r.press("c", "g").sees("▌ ❯ question 1.")
		if reads := len(r.asked[api.ReadTranscript.Path]); reads > 5 {
			t.Errorf("it took %d reads to open, and go to the top", reads)
		}
		visit := func(key string, turn int) {
			r.press(key).sees(fmt.Sprintf("▌ ❯ question %d.", turn))
			kept, blocks := 0, r.reader().view.blocks
			for _, page := range r.reader().transcript.pages {
				kept += conversation.Size(page.Entries)
			}
			if call := blocks[r.reader().view.selected+1]; kept > keptBytes || !strings.HasPrefix(call.Output, fmt.Sprintf("output %d.", turn)) {
				t.Fatalf("at turn %d, %d bytes are kept, and the call's output is %.20q", turn, kept, call.Output)
			}
		}
		for turn := 2; turn <= n; turn++ {
			visit("]", turn)
		}
		for turn := n - 1; turn > n/2; turn-- {
			visit("[", turn)
		}
		r.append(answered("meanwhile")).lacks("meanwhile")
		r.press("G").sees("meanwhile", "following")
	})
}

func TestThePreviousPromptMayBeManyPagesAway(t *testing.T) {
	entries := append([]conversation.Entry{prompted("the only one")}, slices.Repeat([]conversation.Entry{answered("on and on")}, 9000)...)
	withLibrary(t, entries, func(r *liveRig) {
		r.press("c", "[").sees("▌ ❯ the only one")
		r.press("[").sees("There is no earlier prompt.")
		r.press("]").sees("following")
	})
}

func TestFindingGoesRoundTheWholeConversation(t *testing.T) {
	entries := turns(3000)
	entries[3], entries[6003] = answered("the first **Pelican**"), answered("a pelican\n"+strings.Repeat("filler\n", 40)+"a second pelican")
	entries[11995] = answered("the last pelican")
	withLibrary(t, entries, func(r *liveRig) {
		r.press("c", "/", "pelican", "enter").sees("▌ the last pelican", "3 of 3")
		if style := r.styleOf("pelican"); style.Attrs&cellbuf.ReverseAttr == 0 || style.Fg != r.Warning.Style.Fg {
			t.Errorf("the match is drawn as %+v", style)
		}
		r.press("N").sees("a second pelican", "2 of 3")
		r.press("N").sees("▌ a pelican").lacks("second")
		r.press("N").sees("the first Pelican", "1 of 3")
		r.press("N").sees("the last pelican")
		r.press("n").sees("the first Pelican")
		r.press("/", "albatross", "enter").sees("Nothing matches.", "the first Pelican")
	})
}

func TestAMatchIsNotSkippedWhileTheDaemonStillSearches(t *testing.T) {
	entries := turns(3000)
	entries[3], entries[6003], entries[11995] = answered("first pelican"), answered("middle pelican"), answered("last pelican")
	withLibrary(t, entries, func(r *liveRig) {
		find := r.press("c", "/", "pelican", "enter").reader().find
		find.hits, find.reached, find.done = []conversation.Position{3, 11995}, 3, false
		r.press("N").sees("last pelican", "searching…")
		find.addHit(6003)
		find.done = true
		r.press("ctrl+x").sees("middle pelican")
	})
}

func TestKeysThatComeBeforeTheTextAreNotLost(t *testing.T) {
	for keys, want := range map[string]string{"c[": "▌ ❯ question 3000.", "cg": "▌ ❯ question 1.", "c/answer 7.": "▌ answer 7."} {
		t.Run(keys, func(t *testing.T) {
			withLibrary(t, turns(3000), func(r *liveRig) {
				if r.runner.start(r.update(keyMsg(keys))); r.dialogs.TakesText() {
					r.runner.start(r.update(keyMsg("enter")))
				}
				r.settle().sees(want)
			})
		})
	}
}

func TestCopyingTakesTheWholeAnswerAsItWasWritten(t *testing.T) {
	withLibrary(t, append(turns(1), answered("**and** the rest")), func(r *liveRig) {
		r.press("c", "y", "k", "k", "y").sees("Sent the tool's output")
		if want := []string{ansi.SetSystemClipboard("answer 1.\n\n**and** the rest"), ansi.SetSystemClipboard("output 1.")}; !slices.Equal(r.said, want) {
			t.Errorf("got %q, want %q", r.said, want)
		}
	})
}

func TestWithNoLogTheReaderShowsTheScrollback(t *testing.T) {
	for name, refusal := range map[string]api.Error{"no log": {NoLog: true}, "older host": {Message: "the daemon answered 404"}} {
		t.Run(name, func(t *testing.T) {
			withLibrary(t, nil, func(r *liveRig) {
				lines := append([]string{"the \x1b[32mfirst\x1b[m line"}, slices.Repeat([]string{"more"}, 99)...)
				r.answer(api.ReadTranscript.Path, refusal).answer(api.Buffer.Path, api.Screen{Lines: lines})
				r.press("c").sees("design · scrollback", "more").lacks("first")
				r.press("g").sees("the first line")
				if colour := r.styleOf("first").Fg; colour != ansi.BasicColor(2) {
					t.Errorf("the colour is %v", colour)
				}
				r.press("q", "cg").sees("the first line")
				r.press("G", "/", "first line", "enter").sees("the first line")
			})
		})
	}
}

func TestTheWheelScrollsTheReaderAndAClickUnfolds(t *testing.T) {
	r := billing(t).resize(60, 14).reading().hit("G")
	for range 20 {
		r.deliver(tea.MouseMsg{Button: tea.MouseButtonWheelUp})
	}
	x, y := r.sees("▌ ❯ question 1.").find("Bash")
	r.deliver(tea.MouseMsg{X: x, Y: y, Button: tea.MouseButtonLeft}).sees("output 1.")
}

func TestAResizeKeepsTheReadersPlace(t *testing.T) {
	r := billing(t).resize(100, 10).reading().hit("g", "]").sees("▌ ❯ question 2.")
	r.resize(24, 8).sees("▌ ❯ question 2.", "esc back").lacks("answer 1.")
}

func TestTheReadersKeysAreItsOwn(t *testing.T) {
	r := billing(t, func(o *Options, _ *environment) { o.Config.Keys = config.Keys{"find": {"s"}, "top": {"n"}} }).reading()
	r.hit("x", "R", "z", "n").sees("s find", "▌ ❯ question 1.").lacks("Stop", "Restart")
	r.hit("?").sees("s Find in the whole conversation").lacks("Declare a role").hit("esc", "q").sees("Billing rewrite")
	if len(r.requests.pending) > 0 {
		t.Error("a key in the reader sent a request")
	}
}
