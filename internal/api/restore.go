package api

import (
	"context"
	"errors"
)

// Restored is one step of a restore. With nothing to restore there is one, whose Total is 0.
type Restored struct {
	Session Session `json:"session"`
	// Error says why the session could not be restarted.
	Error string `json:"error,omitempty"`
	Done  int    `json:"done"`
	Total int    `json:"total"`
}

// Restore brings back all that a reboot took, and calls each for every such session.
func Restore(ctx context.Context, c *Client, env []string, each func(Restored)) error {
	finished := errors.New("finished")
	err := Restores.Follow(ctx, c, Environment{Env: env}, func(step Restored) error {
		if step.Total > 0 {
			each(step)
		}
		if step.Done == step.Total {
			return finished
		}
		return nil
	})
	if errors.Is(err, finished) {
		return nil
	}
	return err
}
