package goroutine

import (
	"runtime"
	"testing"
)

func deep(n int) uintptr {
	if n == 0 {
		runtime.Gosched()
		return ID()
	}
	return deep(n - 1)
}

func TestGoroutinesAreToldApart(t *testing.T) {
	own, other := ID(), make(chan uintptr)
	go func() { other <- ID() }()
	if theirs, later := <-other, deep(10000); own == 0 || theirs == own || later != own {
		t.Errorf("this goroutine is %#x and then %#x, and another is %#x", own, later, theirs)
	}
}
