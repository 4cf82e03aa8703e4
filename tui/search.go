package tui

import (
	"context"
	"errors"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"director/internal/api"
	"director/internal/system/async"
)

const (
	// Matches reach Update in batches, since each message draws a frame.
	batchInterval = 30 * time.Millisecond
	maxBatch      = 4096
)

// search has Update call found for each of a host's matches, and then done. It calls neither once the context has ended.
func search(ctx context.Context, r *runner, h *host, request api.SearchRequest, found func(api.Match), done func(error)) tea.Cmd {
	matches := make(chan api.Match, maxBatch)
	var failure error
	return tea.Batch(func() tea.Msg {
		defer close(matches)
		warnings, err := api.Search(ctx, h.Client, request, func(m api.Match) error {
			select {
			case matches <- m:
			case <-ctx.Done():
			}
			return ctx.Err()
		})
		if failure = err; errors.Is(err, api.ErrDisconnected) {
			failure = errors.New("the daemon went away")
		} else if err == nil && len(warnings) > 0 {
			failure = errors.New(warnings[0])
		}
		return nil
	}, func() tea.Msg {
		for first := range matches {
			batch := []api.Match{first}
			for range len(matches) {
				batch = append(batch, <-matches)
			}
			r.sendUnlessEnded(ctx, func() tea.Cmd {
				for i := 0; i < len(batch) && ctx.Err() == nil; i++ {
					found(batch[i])
				}
				return nil
			})
			async.Sleep(ctx, batchInterval)
		}
		r.sendUnlessEnded(ctx, func() tea.Cmd { done(failure); return nil })
		return nil
	})
}
