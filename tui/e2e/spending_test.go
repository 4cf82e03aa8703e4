package e2e

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"director/fleet"
	"director/internal/testkit/standin"
	"director/internal/testkit/termtest"
)

func TestASpentBudgetIsShownAndRaisedFromTheRow(t *testing.T) {
	f := newFleet(t)
	f.Run("mission", "create", "Shop")
	f.Run("mission", "budget", "Shop", "2")
	worker := standin.NewSpender(f, "cart", "--mission", "Shop", "--role", "worker")
	worker.Become(fleet.Working)
	worker.Become(fleet.Waiting)
	term := termtest.Open(f, 170, 30, "director").Await("▌○ W 1 cart", "$0 of $2")

	worker.Spend(standin.Answer{Dollars: 2.5, ContextPercent: 85})
	term.Await("▌‖ W 1 cart", "sonnet ▲85% $2.50", "$2.50 of $2", "$ raise budget")
	term.Type("$").Await("Budget of Shop").Type("lots\r").Await("is not a budget", "Dollars lots")
	term.Press("C-u").Type("$10\r").Await("$2.50 of $10").AwaitGone("‖")
	term.Type("!").Await("Decide for Shop").Type("No coupons\r").Await("is recorded").Type("v").Await("• No coupons you")

	term.Type("u").Await("Usage").Type("\t").Await("Total 101 23 $2.50", "per day")
	worker.Spend(standin.Answer{Dollars: 1, FiveHour: fleet.Allowance{UsedPercent: 61, Resets: time.Now().Add(time.Hour)}})
	term.Await("Total 202 46 ~$3.50", "61% resets", "an estimate at API prices")
}

func TestAHandOverThatFailsAndOneThatTakesTheStageAlong(t *testing.T) {
	f := newFleet(t)
	f.Write(filepath.Join(f.Home.Config, "agents", "relay.toml"), `command = ["sh", "-c", '''
		[ "$1" = bad ] && { echo no such model; exit 2; }
		turn() { printf '\033]7501;state=working\007\033]7501;state=done:msg=b2s=\007'; }
		turn; while read -r line; do echo "$$ heard $line"; turn; done''', "relay"]
		launch = { model = ["{model}"], prompt = ["{prompt}"] }`)
	old := f.Spawn("--name", "lead", "--agent", "relay")
	f.AwaitState("lead", fleet.Waiting)
	term := termtest.OpenInTmux(f, 160, 30, "", "director").Await("1 lead")
	term.Type("H").Await("Replace lead").Type("\tbad\r").Await("Replacing lead failed", "esc dismiss")
	term.Press("Escape").AwaitGone("lead failed")

	term.Press("Enter").Await("F12 back", "close stage").Press("F12")
	awaitEqual(t, "panes", "%0* %1", panes(term))
	term.Type("H").Await("Replace lead").Press("Enter")
	f.AwaitState(string(old.ID), fleet.Exited)
	term.Await("3 lead", "replaced").AwaitGone("Replacing lead")
	f.Run("session", "prompt", "lead", "hello")
	term.Await(fmt.Sprintf("%d heard hello", f.Session("lead").PID), "F12 back", "▌● 3 lead")
	awaitEqual(t, "panes", "%0* %1", panes(term))
}
