package opt

import "github.com/gander-gpu/gander/internal/ir"

// ChecksInLoops lists the Check and Panic instructions that loops still hold, unrolled ones too, if
// those of the plan's Facts hold for which facts is true.
func (a *Analysis) ChecksInLoops(facts []bool) []*ir.Value {
	f := (&variant{Analysis: a, true: facts}).applyFacts()
	parents := f.Parents()
	var checks []*ir.Value
	for v := range f.Body.All() {
		if v.Op != ir.Check && v.Op != ir.Panic {
			continue
		}
		repeated := inLoop(v.Pos)
		for _, outer := range ancestors(parents, v) {
			repeated = repeated || outer.Op == ir.Loop
		}
		if repeated {
			checks = append(checks, v)
		}
	}
	return checks
}

// Func is the kernel that has been analysed.
func (a *Analysis) Func() *ir.Func { return a.f }
