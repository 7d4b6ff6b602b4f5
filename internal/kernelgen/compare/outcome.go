package compare

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/alike"
)

// An outcome is what a launch leaves: an error, a panic or its arrays.
type outcome struct {
	err    error
	panic  *gander.PanicError
	arrays []any // slices, by argument; nil for other arguments
}

func (o outcome) errorLine() string {
	const most = 400
	return fmt.Sprintf("error: %.*s", most, strings.Join(strings.Fields(o.err.Error()), " "))
}

// differsFrom describes in one line how o differs from want, or returns "".
func (o outcome) differsFrom(want outcome) string {
	if o.err != nil {
		return o.errorLine()
	}
	if got, want := describe(o.panic), describe(want.panic); got != want {
		return fmt.Sprintf("panic: got %s, want %s", got, want)
	}
	for arg, data := range want.arrays {
		if data == nil {
			continue
		}
		got, want := reflect.ValueOf(o.arrays[arg]), reflect.ValueOf(data)
		if got.Len() != want.Len() {
			return fmt.Sprintf("value: argument %d has %d elements, want %d", arg+1, got.Len(), want.Len())
		}
		if d := alike.Compare(got, want, alike.Leeway{}); d.Count > 0 {
			return fmt.Sprintf("value: argument %d, a %v, has %v at %d, want %v", arg+1, want.Type(), got.Index(d.First), d.First, want.Index(d.First))
		}
	}
	return ""
}

func describe(p *gander.PanicError) string {
	if p == nil {
		return "none"
	}
	return fmt.Sprintf("%q at %s:%d in item %v", p.Message, p.File, p.Line, p.Item)
}
