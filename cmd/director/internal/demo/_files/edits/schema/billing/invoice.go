// Package billing works out what customers owe.
package billing

// Line is one product on an invoice.
type Line struct {
	Product  string
	Quantity int
	Price    int64
}

// Invoice is what a customer owes for one order.
type Invoice struct {
	Customer, Currency string
	Lines              []Line
}

// Total is the sum of the lines, in minor units.
func (i Invoice) Total() (total int64) {
	for _, line := range i.Lines {
		total += line.Price * int64(line.Quantity)
	}
	return total
}
