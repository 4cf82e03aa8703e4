// Package keeper listens to the sessions while no daemon does.
//
// The keeper is one process for the whole fleet, which holds a copy of every tap. While a daemon
// runs it reads none. When the daemon is gone or suspended it reads them all, so that tmux has no
// output to buffer, and keeps their reports and bells for the daemon's return. It outlives upgrades,
// so its messages must keep their meaning.
package keeper

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"director/fleet"
	"director/internal/system/proc"
	"director/internal/system/sock"
)

// message, from the daemon, gives a tap to hold, or with no file takes one back. From the keeper it
// returns a tap and what was heard on it, and with no launch says that those were all.
type message struct {
	Launch fleet.LaunchID `json:"launch"`
	Heard  []byte         `json:"heard,omitempty"`
	// Version comes with the keeper's last message. A daemon replaces a keeper that is older than its own.
	Version int `json:"version,omitempty"`
}

const version = 1

func socketIn(runDir string) string { return filepath.Join(runDir, "keeper.sock") }

const (
	firstDaemonTimeout = 30 * time.Second
	// answerTimeout is how long either end waits for the other.
	answerTimeout = 3 * time.Second
	// checkInterval is how often the keeper looks at the daemon while there is output. tmux buffers
	// no more than is printed in that time.
	checkInterval = 200 * time.Millisecond
	// checksPerOutput is how many looks follow any output.
	checksPerOutput = 10
)

type keeper struct {
	taps map[fleet.LaunchID]*held
	// parked has the taps' descriptors while a daemon reads them. As files they would wake this
	// process for each piece of output.
	parked map[fleet.LaunchID]int
}

// Run is the keeper. It returns when there is neither a daemon nor anything to hold.
func Run(runDir string) error {
	listener, err := sock.Listen(socketIn(runDir))
	if err != nil {
		return err
	}
	_ = listener.SetDeadline(time.Now().Add(firstDaemonTimeout))
	k := keeper{map[fleet.LaunchID]*held{}, map[fleet.LaunchID]int{}}
	for {
		daemon, err := k.listenUntilDaemon(listener)
		if err != nil {
			return err
		}
		_ = listener.SetDeadline(time.Time{})
		if k.handOver(daemon) {
			k.serve(daemon)
		}
		// This tells a suspended daemon, when it wakes, to read nothing more until it has connected again.
		_ = daemon.Close()
		if len(k.taps) == 0 {
			return nil
		}
	}
}

func (k keeper) listenUntilDaemon(listener sock.Listener) (*net.UnixConn, error) {
	for launch, fd := range k.parked {
		k.taps[launch].tap = os.NewFile(uintptr(fd), "tap")
	}
	clear(k.parked)
	var reading sync.WaitGroup
	defer reading.Wait()
	for _, h := range k.taps {
		_ = h.tap.SetReadDeadline(time.Time{})
		reading.Go(h.listen)
	}
	daemon, err := listener.Next()
	for _, h := range k.taps {
		_ = h.tap.SetReadDeadline(time.Now())
	}
	return daemon, err
}

// handOver gives a daemon every tap and what was heard on it, and reports whether that worked.
func (k keeper) handOver(daemon *net.UnixConn) bool {
	for launch, h := range k.taps {
		if h.ended {
			_ = h.tap.Close()
			delete(k.taps, launch)
			continue
		}
		if send(daemon, message{Launch: launch, Heard: []byte(strings.Join(h.heard, "") + h.pasteMode + h.scanner.Unfinished())}, h.tap) != nil {
			return false
		}
		k.park(launch, h)
	}
	return send(daemon, message{Version: version}, nil) == nil
}

func send(conn *net.UnixConn, m message, tap *os.File) error {
	_ = conn.SetWriteDeadline(time.Now().Add(answerTimeout))
	return sock.Send(conn, m, tap)
}

// park leaves a known launch in its place: a loop over the taps could meet one again that was deleted and put back.
func (k keeper) park(launch fleet.LaunchID, h *held) {
	if fd, err := unix.Dup(descriptor(h.tap)); err == nil {
		k.taps[launch], k.parked[launch] = h, fd
	} else {
		delete(k.taps, launch)
	}
	_ = h.tap.Close()
}

// descriptor leaves the file as it is, where Fd would make it block for every process that has it.
func descriptor(file syscall.Conn) int {
	number := -1
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { number = int(fd) })
	}
	return number
}

// serve holds and drops taps as the daemon says. It returns when the daemon has gone, or when
// that is suspended while there is output. An idle fleet never wakes it.
func (k keeper) serve(conn *net.UnixConn) {
	daemon, _ := proc.Find(sock.PeerPID(conn))
	for checks := 1; ; checks++ {
		// Watching a thousand taps costs more than a look at the daemon, so that is done less often.
		if checks%checksPerOutput == 0 {
			poll(conn, k.parked, forever)
		}
		if !awaitMessage(conn) {
			if daemon.Suspended() {
				return
			}
			continue
		}
		m, tap, err := sock.Receive[message](conn)
		if err != nil {
			return
		}
		if fd, isHeld := k.parked[m.Launch]; isHeld {
			_ = unix.Close(fd)
			delete(k.parked, m.Launch)
			delete(k.taps, m.Launch)
		}
		if tap != nil {
			k.park(m.Launch, &held{tap: tap})
		}
	}
}

// awaitMessage reports whether the connection can be read within checkInterval.
func awaitMessage(conn *net.UnixConn) bool {
	_ = conn.SetReadDeadline(time.Now().Add(checkInterval))
	defer func() { _ = conn.SetReadDeadline(time.Time{}) }()
	raw, err := conn.SyscallConn()
	return err != nil || raw.Read(func(uintptr) bool { return poll(conn, nil, 0) }) == nil
}

const forever = -1

// poll reports whether the connection can be read. Output in any of the taps ends the wait too.
func poll(conn *net.UnixConn, taps map[fleet.LaunchID]int, milliseconds int) bool {
	watched := append(make([]unix.PollFd, 0, 1+len(taps)), unix.PollFd{Fd: int32(descriptor(conn)), Events: unix.POLLIN})
	for _, fd := range taps {
		watched = append(watched, unix.PollFd{Fd: int32(fd), Events: unix.POLLIN})
	}
	_, _ = unix.Poll(watched, milliseconds)
	return watched[0].Revents != 0
}
