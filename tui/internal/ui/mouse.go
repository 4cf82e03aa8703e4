package ui

import (
	"image"

	tea "github.com/charmbracelet/bubbletea"
)

// WheelLines is how many lines one step of the wheel scrolls.
const WheelLines = 3

// Mouse is a click, a step of the wheel, or else a move.
type Mouse struct {
	At image.Point
	// Wheel is -1 for up, 1 for down, or 0.
	Wheel int
	// Click means that the left button was pressed.
	Click bool
}

// ReadMouse converts Bubble Tea's message.
func ReadMouse(msg tea.MouseMsg) Mouse {
	return Mouse{
		At:    image.Pt(msg.X, msg.Y),
		Wheel: map[tea.MouseButton]int{tea.MouseButtonWheelUp: -1, tea.MouseButtonWheelDown: 1}[msg.Button],
		Click: msg.Button == tea.MouseButtonLeft && msg.Action == tea.MouseActionPress,
	}
}
