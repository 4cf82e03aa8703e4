package conversation

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// sieve finds text in any letter case, and now and then some other. It runs near the speed of memory,
// which neither regexp nor lowering the text does.
type sieve struct {
	// A byte fits if it equals the word's once the bits of the mask are set. Letter cases differ in those bits.
	word, mask []byte
	// rare are the places of the three bytes of the word that text has least often.
	rare [3]int
}

func newSieve(text string) (s sieve) {
	for _, r := range text {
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
	return strings.IndexByte("zqjxkvbywg-_fp0123456789mucdlh:,.rsnioate ", b)
}

// index is where the word first is in a block, or -1. It tries eight places at a time.
func (s sieve) index(block []byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	if len(s.word) == 0 {
		return 0
	}
	places := len(block) - len(s.word) + 1
	if places <= 0 {
		return -1
	}
	var word, mask [3]uint64
	for i, place := range s.rare {
		word[i], mask[i] = ones*uint64(s.word[place]), ones*uint64(s.mask[place])
	}
	a, b, c := block[s.rare[0]:][:places], block[s.rare[1]:][:places], block[s.rare[2]:][:places]
	at := 0
	for ; at+8 <= places; at += 8 {
		differs := (binary.LittleEndian.Uint64(a[at:at+8]) | mask[0]) ^ word[0]
		differs |= (binary.LittleEndian.Uint64(b[at:at+8]) | mask[1]) ^ word[1]
		differs |= (binary.LittleEndian.Uint64(c[at:at+8]) | mask[2]) ^ word[2]
		for zeros := (differs - ones) &^ differs & highs; zeros != 0; zeros &= zeros - 1 {
			if place := at + bits.TrailingZeros64(zeros)/8; s.fits(block[place:]) {
				return place
			}
		}
	}
	for ; at < places; at++ {
		if s.fits(block[at:]) {
			return at
		}
	}
	return -1
}

func (s sieve) fits(text []byte) bool {
	for i, want := range s.word {
		if text[i]|s.mask[i] != want {
			return false
		}
	}
	return true
}
