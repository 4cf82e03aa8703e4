package fleet

import (
	"math"
	"strconv"
	"strings"
)

// String gives cents. Less than a cent keeps its first two digits, so that it does not read as nothing.
func (d Dollars) String() string {
	if d <= 0 || d >= 0.01 {
		return "$" + strconv.FormatFloat(float64(d), 'f', 2, 64)
	}
	decimals := 1 - int(math.Floor(math.Log10(float64(d))))
	return "$" + strings.TrimRight(strconv.FormatFloat(float64(d), 'f', decimals, 64), "0")
}
