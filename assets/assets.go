// Package assets is the data that is built into Director.
package assets

import "embed"

// Files holds everything in this folder.
//
//go:embed *
var Files embed.FS
