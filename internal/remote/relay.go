package remote

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"director/internal/api"
)

// fields is the JSON of a request. Both ends of a link know a field by its name, whatever the route.
type fields map[string]json.RawMessage

func (f fields) text(name string) (value string, has bool) {
	return value, json.Unmarshal(f[name], &value) == nil
}

// rewrite returns a request with changed fields, and with none of its headers: neither its caller
// nor its build means anything on another machine. A session is a stranger there.
func rewrite(r *http.Request, change func(fields)) (*http.Request, error) {
	defer r.Body.Close()
	var f fields
	if err := json.NewDecoder(io.LimitReader(r.Body, maxItem)).Decode(&f); err != nil {
		return nil, fmt.Errorf("the request cannot be read: %w", err)
	}
	change(f)
	body, err := json.Marshal(f)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(r.Context(), http.MethodPost, "http://director"+r.URL.Path, bytes.NewReader(body))
	if err == nil && r.Header.Get(api.CallerHeader) != "" {
		request.Header.Set(api.CallerHeader, string(api.Stranger))
	}
	return request, err
}

// relay answers with what the next hop answers, as it comes.
func relay(next http.RoundTripper) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		response, err := next.RoundTrip(r)
		if err != nil {
			refuse(w, err)
			return
		}
		defer response.Body.Close()
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(response.StatusCode)
		_, _ = io.Copy(flushing{w}, response.Body)
	}
}

type flushing struct{ w http.ResponseWriter }

func (f flushing) Write(b []byte) (int, error) {
	n, err := f.w.Write(b)
	return n, errors.Join(err, http.NewResponseController(f.w).Flush())
}

func refuse(w http.ResponseWriter, err error) {
	refusal := &api.Error{Message: err.Error()}
	errors.As(err, &refusal)
	w.WriteHeader(http.StatusBadGateway)
	_ = json.NewEncoder(w).Encode(refusal)
}
