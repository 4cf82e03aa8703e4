package proc

import (
	"errors"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// exitQueue hears of the ends of all watched processes in one blocking call. Go's poller cannot
// wait on a kqueue: it asks for a write filter too, which the kernel refuses. So each waiter gets a pipe.
type exitQueue struct {
	fd int

	mu sync.Mutex
	// pipes holds the writing ends, by process id.
	pipes map[int][]*os.File
}

var exits = sync.OnceValues(func() (*exitQueue, error) {
	fd, err := unix.Kqueue()
	if err != nil {
		return nil, err
	}
	unix.CloseOnExec(fd)
	q := &exitQueue{fd: fd, pipes: map[int][]*os.File{}}
	go q.run()
	return q, nil
})

// openExit returns a file that becomes readable when the process ends.
func openExit(pid int) (*os.File, error) {
	q, err := exits()
	if err != nil {
		return nil, err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	exit := unix.Kevent_t{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD | unix.EV_ONESHOT, Fflags: unix.NOTE_EXIT}
	if _, err := unix.Kevent(q.fd, []unix.Kevent_t{exit}, nil, nil); err != nil {
		return nil, err
	}
	reading, writing, err := os.Pipe()
	if err == nil {
		q.pipes[pid] = append(q.pipes[pid], writing)
	}
	return reading, err
}

func (q *exitQueue) run() {
	for events := make([]unix.Kevent_t, 1); ; {
		n, err := unix.Kevent(q.fd, nil, events, nil)
		if err != nil && !errors.Is(err, unix.EINTR) {
			return
		}
		if n > 0 {
			q.tell(int(events[0].Ident))
		}
	}
}

func (q *exitQueue) tell(pid int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, pipe := range q.pipes[pid] {
		_ = pipe.Close()
	}
	delete(q.pipes, pid)
}
