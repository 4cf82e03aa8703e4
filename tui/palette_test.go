package tui

import (
	"strings"
	"testing"

	"director/internal/config"
)

func TestThePaletteFindsActionsSessionsAndMissions(t *testing.T) {
	r := billing(t).resize(80, 24)
	r.hit(":").sees("Start a session n", "Work in the session enter").hit("rol decl").sees("Declare a role r").hit("enter").sees("Role of design").hit("esc")
	r.hit("g", "space", ":", "invapi", "enter").on("invoice api")
	r.hit(":", "billing rew", "enter").on("Billing rewrite")
	r.hit(":", "new mission", "enter").sees("New mission", "Why").hit("esc")
	r.hit(":", "qqq").sees("Nothing matches")
}

func TestEveryActionIsFirstForItsName(t *testing.T) {
	r := billing(t).resize(100, 30)
	for _, a := range r.flows.paletteActions(onRail) {
		r.hit(":").deliver(keyMsg(string(a.name) + " "))
		_, y := r.find(strings.Repeat("─", 60) + "│")
		if first := strings.Split(r.text(), "\n")[y+1]; !strings.Contains(first, a.help) {
			t.Errorf("%s finds %q", a.name, first)
		}
		r.hit("esc")
	}
}

func TestThePaletteSaysWhyNotAndStaysOpen(t *testing.T) {
	billing(t).resize(80, 24).hit(":", "restore").sees("There is nothing to restore.").hit("enter").sees("Find", "There is nothing to restore.")
}

func TestThePaletteShowsKeysInANarrowPane(t *testing.T) {
	billing(t).resize(30, 20).sees(": ? help").hit(":").sees("… enter")
}

func TestAnActionWithNoKeyCanBeGivenOne(t *testing.T) {
	r := billing(t, func(o *Options, _ *environment) { o.Config.Keys = config.Keys{"new_mission": {"f5"}, "new": {}} }).resize(140, 60)
	r.hit("f5").sees("New mission").hit("esc", "?").sees("f5 Create a mission", ": Start a session")
	if got := r.Keys.Label(newSession); got != ":new" {
		t.Errorf("a sentence names it %q", got)
	}
}

func TestCompletingAMissionWithWorkLeftAsksFirst(t *testing.T) {
	billing(t).resize(80, 24).hit("M", "c").sees("Complete Billing rewrite?", "open tasks and", "at work")
}
