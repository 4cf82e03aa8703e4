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

// Total is the sum of the lines, each rounded to cents.
func (i Invoice) Total() (total float64) {
	for _, line := range i.Lines {
		total += math.Round(line.Price*float64(line.Quantity)*100) / 100
	}
	return total
}
