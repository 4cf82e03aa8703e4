package tmux

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"

	"director/internal/system/async"
	"director/internal/system/sock"
)

// Refusal is an error that tmux itself answered with.
type Refusal string

func (r Refusal) Error() string { return "tmux: " + string(r) }

func (r Refusal) isAboutMissingTarget() bool {
	return strings.HasPrefix(string(r), "can't find") || strings.HasPrefix(string(r), "no such")
}

var errDetached = errors.New("the connection to tmux was lost")

// call is one line of commands. tmux answers each in turn, and skips the rest after an error.
type call struct {
	commands []command
	output   []string
	answered int
	done     chan error
}

// control is one tmux client in control mode.
type control struct {
	conn   *os.File
	outbox chan *call
	// attached is closed once the client has its session, and ended once its process has gone.
	attached, ended chan struct{}
	// viewerLeft gets a value when another client has left a session.
	viewerLeft chan struct{}
	// complaint is why tmux ended the client. It may be read once ended is closed.
	complaint string

	mu      sync.Mutex
	pending []*call
	// escapes means that this tmux escapes what show-buffer prints.
	escapes bool
}

func newControl() *control {
	return &control{outbox: make(chan *call), attached: make(chan struct{}), ended: make(chan struct{}), viewerLeft: make(chan struct{}, 1)}
}

// startControl runs a client in the group, and returns once that takes commands.
func startControl(ctx context.Context, group *async.Group, client *exec.Cmd) (*control, error) {
	c := newControl()
	pid, err := c.start(client)
	if err != nil {
		return nil, err
	}
	if !group.Go(func(ctx context.Context) { c.serve(ctx, pid) }) {
		c.serve(group.Context(), pid)
	}
	if err := c.greet(ctx); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// start spends one descriptor on the client, since a thousand may run at once.
func (c *control) start(client *exec.Cmd) (pid int, err error) {
	ours, theirs, err := sock.Pair()
	if err != nil {
		return 0, err
	}
	defer theirs.Close()
	client.Stdin, client.Stdout, client.Stderr, client.SysProcAttr = theirs, theirs, theirs, endsWithParent()
	if err := client.Start(); err != nil {
		return 0, errors.Join(err, ours.Close())
	}
	c.conn, pid = ours, client.Process.Pid
	_ = client.Process.Release()
	return pid, nil
}

// serve returns once the client's process has ended and been collected.
func (c *control) serve(ctx context.Context, pid int) {
	defer context.AfterFunc(ctx, func() { _ = c.conn.Close() })()
	var writing sync.WaitGroup
	writing.Go(c.write)
	c.complaint = c.read(bufio.NewReader(c.conn))
	_ = c.conn.Close()
	_ = syscall.Kill(pid, syscall.SIGKILL)
	_, _ = syscall.Wait4(pid, nil, 0, nil)
	close(c.ended)
	writing.Wait()
}

func (c *control) greet(ctx context.Context) error {
	// tmux would run a command that came sooner before the one that attaches the client.
	select {
	case <-c.attached:
	case <-c.ended:
	case <-ctx.Done():
	}
	shown, err := c.run(ctx, command{"set-buffer", "-b", "probe", `\`}, showBuffer("probe"))
	c.mu.Lock()
	defer c.mu.Unlock()
	c.escapes = slices.Equal(shown, []string{`\\`})
	return err
}

// close returns once the client has gone.
func (c *control) close() {
	_ = c.conn.Close()
	<-c.ended
}

// run returns what the commands printed. One that is given up on may still run later.
func (c *control) run(ctx context.Context, commands ...command) ([]string, error) {
	if ctx.Err() != nil {
		return nil, noAnswer(ctx)
	}
	next := &call{commands: commands, done: make(chan error, 1)}
	for outbox := c.outbox; ; outbox = nil {
		select {
		case outbox <- next:
		case err := <-next.done:
			return next.output, err
		case <-c.ended:
			return nil, fmt.Errorf("%w: %s", errDetached, c.complaint)
		case <-ctx.Done():
			return nil, noAnswer(ctx)
		}
	}
}

func (c *control) write() {
	for {
		select {
		case next := <-c.outbox:
			c.mu.Lock()
			c.pending = append(c.pending, next)
			c.mu.Unlock()
			_, _ = c.conn.WriteString(line(next.commands))
		case <-c.ended:
			return
		}
	}
}

// read returns when tmux lets go, with what it said against the client, if anything.
func (c *control) read(out *bufio.Reader) (refusal string) {
	attached := sync.OnceFunc(func() { close(c.attached) })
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
		case guard == "" && word == "%session-changed":
			attached()
		case guard == "" && (word == "%client-detached" || word == "%client-session-changed"):
			select {
			case c.viewerLeft <- struct{}{}:
			default:
			}
		case guard == "" && !strings.HasPrefix(word, "%"):
			refusal = text
		case guard == "":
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
	if c.escapes && first.commands[first.answered][0] == "show-buffer" {
		for i, escaped := range output {
			output[i] = unescape(escaped)
		}
	}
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
