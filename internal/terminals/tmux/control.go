package tmux

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
)

// Refusal is an error that tmux itself answered with.
type Refusal string

func (r Refusal) Error() string { return "tmux: " + string(r) }

var errDetached = errors.New("the connection to tmux was lost")

// command is a tmux command and its arguments. Each reaches tmux as it is.
type command []string

// line spells the commands for tmux's parser, to which an octal escape is only ever text.
func line(commands []command) string {
	var b strings.Builder
	for i, c := range commands {
		if i > 0 {
			b.WriteString("; ")
		}
		for _, word := range c {
			b.WriteByte('"')
			for _, char := range []byte(word) {
				if char < ' ' || char > '}' || strings.IndexByte(`"\$#;`, char) >= 0 {
					fmt.Fprintf(&b, `\%03o`, char)
				} else {
					b.WriteByte(char)
				}
			}
			b.WriteString(`" `)
		}
	}
	return b.String() + "\n"
}

// call is one line of commands. tmux answers each in turn, and skips the rest after an error.
type call struct {
	commands []command
	output   []string
	answered int
	done     chan error
}

// control is one tmux client in control mode.
type control struct {
	process *exec.Cmd
	outbox  chan *call
	ended   chan struct{}
	// complaint is why tmux ended the client. It may be read once ended is closed.
	complaint strings.Builder

	mu      sync.Mutex
	pending []*call
}

func startControl(process *exec.Cmd, notify func(string)) (*control, error) {
	c := &control{process: process, outbox: make(chan *call), ended: make(chan struct{})}
	process.Stderr, process.SysProcAttr = &c.complaint, endsWithParent()
	in, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	go c.write(in)
	go func() {
		refusal := c.read(bufio.NewReader(out), notify)
		_ = in.Close()
		_ = process.Wait()
		c.complaint.WriteString(refusal)
		close(c.ended)
	}()
	return c, nil
}

// run returns what the commands printed. One that is given up on may still run later.
func (c *control) run(ctx context.Context, commands ...command) ([]string, error) {
	next := &call{commands: commands, done: make(chan error, 1)}
	for outbox := c.outbox; ; outbox = nil {
		select {
		case outbox <- next:
		case err := <-next.done:
			return next.output, err
		case <-c.ended:
			return nil, fmt.Errorf("%w: %s", errDetached, strings.TrimSpace(c.complaint.String()))
		case <-ctx.Done():
			return nil, fmt.Errorf("tmux did not answer, and may be suspended: %w", ctx.Err())
		}
	}
}

func (c *control) write(in io.Writer) {
	for {
		select {
		case next := <-c.outbox:
			c.mu.Lock()
			c.pending = append(c.pending, next)
			c.mu.Unlock()
			_, _ = io.WriteString(in, line(next.commands))
		case <-c.ended:
			return
		}
	}
}

// read returns when tmux lets go, with its refusal of the command that started the client, if any.
func (c *control) read(out *bufio.Reader, notify func(string)) (refusal string) {
	var guard string
	var output []string
	for {
		text, err := out.ReadString('\n')
		if err != nil {
			return refusal
		}
		text = strings.TrimSuffix(text, "\n")
		word, rest, _ := strings.Cut(text, " ")
		switch {
		case guard == "" && word == "%exit":
			return refusal
		case guard == "" && word == "%begin":
			guard, output = rest, nil
		case guard == "":
			notify(word)
		// A screen can show "%end", so only this very block's guard ends it.
		case rest != guard || word != "%end" && word != "%error":
			output = append(output, text)
		default:
			if ours := strings.HasSuffix(guard, " 1"); ours {
				c.answer(output, word == "%error")
			} else if word == "%error" {
				refusal = strings.Join(output, " ")
			}
			guard = ""
		}
	}
}

func (c *control) answer(output []string, failed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.pending) == 0 {
		return
	}
	first := c.pending[0]
	first.answered++
	switch {
	case failed:
		first.done <- Refusal(strings.Join(output, " "))
	case first.answered == len(first.commands):
		first.output = append(first.output, output...)
		first.done <- nil
	default:
		first.output = append(first.output, output...)
		return
	}
	c.pending[0] = nil
	c.pending = c.pending[1:]
}

func (c *control) alive() bool {
	select {
	case <-c.ended:
		return false
	default:
		return true
	}
}
