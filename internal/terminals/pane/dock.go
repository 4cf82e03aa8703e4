package pane

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"director/fleet"
	"director/internal/system/proc"
	"director/internal/system/sock"
)

const (
	arrivalTimeout = 15 * time.Second
	// exitPatience is short, as a kernel that cannot report an exit makes each launch wait it out.
	exitPatience = 100 * time.Millisecond
)

// Dock is where launchers and taps arrive. It turns away those that nobody expects.
type Dock struct {
	listener sock.Listener
	mu       sync.Mutex
	expected map[fleet.LaunchID]*Berth
}

// Listen opens the dock.
func Listen(runDir string) (*Dock, error) {
	listener, err := sock.Listen(socketIn(runDir))
	if err != nil {
		return nil, err
	}
	d := &Dock{listener: listener, expected: map[fleet.LaunchID]*Berth{}}
	go func() {
		for {
			conn, err := listener.Next()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err != nil {
				time.Sleep(100 * time.Millisecond) // Out of descriptors, for now.
				continue
			}
			go d.receive(conn)
		}
	}()
	return d, nil
}

// Close stops new arrivals.
func (d *Dock) Close() error { return d.listener.Close() }

func (d *Dock) receive(conn *net.UnixConn) {
	_ = conn.SetDeadline(time.Now().Add(2 * arrivalTimeout))
	h, tap, _ := sock.Receive[hello](conn)
	if tap != nil {
		dismiss(conn, h.PID)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	switch b := d.expected[h.Launch]; {
	case b != nil && tap == nil && len(b.launchers) == 0:
		b.launchers <- conn
		return
	case b != nil && tap != nil && len(b.taps) == 0:
		b.taps <- tap
	case tap != nil:
		_ = tap.Close()
	}
	_ = conn.Close()
}

// dismiss has the program that brought a tap exit, and waits for that.
func dismiss(conn *net.UnixConn, pid int) {
	bearer, err := proc.Find(pid)
	if _ = conn.Close(); err == nil {
		ctx, cancel := context.WithTimeout(context.Background(), exitPatience)
		defer cancel()
		_ = bearer.Wait(ctx)
	}
}

// Berth awaits one launch's launcher and tap.
type Berth struct {
	dock      *Dock
	launch    fleet.LaunchID
	launchers chan *net.UnixConn
	taps      chan *os.File
}

// Expect must be called before tmux is asked to start either program.
func (d *Dock) Expect(launch fleet.LaunchID) *Berth {
	b := &Berth{d, launch, make(chan *net.UnixConn, 1), make(chan *os.File, 1)}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.expected[launch] = b
	return b
}

// Close lets go of what arrived and was not taken. A launcher then exits.
func (b *Berth) Close() {
	b.dock.mu.Lock()
	defer b.dock.mu.Unlock()
	delete(b.dock.expected, b.launch)
	if len(b.launchers) > 0 {
		_ = (<-b.launchers).Close()
	}
	if len(b.taps) > 0 {
		_ = (<-b.taps).Close()
	}
}

// Tap waits for the terminal's output, which is the caller's to close. Its bearer has then exited.
func (b *Berth) Tap(ctx context.Context) (*os.File, error) { return arrival(ctx, b.taps) }

// Start has the launcher become the program, and returns once it has.
func (b *Berth) Start(ctx context.Context, program Program) error {
	conn, err := arrival(ctx, b.launchers)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := sock.Send(conn, program, nil); err != nil {
		return err
	}
	complaint, _, err := sock.Receive[string](conn)
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case err != nil:
		return err
	default:
		return fmt.Errorf("cannot run %s: %s", program.Path, complaint)
	}
}

func arrival[T any](ctx context.Context, from <-chan T) (arrived T, err error) {
	ctx, cancel := context.WithTimeout(ctx, arrivalTimeout)
	defer cancel()
	select {
	case arrived = <-from:
		return arrived, nil
	case <-ctx.Done():
		return arrived, fmt.Errorf("the new terminal did not start: %w", ctx.Err())
	}
}
