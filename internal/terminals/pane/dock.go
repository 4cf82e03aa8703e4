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
	"director/internal/system/async"
	"director/internal/system/proc"
	"director/internal/system/sock"
)

const (
	arrivalTimeout = 15 * time.Second
	// exitTimeout is short, as a kernel that cannot report an exit makes each launch wait it out.
	exitTimeout = 100 * time.Millisecond
)

// Dock is where launchers and taps arrive. It turns away those that nobody expects.
type Dock struct {
	listener sock.Listener
	mu       sync.Mutex
	expected map[fleet.LaunchID]*Arrival
}

// Listen opens the dock.
func Listen(runDir string) (*Dock, error) {
	listener, err := sock.Listen(socketIn(runDir))
	if err != nil {
		return nil, err
	}
	return &Dock{listener: listener, expected: map[fleet.LaunchID]*Arrival{}}, nil
}

// Run takes in what arrives, until the context ends.
func (d *Dock) Run(ctx context.Context) {
	receiving := async.NewGroup(ctx)
	defer receiving.Stop()
	context.AfterFunc(ctx, func() { _ = d.listener.Close() })
	for ctx.Err() == nil {
		conn, err := d.listener.Next()
		if err != nil {
			async.Sleep(ctx, 100*time.Millisecond) // Out of descriptors, for now.
			continue
		}
		receiving.Go(func(ctx context.Context) {
			defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
			d.receive(conn)
		})
	}
}

func (d *Dock) receive(conn *net.UnixConn) {
	_ = conn.SetDeadline(time.Now().Add(2 * arrivalTimeout))
	h, tap, _ := sock.Receive[hello](conn)
	if tap != nil {
		endSender(conn, h.PID)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	switch a := d.expected[h.Launch]; {
	case a != nil && tap == nil && len(a.launchers) == 0:
		a.launchers <- conn
		return
	case a != nil && tap != nil && len(a.taps) == 0:
		a.taps <- tap
	case tap != nil:
		_ = tap.Close()
	}
	_ = conn.Close()
}

// endSender has the program that brought a tap exit, and waits for that.
func endSender(conn *net.UnixConn, pid int) {
	sender, err := proc.Find(pid)
	_ = conn.Close()
	if err == nil {
		ctx, cancel := context.WithTimeout(context.Background(), exitTimeout)
		defer cancel()
		_ = sender.Wait(ctx)
	}
}

// Arrival is the wait for one launch's launcher and tap.
type Arrival struct {
	dock      *Dock
	launch    fleet.LaunchID
	launchers chan *net.UnixConn
	taps      chan *os.File
}

// Expect must be called before tmux is asked to start either program.
func (d *Dock) Expect(launch fleet.LaunchID) *Arrival {
	a := &Arrival{d, launch, make(chan *net.UnixConn, 1), make(chan *os.File, 1)}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.expected[launch] = a
	return a
}

// Close lets go of what arrived and was not taken. A launcher then exits.
func (a *Arrival) Close() {
	a.dock.mu.Lock()
	defer a.dock.mu.Unlock()
	delete(a.dock.expected, a.launch)
	if len(a.launchers) > 0 {
		_ = (<-a.launchers).Close()
	}
	if len(a.taps) > 0 {
		_ = (<-a.taps).Close()
	}
}

// Tap waits for the terminal's output, which is the caller's to close. Its sender has then exited.
func (a *Arrival) Tap(ctx context.Context) (*os.File, error) { return await(ctx, a.taps) }

// Start has the launcher become the program, and returns once it has.
func (a *Arrival) Start(ctx context.Context, program Program) error {
	conn, err := await(ctx, a.launchers)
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

func await[T any](ctx context.Context, from <-chan T) (arrived T, err error) {
	ctx, cancel := context.WithTimeout(ctx, arrivalTimeout)
	defer cancel()
	select {
	case arrived = <-from:
		return arrived, nil
	case <-ctx.Done():
		return arrived, fmt.Errorf("the new terminal did not start: %w", ctx.Err())
	}
}
