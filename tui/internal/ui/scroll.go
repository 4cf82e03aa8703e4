package ui

// ScrollTo returns the first row to show of a list, so that the rows from and to are visible and
// the list moves as little as possible. If both do not fit, to is the one that is shown.
func ScrollTo(first, from, to, height, total int) int {
	return Clamp(max(min(first, from), to-height+1), 0, total-height)
}

// Clamp keeps n between low and high. It returns low if high is less than that.
func Clamp(n, low, high int) int { return max(min(n, high), low) }
