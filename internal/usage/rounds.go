package usage

import (
	"context"
	"sync"
	"time"

	"director/internal/system/async"
)

// The pause after a round grows with its readings, up to a limit.
const restPerReading, maxRest = 200 * time.Millisecond, 5 * time.Second

// rounds gathers the readings that nobody waits for. Those of one round share a commit and an update
// of each dashboard, which cost far more than a reading.
type rounds struct {
	mu       sync.Mutex
	start    time.Time
	readings int
}

// join returns when the next round starts. After a quiet time, that is at once.
func (r *rounds) join(ctx context.Context) {
	r.mu.Lock()
	if now := time.Now(); now.After(r.start) {
		r.start, r.readings = latest(now, r.start.Add(min(time.Duration(r.readings)*restPerReading, maxRest))), 0
	}
	r.readings++
	start := r.start
	r.mu.Unlock()
	async.Sleep(ctx, time.Until(start))
}
