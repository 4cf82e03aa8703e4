// Package tomlfile reads the TOML files that users write, and says where one is wrong.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// Invalid is an UnmarshalText method's error about its text, to which Decode can add the line.
func Invalid(text []byte, err error) error {
	if err == nil {
		return nil
	}
	return unstable.NewParserError(text, "%s", err)
}

// Decode sets the fields of into that data names, and leaves the rest. An unknown key is an error.
// Errors begin with the file's name and line.
func Decode[T any](name string, data []byte, into *T) error {
	if countKeys(data) > maxKeys {
		return fmt.Errorf("%s has too many keys: the limit is %d", name, maxKeys)
	}
	err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(into)
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &unknown):
		line, _ := unknown.Errors[0].Position()
		key := unknown.Errors[0].Key()
		return fmt.Errorf("%s, line %d: unknown key %.80q%s", name, line, strings.Join(key, "."), suggestKey(reflect.TypeFor[T](), key))
	case errors.As(err, &malformed):
		line, _ := malformed.Position()
		return fmt.Errorf("%s, line %d: %.300s", name, line, explain(malformed, reflect.TypeFor[T]()))
	default:
		return fmt.Errorf("%s: %.300s", name, strings.TrimPrefix(err.Error(), "toml: "))
	}
}
