package tomlfile

import (
	"encoding"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// wrongType matches the decoder's messages that speak of Go's types. It has no error type for them.
var wrongType = regexp.MustCompile(`^(cannot decode TOML|cannot store an? |(negative )?integer value)`)

// explain words a mistake for the person who wrote the file, which was read into the root type.
func explain(mistake *toml.DecodeError, root reflect.Type) string {
	message := strings.TrimPrefix(mistake.Error(), "toml: ")
	if !wrongType.MatchString(message) {
		return message
	}
	key, wanted := follow(root, mistake.Key())
	if len(key) == 0 {
		return message
	}
	return strings.Join(key, ".") + " must be " + describe(wanted)
}

// follow returns as much of the key as the type has, and the type of the value there.
func follow(t reflect.Type, key toml.Key) (toml.Key, reflect.Type) {
	for i, part := range key {
		inner, found := member(t, part)
		if !found {
			return key[:i], t
		}
		t = inner
	}
	return key, t
}

func member(t reflect.Type, name string) (reflect.Type, bool) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice:
		return member(t.Elem(), name)
	case reflect.Map:
		return t.Elem(), true
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			if strings.EqualFold(field.Tag.Get("toml"), name) {
				return field.Type, true
			}
		}
	}
	return nil, false
}

func describe(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Pointer:
		return describe(t.Elem())
	case reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return "a single value"
	case t.Kind() == reflect.String:
		return "text in quotes"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case zero.CanUint():
		return fmt.Sprintf("a whole number from 0 to %d", uint64(1)<<t.Bits()-1)
	case zero.CanInt():
		return "a whole number"
	case t.Kind() == reflect.Slice:
		return "a list in square brackets, each item " + describe(t.Elem())
	default:
		// The decoder blames a table in braces for a mistake inside it.
		return "a table, with the right kind of value under each key"
	}
}
