package conversation

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// sieve finds a word in raw JSON in any letter case, so that only the lines which may match are
// parsed. It runs at the speed of memory, which neither regexp nor lowering the text does.
type sieve struct {
	// A byte fits if it equals the word's once the bits of the mask are set. Letter cases differ in those bits.
	word, mask []byte
	// rare are the places of the two bytes of the word that text has least often.
	rare [2]int
}

// newSieve takes the longest stretch of a text that no writer of JSON escapes.
func newSieve(text string) (s sieve) {
	var longest string
	for stretch := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return unicode.IsSpace(r) || !unicode.IsPrint(r) || strings.ContainsRune(`"\<>&`, r)
	}) {
		if len(stretch) > len(longest) {
			longest = stretch
		}
	}
	for _, r := range longest {
		own := utf8.AppendRune(nil, r)
		mask := make([]byte, len(own))
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			if encoded := utf8.AppendRune(nil, other); len(encoded) == len(own) {
				for i := range mask {
					mask[i] |= own[i] ^ encoded[i]
				}
			}
		}
		for i := range own {
			s.word, s.mask = append(s.word, own[i]|mask[i]), append(s.mask, mask[i])
		}
	}
	places := make([]int, len(s.word))
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(commonness(s.word[a]), commonness(s.word[b])) })
	copy(s.rare[:], places)
	return s
}

// commonness ranks the bytes of English and of code. The first byte of a longer character is the same for a whole alphabet.
func commonness(b byte) int {
	if b >= 0xC0 {
		return 100
	}
	return strings.IndexByte("zqjxkvbywg-_fp0123456789mucdlh:,.rsnioate", b)
}

// index is where the word first is in a block, or -1. It tries eight places at a time.
func (s sieve) index(block []byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	if len(s.word) == 0 {
		return min(0, len(block)-1)
	}
	places := len(block) - len(s.word) + 1
	if places <= 0 {
		return -1
	}
	a, b := s.rare[0], s.rare[1]
	wordA, maskA, wordB, maskB := ones*uint64(s.word[a]), ones*uint64(s.mask[a]), ones*uint64(s.word[b]), ones*uint64(s.mask[b])
	restA, restB := block[a:a+places], block[b:b+places]
	for {
		for len(restA) >= 8 && len(restB) >= 8 {
			differs := (binary.LittleEndian.Uint64(restA) | maskA) ^ wordA | ((binary.LittleEndian.Uint64(restB) | maskB) ^ wordB)
			if (differs-ones)&^differs&highs != 0 {
				break
			}
			restA, restB = restA[8:], restB[8:]
		}
		at := places - len(restA)
		for i := at; i < min(at+8, places); i++ {
			if s.fits(block[i:]) {
				return i
			}
		}
		if len(restA) <= 8 {
			return -1
		}
		restA, restB = restA[8:], restB[8:]
	}
}

func (s sieve) fits(text []byte) bool {
	for i, want := range s.word {
		if text[i]|s.mask[i] != want {
			return false
		}
	}
	return true
}
