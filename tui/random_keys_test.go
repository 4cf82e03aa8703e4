package tui

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
	"director/internal/api"
	"director/tui/internal/tty"
	"director/tui/internal/ui"
)

var (
	keysSeed  = flag.Uint64("keys.seed", 1, "the seed of the random keys")
	keysCount = flag.Int("keys.count", 200, "how many random keys to press in each place")
)

var oddTexts = []string{
	"", " ", "   ", "\n", " \n \n", "\t", "a", "ab cd ", "漢字", "👩‍👩‍👧", "e\u0301", "\u200b", "\u00a0\u3000", "\x1b[31m\x00", "a\r\nb", "~/", "/",
	strings.Repeat("漢", 45), strings.Repeat("word ", 30), strings.Repeat("x", 5000),
}

// randomKey is any key of a terminal's. Half are those that edit, which have the most edges.
func randomKey(dice *rand.Rand) tea.Msg {
	one := func(words ...string) string { return words[dice.IntN(len(words))] }
	switch roll := dice.IntN(20); {
	case roll < 7:
		return keyMsg(one(strings.Fields("left right up down home end backspace delete space ctrl+w ctrl+u ctrl+k ctrl+t ctrl+j ctrl+left ctrl+right")...))
	case roll < 10:
		msg := keyMsg(one(strings.Fields("b f d left right backspace delete")...))
		msg.Alt = true
		return msg
	case roll < 12:
		return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(one(oddTexts...)), Paste: true}
	case roll < 15:
		return tea.KeyMsg{Type: tea.KeyF20 + tea.KeyType(dice.IntN(int(tea.KeyCtrlUnderscore-tea.KeyF20)+1)), Alt: dice.IntN(4) == 0}
	case roll < 19:
		return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{rune('!' + dice.IntN('~'-' '))}, Alt: dice.IntN(4) == 0}
	case dice.IntN(2) == 0:
		return tty.BurstMsg(one("pq x", "e漢\n字", "/ "))
	default:
		return tea.WindowSizeMsg{Width: 1 + dice.IntN(100), Height: 1 + dice.IntN(24)}
	}
}

// places opens each view, dialog and field.
func places() map[string]func(*rig) {
	asked := api.Dialog{Question: "Which?", FreeText: true, Options: []api.Option{{Number: 1, Label: "This"}, {Number: 2, Label: "Other", FreeText: true}}}
	answer := func(r *rig) { r.dialogs.Push(r.flows.newAnswerMenu(r.outline.selectedSession(), asked, "")) }
	all := map[string]func(*rig){
		"answer menu": answer,
		"own answer":  func(r *rig) { answer(r); r.hit("2") },
		"reader":      func(r *rig) { r.reading() },
		"find":        func(r *rig) { r.reading().hit("/") },
		"found":       func(r *rig) { r.reading().hit("/", "o", "enter") },
		"results":     func(r *rig) { r.searching() },
		"continue":    func(r *rig) { r.searching().hit("enter", "o") },
		"usage":       func(r *rig) { r.withSpending().showingUsage() },
		"figures":     func(r *rig) { r.withSpending() },
		"inbox":       func(r *rig) { r.flows.showEvents("Inbox", []event{{at: noon, text: "mail"}}) },
		"defects": func(r *rig) {
			r.flows.openRun(&run{Run: &api.Run{ID: "run", State: fleet.Reviewing}, host: r.hosts.primary()})
			r.hit("r")
		},
	}
	maps.Copy(all, reviewPlaces())
	for name, keys := range map[string]string{
		"rail": "", "map": "v", "by attention": "o", "tooltip": "i", "help": "?", "palette": ":", "filter": "/", "prompt": "j p", "answer": "p",
		"rename": "e", "role": "r", "mission": "m", "supervisor": "s", "stop": "x", "heir": "x h", "restart": "R", "snooze": "Z",
		"missions": "M", "why": "M w", "mission's name": "M e", "new mission": "M n", "its why": "M n tab", "tasks": "t", "task": "t enter",
		"assignee": "t enter a", "workflows": "w", "run": "w n", "name": "n", "folder": "n tab", "agent": "n tab tab", "search": "n tab tab a",
		"branch": "n shift+tab shift+tab right tab", "first prompt": "n shift+tab",
		"model": "n tab tab tab", "past": "n tab tab tab tab", "fork": "f", "empty reader": "c", "empty search": "S",
		"successor": "H", "its model": "H tab", "marks": "A", "stop marked": "A x", "prompt marked": "A p", "budget": "$", "decision": "!", "decisions": "M s",
	} {
		all[name] = func(r *rig) { r.hit(strings.Fields(keys)...) }
	}
	return all
}

// A key that hangs fails this by the test's timeout. Give -keys.seed and -keys.count for other cases.
func TestRandomKeysInEveryViewAndField(t *testing.T) {
	for name, open := range places() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dice, r := rand.New(rand.NewPCG(*keysSeed, uint64(len(name)))), billing(t).resize(80, 16)
			for pressed := range *keysCount {
				if pressed%50 == 0 {
					r = billing(t).resize(80, 16)
					open(r)
				}
				msg, inField := randomKey(dice), r.dialogs.TakesText()
				if key, ok := msg.(tea.KeyMsg); ok && inField && r.Keys.Is(key, ui.Confirm, ui.Cancel) {
					continue
				}
				sent := slices.Clone(r.requests.pending)
				r.deliver(msg).stage.opening = false
				if inField && (!r.dialogs.TakesText() || !slices.Equal(sent, r.requests.pending)) {
					t.Fatalf("key %d, %v, left the field or sent something:\n%s", pressed, msg, r.text())
				}
			}
		})
	}
}

// Here the reads run, and keys come before, between and after their answers.
func TestRandomKeysInALongConversationThatGrows(t *testing.T) {
	withLibrary(t, turns(3000), func(r *liveRig) {
		dice := rand.New(rand.NewPCG(*keysSeed, 1))
		keys := strings.Fields("j k g G [ ] n N pgup pgdown space y")
		r.press("c", "/", "77.", "enter")
		for step := range *keysCount {
			switch dice.IntN(12) {
			case 0:
				r.append(turns(3)[0], answered(strings.Repeat("more 77. ", dice.IntN(300)+1)))
			case 1:
				r.runner.start(r.update(tea.WindowSizeMsg{Width: 1 + dice.IntN(100), Height: 1 + dice.IntN(24)}))
			case 2, 3, 4, 5:
				r.settle()
			default:
				r.runner.start(r.update(keyMsg(keys[dice.IntN(len(keys))])))
			}
			if r.draw(); !slices.IsSortedFunc(r.reader().view.blocks, func(a, b *block) int { return a.id.compare(b.id) }) {
				t.Fatalf("the blocks are out of order at step %d", step)
			}
		}
		r.resize(70, 20)
		r.press("G").append(answered("the very end")).sees("▌ the very end", "following")
	})
}
