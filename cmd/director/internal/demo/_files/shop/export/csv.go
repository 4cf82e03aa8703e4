// Package export writes orders for spreadsheets.
package export

import (
	"fmt"
	"io"
)

// Order is one row of an export.
type Order struct{ ID, Customer, Total string }

// CSV writes a row for each order.
func CSV(w io.Writer, orders []Order) error {
	for _, o := range orders {
		fmt.Fprintf(w, "%s,%s,%s\n", o.ID, o.Customer, o.Total)
	}
	return nil
}
