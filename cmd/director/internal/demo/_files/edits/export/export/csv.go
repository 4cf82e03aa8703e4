// Package export writes orders for spreadsheets.
package export

import (
	"encoding/csv"
	"io"
)

// Order is one row of an export.
type Order struct{ ID, Customer, Total string }

// CSV writes a row for each order. A field with a comma is quoted.
func CSV(w io.Writer, orders []Order) error {
	rows := [][]string{{"id", "customer", "total"}}
	for _, o := range orders {
		rows = append(rows, []string{o.ID, o.Customer, o.Total})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
