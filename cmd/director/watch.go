package main

import (
	"context"
	"errors"
	"time"

	"director/internal/api"
)

// watch follows the fleet, across restarts of the daemon and breaks of a link, until it has seen enough.
func watch(ctx context.Context, a *app, enough func(api.Snapshot) bool) error {
	client, err := a.connect()
	if err != nil {
		return err
	}
	seen := errors.New("seen enough")
	for heard := false; ; {
		err := api.Watch(ctx, client, func(snapshot api.Snapshot) error {
			heard = true
			if enough(snapshot) {
				return seen
			}
			return nil
		})
		if errors.Is(err, seen) {
			return nil
		} else if !errors.Is(err, api.ErrDisconnected) && (!heard || !unreachable(err)) {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
