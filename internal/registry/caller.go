package registry

import (
	"iter"
	"path"
	"runtime"
	"strconv"
	"strings"
)

// Caller returns the import path of the package whose code is skip frames up the stack, or "" if
// there is no such frame. As for [runtime.Caller], 0 is the function that calls Caller.
//
// The path is the one that the binary knows the package by: "main" for a program, but its real path
// under go test, and "x_test" for the external tests of x.
func Caller(skip int) string {
	for frame := range stack(skip + 1) {
		pkg, _ := SplitSymbol(frame.Function)
		return pkg
	}
	return ""
}

// callingDir returns the directory of the innermost caller that belongs to package pkg, or "".
func callingDir(pkg string) string {
	for frame := range stack(1) {
		if p, _ := SplitSymbol(frame.Function); p == pkg {
			return path.Dir(frame.File)
		}
	}
	return ""
}

// stack returns the innermost few frames, inlined ones included, from skip frames above its caller.
func stack(skip int) iter.Seq[runtime.Frame] {
	pcs := make([]uintptr, 8)
	pcs = pcs[:runtime.Callers(skip+2, pcs)]
	return func(yield func(runtime.Frame) bool) {
		frames := runtime.CallersFrames(pcs)
		for more := len(pcs) > 0; more; {
			var frame runtime.Frame
			if frame, more = frames.Next(); !yield(frame) {
				return
			}
		}
	}
}

// SplitSymbol splits the runtime's name for a function or type, such as "a.org/b%2ev2.(*T).M", into
// an import path and the name within that package.
func SplitSymbol(symbol string) (pkg, name string) {
	// Type arguments and receivers may hold slashes and dots of their own.
	head := symbol
	if i := strings.IndexAny(head, "[("); i >= 0 {
		head = head[:i]
	}
	last := strings.LastIndexByte(head, '/') + 1
	dot := strings.IndexByte(head[last:], '.')
	if dot < 0 {
		return "", symbol
	}
	return unescape(symbol[:last+dot]), symbol[last+dot+1:]
}

// unescape undoes the linker's %xx spelling of dots and unusual bytes in an import path.
func unescape(s string) string {
	before, after, found := strings.Cut(s, "%")
	if !found || len(after) < 2 {
		return s
	}
	b, err := strconv.ParseUint(after[:2], 16, 8)
	if err != nil {
		return s
	}
	return before + string([]byte{byte(b)}) + unescape(after[2:])
}

// Initialising reports whether the calling goroutine is in the middle of initialising package pkg.
func Initialising(pkg string) bool {
	pcs := make([]uintptr, 1<<12)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(0, pcs)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		// Variables are initialised by "init", and the init functions are "init.0" and so on.
		if p, name := SplitSymbol(frame.Function); p == pkg && (name == "init" || strings.TrimRight(name, "0123456789") == "init.") {
			return true
		}
	}
	return false
}
