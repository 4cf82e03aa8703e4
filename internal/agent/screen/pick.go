package screen

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var checkbox = regexp.MustCompile(`^\[.\] `)

// Pick takes a number, a whole label or a unique start of one. Other words are to be typed, where the
// dialog has an option for that.
func (r Reading) Pick(choice string) (option Option, typed bool, err error) {
	options := r.Options
	label := func(o Option) string { return strings.ToLower(checkbox.ReplaceAllString(o.Label, "")) }
	lower := strings.ToLower(strings.TrimSpace(choice))
	for _, matches := range []func(Option) bool{
		func(o Option) bool { return strconv.Itoa(o.Number) == lower },
		func(o Option) bool { return label(o) == lower },
		func(o Option) bool { return !o.FreeText && strings.HasPrefix(label(o), lower) },
	} {
		if found := slices.DeleteFunc(slices.Clone(options), func(o Option) bool { return !matches(o) }); len(found) == 1 && lower != "" {
			if found[0].FreeText {
				return option, false, fmt.Errorf("option %d asks for an answer of your own: give its words in place of the number", found[0].Number)
			}
			return found[0], false, nil
		}
	}
	if i := slices.IndexFunc(options, func(o Option) bool { return o.FreeText }); i >= 0 && lower != "" {
		return options[i], true, nil
	}
	var labels []string
	for _, o := range options {
		labels = append(labels, fmt.Sprintf("%d (%s)", o.Number, o.Label))
	}
	return option, false, fmt.Errorf("%q is not just one of the options, which are: %s", choice, cmp.Or(strings.Join(labels, ", "), "none, so open the session"))
}
