// Package async has the ways in which Director's goroutines wait for time and for each other.
package async

import (
	"context"
	"log/slog"
	"time"
)

// Sleep waits for the delay. It reports false if the context ends first.
func Sleep(ctx context.Context, delay time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(delay):
		return true
	}
}

const (
	firstRetryDelay   = 20 * time.Millisecond
	longestRetryDelay = 5 * time.Second
)

// Retry repeats an attempt until it works. It reports false if the context ends first.
func Retry(ctx context.Context, what string, attempt func() error) bool {
	for delay := firstRetryDelay; ; delay = min(2*delay, longestRetryDelay) {
		err := attempt()
		if err == nil {
			return true
		}
		if !Sleep(ctx, delay) {
			return false
		}
		if delay < longestRetryDelay {
			slog.Warn("trying again", "to", what, "error", err)
		}
	}
}
