package source

import (
	"iter"
	"path"
	"reflect"
	"runtime"
	"strconv"
	"strings"

	"github.com/gander-gpu/gander/internal/registry"
)

// symbol is what the runtime knows about a compiled function.
type symbol struct {
	entry uintptr
	pkg   string // for a literal that was inlined, the package that it was inlined into
	name  string // within the package: "f", "(*T[...]).M", "run.func1"
	file  string
	line  int // of the first instruction
	start int // the line of the func keyword, or 0 if the runtime does not tell
}

func symbolAt(entry uintptr) symbol {
	// The frames of a stack are given by return addresses, which lie one past their instruction.
	frame, _ := runtime.CallersFrames([]uintptr{entry + 1}).Next()
	s := symbol{entry: entry, file: frame.File, line: frame.Line}
	s.pkg, s.name = registry.SplitSymbol(frame.Function)
	// A function without a prologue starts at some line of its body, which an inner literal may share.
	// The runtime keeps the true line for profiles; without it, more literals are refused as ambiguous.
	if start := reflect.ValueOf(frame).FieldByName("startLine"); start.CanInt() {
		s.start = int(start.Int())
	}
	return s
}

// words splits the name at its dots, without type arguments and the marks of a pointer receiver.
func (s symbol) words() []string {
	return strings.Split(strings.NewReplacer("[...]", "", "(*", "", ")", "").Replace(s.name), ".")
}

// generic reports whether the runtime has left type arguments out of the name. With them goes all
// that stood between the first and the last, such as the names of inlined functions.
func (s symbol) generic() bool { return strings.Contains(s.name, "[...]") }

// numbers returns 2, 1 for the literal "outer.func2.1". It returns nil for a literal of another
// function, and for a copy made by inlining, which is numbered among the literals of its new home.
func (s symbol) numbers(outer string) []int {
	rest, ok := strings.CutPrefix(strings.Join(s.words(), "."), outer+".func")
	if !ok || s.generic() {
		return nil
	}
	var numbers []int
	for word := range strings.SplitSeq(rest, ".") {
		n, err := strconv.Atoi(word)
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}

// symbolsOf lists the functions of a package that are linked into this binary. It visits every
// function of the binary, so it is kept for cases that nothing else settles.
func symbolsOf(pkg string) iter.Seq[symbol] {
	return func(yield func(symbol) bool) {
		last := reflect.ValueOf(symbolAt).Pointer()
		for step := uintptr(1) << 30; step > 0; step /= 2 {
			if runtime.FuncForPC(last+step) != nil {
				last += step
			}
		}
		for f := runtime.FuncForPC(last); f != nil; f = runtime.FuncForPC(f.Entry() - 1) {
			// f itself may describe a call that was inlined at the function's end.
			if p, _ := registry.SplitSymbol(runtime.FuncForPC(f.Entry()).Name()); p == pkg && !yield(symbolAt(f.Entry())) {
				return
			}
		}
	}
}

// filesWithCode returns the base names of the files that declare a package's linked functions.
func filesWithCode(pkg string) map[string]bool {
	files := map[string]bool{}
	for s := range symbolsOf(pkg) {
		if !s.isLiteral() { // which may have been inlined from elsewhere
			files[path.Base(s.file)] = true
		}
	}
	return files
}

// isLiteral reports whether the name is of the kind that the compiler makes up for a closure.
func (s symbol) isLiteral() bool {
	words := s.words()
	last := words[len(words)-1]
	stem := strings.TrimRight(last, "0123456789")
	return len(words) > 1 && stem != last && (stem == "func" || stem == "" && s.name != "init."+last)
}
