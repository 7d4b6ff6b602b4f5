package dump

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gander-gpu/gander/internal/interval"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
)

// Report is what one variant of a kernel costs.
type Report struct {
	title          string
	stem           string // with which the names of its files begin
	target         string
	usage          string // see [target.Listing]
	kernel         *ir.Func
	itemsPerThread int
	shared         interval.Node
	checks         map[check]bool // true for those that this variant keeps
}

// check stands for all copies of one check in the source.
type check struct {
	file         string
	line, column int
	failure      string
}

func newReport(a *opt.Analysis, facts []bool, final *opt.Kernel) Report {
	r := Report{kernel: final.Func, itemsPerThread: final.ItemsPerThread, shared: a.Program[a.Shared], checks: map[check]bool{}}
	for _, v := range a.ChecksInLoops(make([]bool, len(facts))) {
		r.checks[checkOf(v)] = false
	}
	for _, v := range a.ChecksInLoops(facts) {
		r.checks[checkOf(v)] = true
	}
	return r
}

func checkOf(v *ir.Value) check {
	failure := strings.TrimPrefix(v.Aux.(*ir.Message).Format, "runtime error: ")
	failure, _, _ = strings.Cut(failure, " [") // where the operands begin
	pos := v.Pos.User()
	return check{pos.File, pos.Line, pos.Column, failure}
}

// Summary says what the code uses, in a few lines.
func (r Report) Summary() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: kernel %s", r.stem, r.title)
	if pos := r.kernel.Pos; pos != nil && !pos.Library {
		fmt.Fprintf(&text, " at %s:%d", pos.File, pos.Line)
	}
	if r.target != "" {
		fmt.Fprintf(&text, ", for %s", r.target)
	}
	fmt.Fprintf(&text, ", in groups of %s", groupShape(r.kernel.Group))
	if r.itemsPerThread > 1 {
		fmt.Fprintf(&text, ", with %d items a thread", r.itemsPerThread)
	}
	if r.usage != "" {
		fmt.Fprintf(&text, "\n\t%s", r.usage)
	}
	if r.shared.Op == interval.Const {
		fmt.Fprintf(&text, "\n\t%d bytes of shared memory\n", r.shared.Value.Lo)
	} else {
		text.WriteString("\n\tshared memory of a size that depends on the arguments\n")
	}
	return text.String()
}

func groupShape(group [3]int) string {
	return strings.TrimPrefix(strings.TrimPrefix(fmt.Sprintf("%dx%dx%d", group[0], group[1], group[2]), "1x"), "1x")
}

// CheckList has a line for each check in a loop that the compiler could not remove by itself.
func (r Report) CheckList() string {
	if len(r.checks) == 0 {
		return "\tno checks in loops\n"
	}
	var text strings.Builder
	for _, c := range slices.SortedFunc(maps.Keys(r.checks), func(a, b check) int {
		return cmp.Or(cmp.Compare(a.file, b.file), a.line-b.line, a.column-b.column, cmp.Compare(a.failure, b.failure))
	}) {
		fate := "goes away at launch, if the sizes fit"
		if r.checks[c] {
			fate = "stays in the loop"
		}
		fmt.Fprintf(&text, "\t%s:%d:%d: the check for %q %s\n", c.file, c.line, c.column, c.failure, fate)
	}
	return text.String()
}
