package tui

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestAdviceBecomesAnOffer(t *testing.T) {
	keys := newRig(t).Keys
	for message, want := range map[string]string{
		"a has uncommitted work: commit that, or use --commit MESSAGE":                            "a has uncommitted work: commit that; L commits and lands it",
		"it is in the queue already: wait for that, or run `director landing cancel`":             "it is in the queue already: wait for that; Q shows the queue",
		"it has a stash: see to that, or use --keep-worktree or --force":                          "it has a stash: see to that; x has other ways to remove it",
		"Its run needs you: 3f9 is approved, and `director workflow land r` merges it into v1.2.": "Its run needs you: 3f9 is approved; w shows what can be done.",
		"it is open; to land it with no review, run `director workflow cancel r` first":           "it is open; w shows what can be done",
		"it did not land (a is dirty: commit that, or use --commit MESSAGE)":                      "it did not land (a is dirty: commit that; L commits and lands it)",
		"no session matches \"a\" (did you mean \"b\"?): see `director session list`":             `no session matches "a" (did you mean "b"?)`,
		"a keeps no log. `director session buffer 1` prints its screen. Nothing was read.":        "a keeps no log. Nothing was read.",

		"no task is named \"this: use --force\"":           "",
		"the check failed: `make test with --force`":       "",
		"git said: --depth is ignored":                     "",
		"log in: run `gh auth login --hostname h`":         "",
		"not trusted: run `director worktree trust` there": "not trusted; :trust shows the settings",
	} {
		if want == "" {
			want = message
		}
		if got := offering(message, keys); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestARefusalOffersAKeyOnlyWhereItWorks(t *testing.T) {
	r := billing(t)
	refusal := errors.New("it is queued: wait, or run `director landing cancel`")
	r.status.fail(refusal)
	r.publish().sees("it is queued: wait; Q shows the queue")
	r.hit("e").status.fail(refusal)
	r.publish().sees("it is queued: wait").lacks("shows the queue", "director landing")
}

func TestEveryCounterpartIsAnAction(t *testing.T) {
	keys := newRig(t).Keys
	for _, c := range counterparts {
		if _, known := keys[c.action]; c.action != "" && !known {
			t.Errorf("%s stands for %s, which is no action", c.action, c.advised)
		}
	}
}

// advised is wider than mention: it is any command of Director's, and any flag in prose.
var advised = regexp.MustCompile("(?:`|run: )director ([a-z ]+)|`((?:session|mission|workflow) [a-z ]+)|`[^`]*`|(?:[a-z:.,] |^)(--[a-z-]+) [a-z]|[a-z:.,] (--[a-z-]+)")

// neverOnTheDashboard is the start of each refusal that answers what only a command can ask.
var neverOnTheDashboard = []string{
	"--commit needs a message", "--task names a task", "%s is no agent, and team spawn", "the dashboard needs a terminal", "a side pane needs tmux",
	"%.60q is not the name of a model", // The flag is the agent's own.
}

// TestNoMessageAdvisesWhatHasAKey reads the source, so that it finds a new message too.
func TestNoMessageAdvisesWhatHasAKey(t *testing.T) {
	checked := 0
	for _, folder := range []string{"../fleet", "../internal", "../store", "."} {
		eachMessage(t, folder, func(place, message string) {
			if !advised.MatchString(message) || slices.ContainsFunc(neverOnTheDashboard, func(start string) bool { return strings.HasPrefix(message, start) }) {
				return
			}
			checked++
			shown := message
			if folder != "." {
				shown = offering(message, nil)
			}
			for _, left := range advised.FindAllStringSubmatch(shown, -1) {
				name := strings.Join(left[1:], "")
				if c, _ := counterpartOf(name); name != "" && !c.terminalOnly {
					t.Errorf("%s: the dashboard would show %q.\nPut the advice in a last clause of its own, and give %q a counterpart.", place, shown, name)
				}
			}
		})
	}
	if checked < 50 {
		t.Errorf("found only %d messages with advice", checked)
	}
}

// eachMessage yields the text of each error that a folder's code makes, each outlook, and all text of the dashboard's own.
// The rest is for agents, who have only commands.
func eachMessage(t *testing.T, folder string, yield func(place, message string)) {
	files := token.NewFileSet()
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "testkit") || path == "advice.go" {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		shown := folder == "." || slices.Contains([]string{"outlook.go", "explain.go"}, filepath.Base(path))
		ast.PreorderStack(file, nil, func(node ast.Node, around []ast.Node) bool {
			if literal, is := node.(*ast.BasicLit); is && literal.Kind == token.STRING && (shown || slices.ContainsFunc(around, makesError)) {
				if message, _ := strconv.Unquote(literal.Value); !strings.Contains(message, "diff --git") {
					yield(files.Position(node.Pos()).String(), message)
				}
			}
			return true
		})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func makesError(node ast.Node) bool {
	var maker ast.Expr
	switch node := node.(type) {
	case *ast.CallExpr:
		maker = node.Fun
	case *ast.CompositeLit:
		maker = node.Type
	}
	name, is := maker.(*ast.SelectorExpr)
	return is && slices.Contains([]string{"Errorf", "New", "Error"}, name.Sel.Name)
}
