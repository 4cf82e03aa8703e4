package tmux

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func realServer(t testing.TB) server {
	socket := filepath.Join(t.TempDir(), "s")
	start := exec.Command("tmux", "-f", "/dev/null", "-S", socket, "new-session", "-d", "cat")
	start.Env = []string{"PATH=/usr/bin:/bin", "SHELL=/bin/sh"}
	if err := start.Run(); err != nil {
		t.Fatal(err)
	}
	s := server{socket: socket, process: listenerOf(socket)}
	t.Cleanup(func() { s.process.Signal(syscall.SIGKILL) })
	return s
}

// FuzzWords has a real tmux take each word in every way that one is sent, and hand it back.
func FuzzWords(f *testing.F) {
	for _, word := range []string{"x;", `x\;`, ";", `~ $HOME #{pid} "it's" \ {a} %if`, "名前\n\t\x1b\x7f\xff", "-x", "A=b", "{", strings.Repeat("long ", 3000)} {
		f.Add(word)
	}
	s := realServer(f)
	f.Fuzz(func(t *testing.T, word string) {
		word = "." + strings.ReplaceAll(word[:min(len(word), 15000)], "\x00", "")
		set := command{"set-buffer", "-b", "b", "--", word}
		for _, way := range []struct {
			args  []string
			input string
		}{
			{arguments([]command{set}), ""},
			{[]string{"source-file", "-"}, script(set) + "\n"},
			{[]string{"load-buffer", "-b", "b", "-"}, word},
		} {
			_, err := s.call(t.Context(), way.args, way.input)
			got, shown := s.call(t.Context(), arguments([]command{{"show-buffer", "-b", "b"}, {"delete-buffer", "-b", "b"}}), "")
			if err := errors.Join(err, shown); err != nil || got != word {
				t.Fatalf("sent %.80q by %s, got %.80q, %v", word, way.args[0], got, err)
			}
		}
	})
}

func TestAMegabyteGoesBothWays(t *testing.T) {
	s, text := realServer(t), strings.Repeat("0123456789abcdef", 1<<16)
	_, err := s.call(t.Context(), []string{"load-buffer", "-b", "b", "-"}, text)
	if got, shown := s.call(t.Context(), []string{"show-buffer", "-b", "b"}, ""); got != text {
		t.Fatal(len(got), err, shown)
	}
}

func TestOnlyAMissingTargetOrADeadServerIsGone(t *testing.T) {
	s := realServer(t)
	ask := func(c command) error {
		_, err := s.run(t.Context(), c)
		return err
	}
	if err := ask(command{"show-buffer", "-b", "none"}); !errors.As(err, new(Refusal)) {
		t.Error(err)
	}
	if err := ask(command{"list-panes", "-t", target("none")}); !errors.Is(err, ErrGone) {
		t.Error(err)
	}
	s.process.Signal(syscall.SIGKILL)
	_ = s.process.Wait(t.Context())
	if err := ask(command{"list-panes"}); !errors.Is(err, ErrGone) {
		t.Error(err)
	}
}

// A daemon can be killed at any byte of a call.
func TestACallThatIsCutOffDoesNotHarmTheServer(t *testing.T) {
	s := realServer(t)
	var sent bytes.Buffer
	_, _ = exchange(struct {
		io.Reader
		io.Writer
	}{strings.NewReader(""), &sent}, arguments([]command{{"list-panes"}, {"load-buffer", "-"}}), "")
	for length := range sent.Len() + 1 {
		conn, err := s.dial(context.Background())
		if err != nil {
			t.Fatal(err)
		}
		_, _ = conn.Write(sent.Bytes()[:length])
		_, err = s.run(t.Context(), command{"list-panes"})
		if err := errors.Join(err, conn.Close()); err != nil {
			t.Fatalf("after %d bytes: %v", length, err)
		}
	}
	if _, err := s.run(t.Context(), command{"list-panes"}); err != nil {
		t.Fatal(err)
	}
}

func FuzzAnswers(f *testing.F) {
	f.Add(append(append(message(writeOpen, "", 1, 1, 0), message(writeData, "0   80 24 0 0 1 1 a title\n", 1)...), message(exitClient, "", 0)...))
	f.Fuzz(func(t *testing.T, answer []byte) {
		printed, _ := exchange(struct {
			io.Reader
			io.Writer
		}{bytes.NewReader(answer), io.Discard}, []string{"list-panes"}, "input")
		if pane := parsePane(printed); len(printed) > len(answer) || !strings.HasSuffix(printed, pane.Title) {
			t.Fatalf("%q gave %q and %+v", answer, printed, pane)
		}
	})
}
