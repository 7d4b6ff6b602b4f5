//go:build !gander_static

package native

import (
	"runtime"
	"strings"
	"syscall"
	"testing"
	"unsafe"
)

func libc(t *testing.T, name string) Func {
	t.Helper()
	library, err := Open("libnothing.so.0", "libc.so.6")
	if err != nil {
		t.Fatal(err)
	}
	f, err := library.Func(name)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestCall(t *testing.T) {
	text := Text("goose, gander")
	found := libc(t, "strchr").Call(uintptr(unsafe.Pointer(text)), ',')
	if got := String(Pointer[byte](found)); got != ", gander" {
		t.Errorf("strchr gave %q", got)
	}
	runtime.KeepAlive(text)
}

func TestErrorsNameWhatIsMissing(t *testing.T) {
	if _, err := Open("libnothing.so.0"); err == nil || !strings.Contains(err.Error(), "libnothing.so.0") {
		t.Errorf("Open gave %v", err)
	}
	library, _ := Open("libc.so.6")
	if _, err := library.Func("nothing"); err == nil || !strings.Contains(err.Error(), "nothing") {
		t.Errorf("Func gave %v", err)
	}
}

var nowhere *int

func TestGoKeepsItsSignals(t *testing.T) {
	const defaultAction = 0
	signal := libc(t, "signal")
	// One call is stuck, as MPI's start is when a rank never comes. Another must neither wait for it, nor keep its handler.
	replaced, released := make(chan struct{}), make(chan struct{})
	defer close(released)
	go KeepSignals(func() {
		signal.Call(uintptr(syscall.SIGSEGV), defaultAction)
		close(replaced)
		<-released
	})
	<-replaced
	KeepSignals(func() { signal.Call(uintptr(syscall.SIGSEGV), defaultAction) })
	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("a nil dereference did not panic")
		}
	}()
	*nowhere = 1
}
