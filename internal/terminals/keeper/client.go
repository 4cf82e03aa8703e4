package keeper

import (
	"context"
	"net"
	"os"
	"sync"
	"time"

	"director/fleet"
	"director/internal/system/sock"
)

const patience = 3 * time.Second

// Kept is a tap, and output that stands for what was read from it while no daemon ran.
type Kept struct {
	Tap   *os.File
	Heard []byte
}

// Client is the daemon's end. It works without a keeper too, and tells the next one what to hold.
type Client struct {
	runDir string
	mu     sync.Mutex
	conn   *net.UnixConn
	taps   map[fleet.LaunchID]*os.File
}

// NewClient returns a client that is not yet connected.
func NewClient(runDir string) *Client {
	return &Client{runDir: runDir, taps: map[fleet.LaunchID]*os.File{}}
}

// Connect stops the keeper's listening and returns what it held, which is the caller's to close.
// The keeper forgets what it heard on a tap only when that is held or dropped again.
func (c *Client) Connect(ctx context.Context) (map[fleet.LaunchID]Kept, error) {
	conn, err := c.dial(ctx)
	if err != nil {
		return nil, err
	}
	kept := map[fleet.LaunchID]Kept{}
	for {
		_ = conn.SetReadDeadline(time.Now().Add(patience))
		m, tap, err := sock.Receive[message](conn)
		if err != nil {
			_ = conn.Close()
			for _, k := range kept {
				_ = k.Tap.Close()
			}
			return nil, err
		}
		if m.Launch == "" {
			break
		}
		if tap != nil {
			kept[m.Launch] = Kept{tap, m.Heard}
		}
	}
	_ = conn.SetReadDeadline(time.Time{})
	c.mu.Lock()
	defer c.mu.Unlock()
	c.conn = conn
	for launch, tap := range c.taps {
		c.send(launch, tap)
	}
	return kept, nil
}

// dial waits for a keeper that tmux has only just started.
func (c *Client) dial(ctx context.Context) (*net.UnixConn, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		conn, err := sock.Dial(socketIn(c.runDir))
		if err == nil || ctx.Err() != nil {
			return conn, err
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// Wait returns when no keeper is connected.
func (c *Client) Wait() {
	c.mu.Lock()
	conn := c.conn
	c.mu.Unlock()
	if conn != nil {
		_, _ = conn.Read(make([]byte, 1))
		_ = conn.Close()
	}
}

// Hold gives the keeper a copy of a tap.
func (c *Client) Hold(launch fleet.LaunchID, tap *os.File) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.taps[launch] = tap
	c.send(launch, tap)
}

// Drop has the keeper close its copy.
func (c *Client) Drop(launch fleet.LaunchID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.taps, launch)
	c.send(launch, nil)
}

// send ignores a failure: a keeper that is stuck must not hold up the fleet.
func (c *Client) send(launch fleet.LaunchID, tap *os.File) {
	if c.conn != nil {
		_ = c.conn.SetWriteDeadline(time.Now().Add(patience))
		_ = sock.Send(c.conn, message{Launch: launch}, tap)
	}
}
