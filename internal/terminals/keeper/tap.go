package keeper

import (
	"context"
	"errors"
	"os"
	"sync"

	"director/fleet"
	"director/internal/terminals/pane"
)

// Tap is a terminal's output, which the daemon and the keeper take turns to read.
type Tap struct {
	client *Client
	file   *os.File
	// handling keeps what the keeper has heard in order with what the daemon reads.
	handling sync.Mutex
	handle   func(output []byte)
}

// Hold gives the keeper a copy of a tap, in place of any earlier one of that launch.
func (c *Client) Hold(launch fleet.LaunchID, file *os.File, handle func(output []byte)) *Tap {
	tap := &Tap{client: c, file: file, handle: handle}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.taps[launch] = tap
	c.tell(launch, file)
	return tap
}

// Read hands on the output until the tap or the context ends, and then closes the daemon's copy.
func (t *Tap) Read(ctx context.Context) error {
	defer t.file.Close()
	defer context.AfterFunc(ctx, func() { _ = t.file.Close() })()
	for {
		l := t.client.link.Load()
		err := pane.ReadTap(t.file, func(output []byte) bool {
			t.handling.Lock()
			defer t.handling.Unlock()
			if !t.client.hasTurn(l) {
				return false
			}
			t.handle(output)
			// The daemon may have been suspended meanwhile, and the keeper have taken this output.
			return l == nil || t.client.hasTurn(l)
		})
		if !errors.Is(err, pane.ErrDeclined) {
			return err
		}
		if l != nil {
			select {
			case <-l.replaced:
			case <-ctx.Done():
			}
		}
	}
}

// hasTurn reports whether the keeper has read nothing since the link was made.
func (c *Client) hasTurn(l *link) bool {
	return c.link.Load() == l && (l == nil || !pane.PeerHasClosed(l.raw))
}

func (t *Tap) replay(heard []byte) {
	t.handling.Lock()
	defer t.handling.Unlock()
	t.handle(heard)
}
