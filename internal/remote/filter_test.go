package remote

import (
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"
	"unicode"

	"director/fleet"
	"director/internal/api"
)

func receive[T any](b border, sent string) (value T, err error) {
	return value, json.NewDecoder(b.filter(io.NopCloser(strings.NewReader(sent)))).Decode(&value)
}

func TestWhatArrivesIsText(t *testing.T) {
	s, err := receive[api.Session](border{host: "big"},
		`{"id": "k3", "number": 4, "name": "a\u001b]0;title\u0007\nb\u202e", "detail": "one\u001b]unclosed\n\u001b[2Jtwo\u009b", "DIR": "\n"}`)
	if want := (api.Session{ID: "k3", Number: 4, Name: "a b", Detail: "one\ntwo"}); err != nil || s != want {
		t.Errorf("got %+v, %v", s, err)
	}
	screen, err := receive[api.Screen](border{host: "big"}, `{"lines": ["\u001b[31mred\u001b]52;c;eA==\u0007\u001b[H", "", "a\nb"]}`)
	if want := []string{"\x1b[31mred\x1b[m", "", "a b"}; err != nil || !reflect.DeepEqual(screen.Lines, want) {
		t.Errorf("got %q, %v", screen.Lines, err)
	}
}

func TestNeedsAndDigestsArriveAsTextWithTheirHostsIDs(t *testing.T) {
	merged := border{host: "big", merged: true}
	s, err := receive[api.Session](merged, `{"raised": "a\u001b[2Jb", "need": "raise", "on_behalf_of": ["k3", "k4"]}`)
	if want := (api.Session{Raised: "ab", Need: fleet.NeedRaise, OnBehalfOf: fleet.ListOf("k3@big", "k4@big")}); err != nil || s != want {
		t.Errorf("got %+v, %v", s, err)
	}
	digest, err := receive[api.Digest](merged, `{"done": [{"session": "k3", "mission": null, "text": "a\u001b]0;title\u0007b"}]}`)
	if want := []api.News{{Session: "k3@big", Text: "ab"}}; err != nil || !reflect.DeepEqual(digest.Done, want) {
		t.Errorf("got %+v, %v", digest, err)
	}
}

func TestWhatArrivesIsBounded(t *testing.T) {
	named := func(length int) string { return `{"name": "` + strings.Repeat("x", length) + `"}` }
	if s, err := receive[api.Session](border{}, named(1<<20)); err != nil || len([]rune(s.Name)) != maxLabel {
		t.Errorf("got %d bytes, %v", len(s.Name), err)
	}
	for _, sent := range []string{named(maxItem), "404 page not found"} {
		if _, err := receive[api.Session](border{}, sent); err == nil {
			t.Errorf("%.20q was taken", sent)
		}
	}
}

// fill gives every list in a value one item, and visits every string.
func fill(v reflect.Value, visit func(reflect.Value)) {
	switch v.Kind() {
	case reflect.String:
		visit(v)
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		fill(v.Elem(), visit)
	case reflect.Slice:
		if v.Len() == 0 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		fill(v.Index(0), visit)
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).IsExported() {
				fill(v.Field(i), visit)
			}
		}
	default:
	}
}

// The filter knows an id by its field's name, so a new field could escape it.
func TestEveryIDThatTheDashboardGetsNamesItsHost(t *testing.T) {
	type answers struct {
		Update api.Update `json:"update"`
		Alert  api.Alert  `json:"alert"`
		Mail   api.Mail   `json:"mail"`
		Digest api.Digest `json:"digest"`
		Match  api.Match  `json:"match"`
	}
	var sent answers
	fill(reflect.ValueOf(&sent), func(v reflect.Value) { v.SetString("x") })
	data, _ := json.Marshal(sent)
	got, err := receive[answers](border{host: "big", merged: true}, string(data))
	if err != nil {
		t.Fatal(err)
	}
	fill(reflect.ValueOf(&got), func(v reflect.Value) {
		if isID := strings.HasSuffix(v.Type().Name(), "ID"); isID != (v.String() == "x@big") {
			t.Errorf("a %s arrived as %q in %+v", v.Type(), v, got)
		}
	})
}

func TestWhatDepartsHasNoEnvironmentAndOnlyTheHostsOwnIDs(t *testing.T) {
	var f fields
	_ = json.Unmarshal([]byte(`{"env": ["KEY=secret"], "session": "k3@big", "supervisor": "k3@lab", "text": "me@big"}`), &f)
	border{host: "big", merged: true}.depart(f)
	if got, _ := json.Marshal(f); string(got) != `{"env":null,"session":"k3","supervisor":"k3@lab","text":"me@big"}` {
		t.Errorf("got %s", got)
	}
}

func FuzzArrivals(f *testing.F) {
	f.Add(`{"id": "k3", "name": "a\u001b]0;t\u0007\nb", "NAME": "\u009b", "detail": "\u001b[2J", "state": "\u0007"}`)
	f.Fuzz(func(t *testing.T, sent string) {
		s, _ := receive[api.Session](border{host: "big", merged: true}, sent)
		drawn := strings.NewReplacer("\n", "", "\t", "").Replace(s.Detail+string(s.State)) + s.Name + s.Dir + s.Explanation
		if strings.ContainsFunc(drawn, unicode.IsControl) || s.ID != "" && !strings.HasSuffix(string(s.ID), "@big") {
			t.Fatalf("got %#v", s)
		}
	})
}
