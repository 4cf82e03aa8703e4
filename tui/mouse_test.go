package tui

import (
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"director/fleet"
)

func (r *rig) mouse(text string, button tea.MouseButton) tea.Cmd {
	r.t.Helper()
	x, y := r.find(text)
	action := tea.MouseActionPress
	if button == tea.MouseButtonNone {
		action = tea.MouseActionMotion
	}
	defer r.draw()
	defer r.layout()
	return r.route(tea.MouseMsg{X: x, Y: y, Button: button, Action: action})
}

func TestClicks(t *testing.T) {
	r := billing(t)
	r.mouse("6 triage", tea.MouseButtonLeft)
	if r.on("triage").stage.opening {
		t.Error("one click opened the session")
	}
	r.mouse("6 triage", tea.MouseButtonLeft)
	if !r.stage.opening {
		t.Error("two clicks did not open it")
	}
	r.mouse("▾ Billing", tea.MouseButtonLeft)
	r.lacks("invoice api").mouse("map", tea.MouseButtonLeft)
	r.sees("╭ Flaky tests").mouse("scratch", tea.MouseButtonLeft)
	r.on("scratch")
}

func TestTheWheelScrollsTheRailAndAKeyComesBack(t *testing.T) {
	r := billing(t).resize(30, 6)
	r.mouse("design", tea.MouseButtonWheelDown)
	r.publish().lacks("design").on("design").hit("j").sees("invoice api")
}

func TestTheTooltipOpensWhenTheMouseRestsOnABadge(t *testing.T) {
	r := billing(t)
	left := r.mouse("M  6", tea.MouseButtonNone)
	r.mouse("scratch", tea.MouseButtonNone)
	rested := r.mouse("M  6", tea.MouseButtonNone)
	r.deliver(left()).lacks("Manager")
	r.deliver(rested()).sees("Manager", "Supervises 1 live session.").on("design")
	r.mouse("design", tea.MouseButtonNone)
	r.lacks("Manager")
}

func TestADoubleClickOnACardWithNoHeadingOpensNothing(t *testing.T) {
	r := newRig(t)
	r.add("alone", "", "", fleet.Status{State: fleet.Ready}, 0)
	r.publish().hit("v").mouse("No mission", tea.MouseButtonLeft)
	r.mouse("No mission", tea.MouseButtonLeft)
	if r.stage.opening {
		t.Error("two clicks on the card opened the selected session")
	}
}
