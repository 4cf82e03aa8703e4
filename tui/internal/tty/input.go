package tty

import (
	"bytes"
	"context"
	"errors"
	"os"
	"time"

	"github.com/muesli/cancelreader"
)

// readInput passes standard input on until stop is called. After that no byte is read, so that
// another program can have the terminal. It calls hungUp if the terminal is gone.
func readInput(to chan<- []byte, hungUp func()) (stop func(), err error) {
	reader, err := cancelreader.NewReader(os.Stdin)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		defer reader.Close()
		for buffer := make([]byte, 4096); ; {
			n, err := reader.Read(buffer)
			if err != nil {
				if !errors.Is(err, cancelreader.ErrCanceled) {
					hungUp()
				}
				return
			}
			select {
			case to <- bytes.Clone(buffer[:n]):
			case <-ctx.Done():
				return
			}
		}
	}()
	return func() {
		cancel()
		reader.Cancel()
		select {
		case <-stopped:
		case <-time.After(stopReadingTimeout):
		}
	}, nil
}

// stopReadingTimeout is for a read that has begun to wait, because another program took its bytes first.
const stopReadingTimeout = 500 * time.Millisecond
