package notify

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"director/internal/config"
)

const maxReceipt = 64 << 10

var pushClient = http.Client{
	Timeout: 10 * time.Second,
	// A POST that is redirected becomes a GET, which succeeds and publishes nothing.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Push publishes one message to the person's ntfy topic. An error has neither the topic nor the token.
func Push(ctx context.Context, settings config.Notify, title, body string) error {
	if reason := publish(ctx, settings, title, body); reason != "" {
		return fmt.Errorf("%s %s", settings.Ntfy.Server(), reason)
	}
	return nil
}

const notNtfy = "does not answer as ntfy does"

// publish returns why it failed. That never quotes the server, which might repeat a secret.
func publish(ctx context.Context, settings config.Notify, title, body string) (reason string) {
	// Unlike a header, the query carries any text.
	address := settings.Ntfy.URL()
	query := address.Query()
	query.Set("title", title)
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), strings.NewReader(body))
	if err != nil {
		return "is no address"
	}
	request.Close = true
	if token := settings.NtfyToken.Secret; token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := pushClient.Do(request)
	if err != nil {
		return whyUnreachable(err)
	}
	defer response.Body.Close()
	if code := response.StatusCode; code != http.StatusOK {
		return strings.TrimSpace(fmt.Sprintf("refused it with %d %s", code, http.StatusText(code)))
	}
	var receipt struct{ Event string }
	if json.NewDecoder(io.LimitReader(response.Body, maxReceipt)).Decode(&receipt) != nil || receipt.Event != "message" {
		return notNtfy
	}
	return ""
}

func whyUnreachable(err error) string {
	var network *net.OpError
	var certificate *tls.CertificateVerificationError
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Sprintf("does not answer within %v", pushClient.Timeout)
	case errors.As(err, &network):
		return fmt.Sprintf("cannot be reached (%v)", network.Err)
	case errors.As(err, &certificate):
		return fmt.Sprintf("is not trusted (%v)", certificate.Err)
	case errors.Is(err, http.ErrSchemeMismatch):
		return "speaks http, and not https"
	default:
		return notNtfy
	}
}
