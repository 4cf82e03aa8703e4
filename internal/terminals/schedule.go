package terminals

import (
	"time"

	"director/internal/agent"
)

const (
	// repaintDelay lets a repaint finish before the screen is read.
	repaintDelay = 15 * time.Millisecond
	// changingInterval bounds how often a screen that keeps changing is read.
	changingInterval = 80 * time.Millisecond
	// A working agent prints all the time, and its screen says nothing new until it pauses. So that
	// is read after a pause of workingPause, and otherwise once in each workingInterval.
	workingPause    = 150 * time.Millisecond
	workingInterval = 2 * time.Second
	// progressInterval takes the place of both for an agent that will say when it stops, by a report
	// or in a file that is watched. Its screen only tells work from a stall.
	progressInterval = 5 * time.Second
	// lookRetryDelay is for a screen that could not be read.
	lookRetryDelay = 2 * time.Second
)

// lookSchedule decides when an observer looks next. With nothing due it costs nothing.
type lookSchedule struct {
	look  func()
	timer *time.Timer
	// deadline is the latest time for the next look, or zero if none is due.
	deadline time.Time
	lastLook time.Time
}

// begin notes that a look starts, which serves all that was due.
func (s *lookSchedule) begin(now time.Time) {
	s.lastLook, s.deadline = now, time.Time{}
	if s.timer != nil {
		s.timer.Stop()
	}
}

// by has a look start no later than the given time.
func (s *lookSchedule) by(deadline time.Time) {
	if s.deadline.IsZero() || deadline.Before(s.deadline) {
		s.deadline = deadline
		s.setTimer(deadline)
	}
}

func (s *lookSchedule) afterOutput(now time.Time, signals *agent.Signals) {
	switch {
	case signals.ScreenTellsOnlyProgress(now):
		s.onceIn(progressInterval, now)
	case signals.SteadilyWorking():
		s.onceIn(workingInterval, now)
		s.setTimer(now.Add(min(workingPause, s.deadline.Sub(now))))
	default:
		s.onceIn(changingInterval, now)
	}
}

// onceIn has a look start when the interval has passed since the last.
func (s *lookSchedule) onceIn(interval time.Duration, now time.Time) {
	s.by(now.Add(max(repaintDelay, interval-now.Sub(s.lastLook))))
}

func (s *lookSchedule) setTimer(at time.Time) {
	if s.timer == nil {
		s.timer = time.AfterFunc(time.Until(at), s.look)
	} else {
		s.timer.Reset(time.Until(at))
	}
}
