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
	// Continued means that it was told to go on. With that, it may have been running already.
	Continued bool `json:"continued,omitempty"`
	Done      int  `json:"done"`
	Total     int  `json:"total"`
}

// RestoreRequest asks for all that a reboot took, in the caller's environment.
type RestoreRequest struct {
	Environment
	// Continue tells each agent whose turn was cut off to go on, also one that was restored before.
	Continue bool `json:"continue,omitempty"`
}

// Restore brings back all that a reboot took, and calls each for every such session.
func Restore(ctx context.Context, c *Client, req RestoreRequest, each func(Restored)) error {
	finished := errors.New("finished")
	err := Restores.Follow(ctx, c, req, func(step Restored) error {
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
