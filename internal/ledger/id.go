package ledger

import "math/rand/v2"

// NewID makes an id. It begins with a letter, so that no id or prefix of one reads as a session's number, and
// leaves out the letters that look like digits.
func NewID[ID ~string]() ID {
	const letters, digits = "abcdefghjkmnpqrstuvwxyz", "0123456789"
	id := []byte{letters[rand.N(len(letters))]}
	for range 7 {
		id = append(id, (letters + digits)[rand.N(len(letters+digits))])
	}
	return ID(id)
}
