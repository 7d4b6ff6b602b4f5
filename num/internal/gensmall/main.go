// Gensmall writes the methods of num's small floats, a file for each type, into the current folder.
// They are declared on each type, and not promoted from a generic one, so that they are documented,
// inlined on the host, and usable as a kernel's function arguments.
package main

import (
	_ "embed"
	"fmt"
	"log"
	"os"
	"strings"
	"text/template"
)

type format struct {
	Name     string
	Width    int
	Overflow int // the magnitude after the largest finite one
	HasInf   bool
}

var formats = []format{
	{"Float16", 16, 0x7c00, true},
	{"BFloat16", 16, 0x7f80, true},
	{"Float8E4M3", 8, 0x78, true},
	{"Float8E4M3FN", 8, 0x7f, false},
	{"Float8E5M2", 8, 0x7c, true},
}

//go:embed methods.tmpl
var methods string

// Sign returns the mask of the sign bit, as Go source.
func (f format) Sign() string { return fmt.Sprintf("%#x", 1<<(f.Width-1)) }

func (f format) file() string { return strings.ToLower(f.Name) + ".go" }

func (f format) source() (string, error) {
	var text strings.Builder
	err := template.Must(template.New("methods").Parse(methods)).Execute(&text, f)
	return text.String(), err
}

func main() {
	for _, f := range formats {
		text, err := f.source()
		if err == nil {
			err = os.WriteFile(f.file(), []byte(text), 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
