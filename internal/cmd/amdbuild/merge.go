package main

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/gander-gpu/gander/internal/target/llvm"
)

// kernel is a module that package llvm has printed, with the name of its file.
type kernel struct {
	name string
	text []byte
}

// merge makes one module of many, in which each kernel has the name of its file.
func merge(kernels []kernel) []byte {
	module := []byte(llvm.Header)
	var declared []string
	for _, k := range kernels {
		declarations, definition, _ := bytes.Cut(bytes.TrimPrefix(k.text, []byte(llvm.Header)), []byte("\ndefine "))
		for line := range bytes.Lines(declarations) {
			if !slices.Contains(declared, string(line)) {
				declared, module = append(declared, string(line)), append(module, line...)
			}
		}
		before, named, _ := bytes.Cut(definition, []byte("@"))
		_, after, _ := bytes.Cut(named, []byte("("))
		module = fmt.Appendf(module, "define %s@%q(%s", before, k.name, after)
	}
	return module
}
