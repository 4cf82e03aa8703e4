package sandbox

import (
	"bytes"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/creack/pty"
)

// Console is a Director on a bare terminal, for timing what it writes. To read a screen, use termtest.
type Console struct {
	fleet *Fleet
	cmd   *exec.Cmd
	pty   *os.File

	mu      sync.Mutex
	unseen  []byte
	arrived chan struct{}
}

const maxUnseen = 1 << 20

// Console starts Director in a dark terminal of 160 by 50 with true colour.
func (f *Fleet) Console(args ...string) *Console {
	f.T.Helper()
	return f.ConsoleFor(f.With("COLORTERM=truecolor").Command(args...), 160, 50)
}

// ConsoleFor is Console for any program, at any size.
func (f *Fleet) ConsoleFor(cmd *exec.Cmd, width, height uint16) *Console {
	f.T.Helper()
	c := &Console{fleet: f, cmd: cmd, arrived: make(chan struct{}, 1)}
	var err error
	c.pty, err = pty.StartWithSize(c.cmd, &pty.Winsize{Cols: width, Rows: height})
	f.must(err)
	f.T.Cleanup(c.Close)
	go c.read()
	return c
}

// answers are a terminal's, to the questions that a program may ask of it.
var answers = [][2]string{{"\x1b]11;?", "\x1b]11;rgb:0000/0000/0000\x1b\\"}, {"\x1b[6n", "\x1b[1;1R"}, {"\x1b[c", "\x1b[?62c"}}

func (c *Console) read() {
	for buffer := make([]byte, 64<<10); ; {
		n, err := c.pty.Read(buffer)
		if err != nil {
			return
		}
		for _, qa := range answers {
			if bytes.Contains(buffer[:n], []byte(qa[0])) {
				c.Type(qa[1])
			}
		}
		c.mu.Lock()
		c.unseen = append(c.unseen[max(0, len(c.unseen)-maxUnseen):], buffer[:n]...)
		c.mu.Unlock()
		select {
		case c.arrived <- struct{}{}:
		default:
		}
	}
}

// PID is the process's id.
func (c *Console) PID() int { return c.cmd.Process.Pid }

// Type sends keys.
func (c *Console) Type(keys string) { _, _ = c.pty.WriteString(keys) }

// Forget drops what has been written so far.
func (c *Console) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unseen = nil
}

// Await returns as soon as the bytes have been written since Forget.
func (c *Console) Await(written string) {
	c.fleet.T.Helper()
	for timeout := time.After(Timeout); ; {
		c.mu.Lock()
		found := bytes.Contains(c.unseen, []byte(written))
		c.mu.Unlock()
		if found {
			return
		}
		select {
		case <-c.arrived:
		case <-timeout:
			c.fleet.T.Fatalf("%q was never written", written)
		}
	}
}

// Close kills the process.
func (c *Console) Close() {
	_ = c.cmd.Process.Kill()
	_ = c.pty.Close()
	_ = c.cmd.Wait()
}

// Wait waits for the process's end, and returns the processor time of it and its children.
func (c *Console) Wait() time.Duration {
	c.fleet.T.Helper()
	stuck := time.AfterFunc(Timeout, func() { _ = c.cmd.Process.Kill() })
	_ = c.cmd.Wait()
	if !stuck.Stop() {
		c.fleet.T.Errorf("%q did not end", c.cmd.Args)
	}
	_ = c.pty.Close()
	return c.cmd.ProcessState.UserTime() + c.cmd.ProcessState.SystemTime()
}

// ExitCode is the process's status, once Wait has returned.
func (c *Console) ExitCode() int { return c.cmd.ProcessState.ExitCode() }
