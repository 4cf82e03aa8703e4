package async

import (
	"context"
	"sync"
)

// Job is work that runs on demand, one run at a time. It has no goroutine while it is not running.
type Job struct {
	group *Group
	work  func(context.Context)

	mu             sync.Mutex
	running, again bool
}

// Job returns a job whose runs belong to the group.
func (g *Group) Job(work func(context.Context)) *Job { return &Job{group: g, work: work} }

// Trigger has the work run from its start. Triggers that come during a run share the next one.
func (j *Job) Trigger() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.again = true
	if !j.running {
		j.running = j.group.Go(j.run)
	}
}

func (j *Job) run(ctx context.Context) {
	for j.next(ctx) {
		j.work(ctx)
	}
}

func (j *Job) next(ctx context.Context) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.running, j.again = j.again && ctx.Err() == nil, false
	return j.running
}
