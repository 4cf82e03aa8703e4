package api

import (
	"cmp"
	"strings"

	"director/fleet"
)

// CostWords is the cost as fleet.Usage words it.
func (c Consumption) CostWords() string { return c.Usage().CostWords() }

// CostWordsOf is "$9.10 of $25", or only the cost if the budget is zero.
func (c Consumption) CostWordsOf(budget fleet.Dollars) string {
	if budget == 0 {
		return c.CostWords()
	}
	return cmp.Or(c.CostWords(), "$0") + " of " + strings.TrimSuffix(budget.String(), ".00")
}
