package fleet

// Budget is what a mission may spend. The tags are the stored format.
type Budget struct {
	// Limit is zero for no budget.
	Limit Dollars `json:"limit"`
}

// BudgetSpent reports whether the mission has a budget, and has spent it.
func (m *Mission) BudgetSpent() bool { return m.Budget.Limit > 0 && m.Usage.Cost >= m.Budget.Limit }
