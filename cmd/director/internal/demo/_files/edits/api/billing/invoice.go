// Package billing works out what customers owe.
package billing

import "math"

// Line is one product on an invoice.
type Line struct {
	Product  string
	Quantity int
	Price    float64
}

// Invoice is what a customer owes for one order.
type Invoice struct {
	Customer, Currency string
	Lines              []Line
}

// Total is in the currency's minor unit, and is rounded once.
func (i Invoice) Total() int64 {
	var sum float64
	for _, line := range i.Lines {
		sum += line.Price * float64(line.Quantity)
	}
	return int64(math.Round(sum * math.Pow10(decimals[i.Currency])))
}

var decimals = map[string]int{"CHF": 2, "EUR": 2, "JPY": 0, "KWD": 3}
