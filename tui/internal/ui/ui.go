// Package ui holds the dashboard's widgets and the functions that draw text. It knows nothing of
// the fleet, the API or the dashboard's model.
//
// A widget changes only when it gets a key or a mouse event, and in Layout. Layout gives it a place
// on the screen, and must run before Draw. Draw writes the cells of that place, and nothing else.
package ui

import tea "github.com/charmbracelet/bubbletea"

// Widgets makes widgets that share one theme and one set of keys.
type Widgets struct {
	*Theme
	Keys Keys
	// Memory and Edit serve the fields for long text. Edit runs the person's own editor.
	Memory Memory
	Edit   func(text string, done func(edited string)) tea.Cmd
}

// Callback is a message that Update handles by calling it. A command returns one to change state
// safely after its work is done.
type Callback func() tea.Cmd
