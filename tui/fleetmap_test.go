package tui

import (
	"strings"
	"testing"
)

func TestTheMapHasACardForEachMission(t *testing.T) {
	r := billing(t).hit("v")
	r.sees("╭ Billing rewrite", "● 1 needs you ╮", "Invoices round wrongly in three currencies.",
		"● design Architect question 4m", "│ └ ○ fixtures Worker waiting 1m", "◐ triage Manager working", "fix readme Standalone",
		"▸ Store totals in minor units schema", "· Migrate old invoices", "1/3", "○ Sub-agent")
	if r.styleOf("○ Sub-agent").Fg != r.SubAgent.Style.Fg {
		t.Error("the legend's Sub-agent is not slate")
	}
}

func TestTheRailsKeysWorkOnTheMap(t *testing.T) {
	r := billing(t).hit("v", "l").on("triage").hit("l").on("triage").hit("h").on("design").hit("tab").on("fix readme")
	r.hit("r").sees("Role of fix readme").hit("esc", "i").sees("answers to you").hit("esc", "space").lacks("fix readme")
}

func TestEveryRowOfThirtyMissionsComesIntoSight(t *testing.T) {
	for _, size := range [][2]int{{160, 45}, {100, 30}, {28, 12}} {
		r := crowd(t, 210).resize(size[0], size[1]).hit("v", "g")
		for range r.outline.rows {
			if !strings.Contains(r.text(), "▌") {
				t.Fatalf("row %d is out of sight:\n%s", r.outline.cursor, r.text())
			}
			r.hit("j")
		}
	}
}

func TestSwitchingViewsKeepsTheSelectionVisible(t *testing.T) {
	billing(t).resize(40, 8).hit("G", "vv").sees("▌◇ 8 scratch")
}
