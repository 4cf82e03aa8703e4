// Package soak works a fleet hard while it kills and suspends every part of Director. It needs
// Linux and the build tag soak: run `task soak`.
package soak
