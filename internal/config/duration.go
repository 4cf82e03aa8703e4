package config

import (
	"fmt"
	"strings"
	"time"

	"director/internal/config/tomlfile"
)

// Duration is a length of time, written as "90s", "10m" or "1h30m".
type Duration struct{ time.Duration }

// UnmarshalText refuses a negative time, and a number with no unit but 0.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(string(text)); err != nil || d.Duration < 0 {
		return tomlfile.Invalid(text, fmt.Errorf(`%q is not a time such as "90s" or "10m"`, text))
	}
	return nil
}

// MarshalText leaves out the seconds of a whole number of minutes.
func (d Duration) MarshalText() ([]byte, error) {
	return []byte(strings.Replace(d.String(), "m0s", "m", 1)), nil
}
