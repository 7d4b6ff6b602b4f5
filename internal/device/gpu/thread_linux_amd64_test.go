package gpu

import (
	"runtime"
	"testing"
)

func TestThreadsAreToldApart(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	own, other := currentThread(), make(chan uintptr)
	go func() { other <- currentThread() }()
	if theirs := <-other; own == 0 || theirs == 0 || theirs == own || currentThread() != own {
		t.Errorf("this thread is %#x and then %#x, and another is %#x", own, currentThread(), theirs)
	}
}
