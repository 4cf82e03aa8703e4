package tomlfile

import (
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"director/fleet"
)

// suggestKey names the key that an unknown one was meant to be: the same key in another table, or one of its own table that is spelled alike.
func suggestKey(root reflect.Type, key toml.Key) string {
	known, table := follow(root, key)
	if len(known) == len(key) {
		return ""
	}
	word := key[len(known)]
	var elsewhere []string
	for _, name := range keysOf(root) {
		inner, _ := member(root, name)
		if _, found := member(inner, word); found && inner.Kind() == reflect.Struct {
			elsewhere = append(elsewhere, name+"."+word)
		} else if strings.EqualFold(name, word) {
			return " (it belongs above the first table)"
		}
	}
	if elsewhere != nil {
		return fleet.DidYouMean(elsewhere[0], elsewhere)
	}
	return fleet.DidYouMean(word, keysOf(table))
}

func keysOf(table reflect.Type) (names []string) {
	switch table.Kind() {
	case reflect.Pointer, reflect.Slice:
		return keysOf(table.Elem())
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(table) {
			if name := field.Tag.Get("toml"); name != "" && name != "-" {
				names = append(names, name)
			}
		}
	}
	return names
}
