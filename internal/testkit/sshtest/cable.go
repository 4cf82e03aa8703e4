package sshtest

import (
	"net"
	"sync/atomic"

	"director/internal/testkit/sandbox"
)

// Cable is the network between the laptop and a box.
type Cable struct {
	listener net.Listener
	// era rises with each cut and each mend, and is odd while the cable is cut.
	era   atomic.Int32
	calls atomic.Int32
}

func newCable(f *sandbox.Fleet, server string) *Cable {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(f, err)
	f.T.Cleanup(func() { _ = listener.Close() })
	c := &Cable{listener: listener}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			c.calls.Add(1)
			if era := c.era.Load(); era%2 == 1 {
				_ = near.Close()
			} else if far, err := net.Dial("tcp", server); err != nil {
				_ = near.Close()
			} else {
				go c.carry(near, far, era)
				go c.carry(far, near, era)
			}
		}
	}()
	return c
}

func (c *Cable) port() int { return c.listener.Addr().(*net.TCPAddr).Port }

func (c *Cable) carry(from, to net.Conn, era int32) {
	defer to.Close()
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		if c.era.Load() == era {
			_, _ = to.Write(buffer[:n])
		}
	}
}

// Cut silences the open connections for good, with no word to either end, and refuses new ones.
func (c *Cable) Cut() { c.era.Add(1) }

// Mend lets new connections through again after a Cut.
func (c *Cable) Mend() { c.era.Add(1) }

// Connections is how many have been tried.
func (c *Cable) Connections() int { return int(c.calls.Load()) }
