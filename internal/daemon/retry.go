package daemon

import (
	"context"
	"log/slog"
	"time"
)

// pause reports whether the context is still alive after the delay.
func pause(ctx context.Context, delay time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(delay):
		return true
	}
}

// persist repeats an attempt until it works, and reports false if the context ends first.
func persist(ctx context.Context, what string, attempt func() error) bool {
	for delay := 20 * time.Millisecond; ; delay = min(2*delay, 5*time.Second) {
		err := attempt()
		if err == nil {
			return true
		}
		if !pause(ctx, delay) {
			return false
		}
		slog.Warn("trying again", "to", what, "error", err)
	}
}
