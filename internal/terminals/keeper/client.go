package keeper

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"director/fleet"
	"director/internal/system/async"
	"director/internal/system/sock"
)

// Kept is a tap, and output that stands for what the keeper has read from it.
type Kept struct {
	Tap   *os.File
	Heard []byte
}

// Client is the daemon's end. It works without a keeper too, and tells the next one what to hold.
type Client struct {
	runDir string
	// start starts a keeper in place of any that runs.
	start func(context.Context) error
	// link is nil while there is no keeper.
	link atomic.Pointer[link]

	// mu guards taps, and orders the messages about them.
	mu   sync.Mutex
	taps map[fleet.LaunchID]*Tap
}

// link is one connection. The keeper reads no tap until it has closed that.
type link struct {
	conn     *net.UnixConn
	raw      syscall.RawConn
	outdated bool
	// replaced is closed once the client has another link, or none.
	replaced chan struct{}
}

// NewClient returns a client that is not yet connected.
func NewClient(runDir string, start func(context.Context) error) *Client {
	return &Client{runDir: runDir, start: start, taps: map[fleet.LaunchID]*Tap{}}
}

// Connect returns the taps that the keeper held, which are the caller's to hold or to close. It
// starts a keeper if none answers. The keeper forgets what it heard on a tap only when that is held
// or dropped again.
func (c *Client) Connect(ctx context.Context) (map[fleet.LaunchID]Kept, error) {
	l, kept, err := c.dial()
	if err != nil {
		return nil, c.replaceKeeper(ctx)
	}
	c.use(l)
	return kept, nil
}

// Run keeps a keeper connected until the context ends. Call it once all that Connect returned is dealt with.
func (c *Client) Run(ctx context.Context) {
	for ctx.Err() == nil {
		if l := c.link.Load(); l != nil && !l.outdated && c.resumeAfter(ctx, l) {
			continue
		}
		c.use(nil)
		if async.Retry(ctx, "replace the keeper", func() error { return c.replaceKeeper(ctx) }) {
			slog.Info("replaced the keeper")
		}
	}
}

// resumeAfter waits until a link ends. If the keeper had only taken over for a while, it connects
// again and passes on what was heard. It reports false if the keeper is gone.
func (c *Client) resumeAfter(ctx context.Context, ended *link) bool {
	defer context.AfterFunc(ctx, func() { _ = ended.conn.SetReadDeadline(time.Now()) })()
	_, _ = ended.conn.Read(make([]byte, 1))
	if ctx.Err() != nil {
		return true
	}
	l, kept, err := c.dial()
	if err != nil {
		return false
	}
	for launch, k := range kept {
		_ = k.Tap.Close()
		if tap := c.tapOf(launch); tap != nil {
			tap.replay(k.Heard)
		} else {
			_ = send(l.conn, message{Launch: launch}, nil)
		}
	}
	c.use(l)
	return true
}

// replaceKeeper loses nothing that the daemon has heard: it has the taps too.
func (c *Client) replaceKeeper(ctx context.Context) error {
	_ = os.Remove(socketIn(c.runDir))
	if err := c.start(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	for {
		l, _, err := c.dial()
		if err == nil {
			c.use(l)
			return nil
		} else if !async.Sleep(ctx, 2*time.Millisecond) {
			return err
		}
	}
}

// dial stops the keeper's listening, and takes what it holds.
func (c *Client) dial() (*link, map[fleet.LaunchID]Kept, error) {
	conn, err := sock.Dial(socketIn(c.runDir))
	if err != nil {
		return nil, nil, err
	}
	kept := map[fleet.LaunchID]Kept{}
	for {
		_ = conn.SetReadDeadline(time.Now().Add(answerTimeout))
		m, tap, err := sock.Receive[message](conn)
		switch {
		case err != nil:
			for _, k := range kept {
				_ = k.Tap.Close()
			}
			return nil, nil, errors.Join(err, conn.Close())
		case m.Launch == "":
			_ = conn.SetReadDeadline(time.Time{})
			raw, err := conn.SyscallConn()
			return &link{conn, raw, m.Version < version, make(chan struct{})}, kept, err
		case tap != nil:
			kept[m.Launch] = Kept{tap, m.Heard}
		}
	}
}

// use makes a link the current one, and has its keeper hold every tap.
func (c *Client) use(l *link) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if old := c.link.Swap(l); old != nil {
		_ = old.conn.Close()
		// No tap is read before the keeper is told to forget what it heard, or the next daemon could hear that last.
		defer close(old.replaced)
	}
	for launch, tap := range c.taps {
		c.tell(launch, tap.file)
	}
}

// Close lets the keeper take over. Nothing may read a tap any more.
func (c *Client) Close() { c.use(nil) }

// Drop has the keeper close its copy of a tap.
func (c *Client) Drop(launch fleet.LaunchID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.taps, launch)
	c.tell(launch, nil)
}

func (c *Client) tapOf(launch fleet.LaunchID) *Tap {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.taps[launch]
}

// tell gives up on a keeper that is stuck, which Run then replaces.
func (c *Client) tell(launch fleet.LaunchID, tap *os.File) {
	if l := c.link.Load(); l != nil && errors.Is(send(l.conn, message{Launch: launch}, tap), os.ErrDeadlineExceeded) {
		_ = l.conn.Close()
	}
}
