package fleet

// MeterID names a log whose usage is counted.
type MeterID string

// Meter is how far a log has been counted. It changes together with what was spent, so that nothing
// counts twice. The tags are the stored format.
type Meter struct{}
