package tmux

import (
	"bufio"
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"director/internal/system/async"
)

// FuzzWords has a real tmux parse each word, and hand it back.
func FuzzWords(f *testing.F) {
	for _, word := range []string{"x;", `~ $HOME #{pid} "it's" \ {a} %if`, "名前\n\t\x1b\x7f\xff", "-x", "A=b", `\033 \\ \$x $y` + "\x0e\r\a"} {
		f.Add(word)
	}
	dir := f.TempDir()
	client := exec.Command("tmux", "-u", "-f", "/dev/null", "-S", filepath.Join(dir, "s"), "-C", "new-session", "cat", ";", "set", "destroy-unattached", "on")
	client.Env = []string{"PATH=/usr/bin:/bin", "SHELL=/bin/sh"}
	group := async.NewGroup(context.Background())
	f.Cleanup(group.Stop)
	c, err := startControl(f.Context(), group, client)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _, _ = c.run(context.Background(), command{"kill-server"}) })
	f.Fuzz(func(t *testing.T, word string) {
		word = strings.ReplaceAll(word, "\x00", "") + "."
		if _, err := c.run(t.Context(), command{"set-buffer", "-b", "b", "--", word}); err != nil {
			t.Fatal(err)
		}
		got, err := exec.Command("tmux", "-S", filepath.Join(dir, "s"), "save-buffer", "-b", "b", "-").Output()
		if err != nil || string(got) != word {
			t.Fatalf("sent %q, got %q, %v", word, got, err)
		}
		if shown, err := c.run(t.Context(), showBuffer("b")); err != nil || strings.Join(shown, "\n") != word {
			t.Fatalf("sent %q, was shown %q, %v", word, shown, err)
		}
	})
}

func TestOnlyItsOwnGuardEndsAnAnswer(t *testing.T) {
	first := &call{commands: make([]command, 2), done: make(chan error, 1)}
	second := &call{commands: make([]command, 2), done: make(chan error, 1)}
	c := newControl()
	c.pending = []*call{first, second}
	c.read(bufio.NewReader(strings.NewReader(strings.Join([]string{
		"%begin 1 1 0", "%end 1 1 0", "%client-detached x",
		"%begin 1 2 1", "%end 1 1 1", "%exit", "%end 1 2 1", "%begin 1 3 1", "", "%end 1 3 1",
		"%begin 1 4 1", "can't find it", "%error 1 4 1", "",
	}, "\n"))))
	if err := <-first.done; err != nil || !slices.Equal(first.output, []string{"%end 1 1 1", "%exit", ""}) {
		t.Errorf("got %q, %v", first.output, err)
	}
	if err := <-second.done; err == nil || len(c.viewerLeft) != 1 {
		t.Errorf("got %v, and %d viewers left", err, len(c.viewerLeft))
	}
}

func FuzzAnswers(f *testing.F) {
	f.Add("%begin 1 2 1\nlaunch 0   80 24 0 0 1 1 a title\n%end 1 2 1\n")
	f.Fuzz(func(t *testing.T, printed string) {
		only := &call{commands: make([]command, 1), done: make(chan error, 1)}
		c := newControl()
		c.pending = []*call{only}
		c.read(bufio.NewReader(strings.NewReader(printed)))
		for _, line := range only.output {
			if pane := parsePane(line); !strings.HasPrefix(line, string(pane.Launch)) {
				t.Fatalf("%q gave %+v", line, pane)
			}
		}
	})
}
