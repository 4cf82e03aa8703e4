package fleet

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Budget is what a mission may spend. The tags are the stored format.
type Budget struct {
	// Limit is zero for no budget.
	Limit Dollars `json:"limit"`
	// Told is the share of it, in percent, that the mission's lead last heard was used.
	Told int `json:"told,omitempty"`
}

const (
	warnPercent  = 80
	spentPercent = 100
	// dust is far below the price of a token, and far above the error in a sum of binary fractions.
	dust Dollars = 1e-12
)

var decimal = regexp.MustCompile(`^\$?(\d+\.?\d*|\.\d+)$`)

// ParseBudget reads a positive decimal number of dollars, or "none", which gives zero.
func ParseBudget(word string) (Dollars, error) {
	if word = strings.TrimSpace(word); isNone(word) {
		return 0, nil
	}
	dollars, err := strconv.ParseFloat(strings.TrimPrefix(word, "$"), 64)
	if err != nil || dollars <= 0 || !decimal.MatchString(word) {
		return 0, fmt.Errorf("%.40q is not a budget: give a number of dollars above 0, such as 25 or 0.50, or none", word)
	}
	return Dollars(dollars), nil
}

// SetBudget gives a mission a budget, or with zero none. What it has spent already counts.
func (f *Fleet) SetBudget(id MissionID, limit Dollars) {
	if f.Missions[id].Budget.Limit != limit {
		edit(f.Missions, id).Budget.Limit = limit
	}
}

// BudgetSpent reports whether the mission has a budget, and has spent it.
func (m *Mission) BudgetSpent() bool { return m.budgetUsed() == spentPercent }

// budgetUsed is the highest mark that the spending has reached, or zero.
func (m *Mission) budgetUsed() int {
	if m == nil || m.Budget.Limit == 0 || m.State == Removed || m.Usage.Cost == 0 {
		return 0
	}
	for _, percent := range []int{spentPercent, warnPercent} {
		if m.Usage.Cost+dust >= m.Budget.Limit/100*Dollars(percent) {
			return percent
		}
	}
	return 0
}

// CheckBudget refuses what a session, unlike the person, may not do to a mission that has spent its budget.
func (f *Fleet) CheckBudget(id MissionID, caller SessionID, deed string) error {
	if m := f.Missions[id]; caller != "" && m.BudgetSpent() {
		return fmt.Errorf("mission %q has spent its budget, so only the person may %s: tell them, and end your turn", m.Name, deed)
	}
	return nil
}

// tellOfBudgets tells each mission's lead when its spending reaches a mark, and when it may go on again.
func (f *Fleet) tellOfBudgets(now time.Time) {
	for id, m := range f.Missions {
		used := m.budgetUsed()
		if used == m.Budget.Told {
			continue
		}
		if used > m.Budget.Told || m.Budget.Told == spentPercent {
			lead := f.leadOf(id)
			if lead == nil {
				continue
			} else if m.State == Active {
				f.post(lead.ID, "", NoticeBudget, m.budgetNews(), now)
			}
		}
		edit(f.Missions, id).Budget.Told = used
	}
}

func (m *Mission) budgetNews() string {
	spent := fmt.Sprintf("Mission %q has spent %s of its budget of %s.", m.Name, m.Usage.Cost, m.Budget.Limit)
	switch {
	case m.BudgetSpent():
		return spent + " Its Workers are paused, and no agent can spawn, until the person raises it. Say where the work stands, and end your turn."
	case m.Budget.Limit == 0:
		return fmt.Sprintf("Mission %q no longer has a budget. Its Workers go on.", m.Name)
	case m.Budget.Told == spentPercent:
		return "The budget was raised, and the Workers go on. " + spent
	}
	return spent + " Its Workers are paused once it is all spent, so put what matters most first."
}

// leadOf is the highest live session that is on a mission, or that a Worker on it answers to. It may be nil.
func (f *Fleet) leadOf(id MissionID) *Session {
	var heads []*Session
	for _, s := range f.Sessions {
		if s.Mission == id && s.Live() && !s.Service {
			heads = append(heads, f.headOf(s))
		}
	}
	if len(heads) == 0 {
		return nil
	}
	return slices.MinFunc(heads, f.byRank())
}
