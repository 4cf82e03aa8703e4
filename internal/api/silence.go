package api

import (
	"context"
	"errors"
	"time"

	"director/internal/system/async"
)

// AwaitSilence tells a quiet daemon from a frozen one, which a stream cannot. It asks the daemon
// once in each interval. It returns true when an answer takes longer than the timeout, and false when
// the context ends.
func AwaitSilence(ctx context.Context, c *Client, interval, timeout time.Duration) bool {
	answers := func() bool {
		asking, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		_, _ = Status.Call(asking, c, None{})
		return !errors.Is(asking.Err(), context.DeadlineExceeded)
	}
	for async.Sleep(ctx, interval) {
		if !answers() {
			return true
		}
	}
	return false
}
