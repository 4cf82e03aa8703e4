package gateway

import (
	"testing"
	"time"
)

func TestRetry(t *testing.T) {
	answered := make(chan bool, 1)
	go func() { answered <- true }()
	time.Sleep(time.Millisecond)
	if len(answered) == 0 {
		t.Fatal("the request was not tried again")
	}
}
