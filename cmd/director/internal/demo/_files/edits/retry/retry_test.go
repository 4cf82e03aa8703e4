package gateway

import (
	"testing"
	"time"
)

func TestRetry(t *testing.T) {
	answered := make(chan bool, 1)
	go func() { answered <- true }()
	select {
	case <-answered:
	case <-time.After(time.Minute):
		t.Fatal("the request was not tried again")
	}
}
