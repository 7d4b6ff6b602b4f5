package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/interval"
	"github.com/gander-gpu/gander/internal/ir"
)

// Plan is what the host must know of a kernel to launch it.
type Plan struct {
	// Reads and Writes list the offsets, in the arguments, of the arrays that the kernel may read
	// and write. AnyArray stands for all of them.
	Reads, Writes []int64
	// Aborts says that some path always ends in a panic. The stores that followed it are gone from Writes.
	Aborts bool
	// Cooperative says that items wait for each other.
	Cooperative bool

	Program interval.Program
	// Facts are the nodes of Program that the code may rely on if they are True at a launch.
	Facts []interval.Ref
	// Derived are the nodes whose values follow the kernel's own arguments, 8 bytes each.
	Derived []interval.Ref
	// Shared is the bytes of shared memory that a group needs; it is meaningless unless SharedOK is True.
	Shared, SharedOK interval.Ref
}

// AnyArray stands for the arrays in a large argument, which a kernel picks among as it runs.
const AnyArray = -1

// Analysis is a flattened kernel with all that a launch may tell about it.
type Analysis struct {
	Plan
	in        *Inliner
	f         *ir.Func
	abilities Abilities
	origins   *Origins
	argSize   int64
	facts     map[claim]int        // index into Facts, or -1 for what always holds
	shared    map[*ir.Value]place  // of each Shared instruction
	divisors  map[*ir.Value][2]int // the indices into Derived of a division's reciprocal and shift
	zeroed    place                // where the shared memory ends that must start as zeros
	ownZeros  bool                 // some of that is not scratch
}

// claim is something that may hold of a value, or with no value of the launch.
type claim struct {
	kind claimKind
	v    *ir.Value
}

type claimKind uint8

const (
	alwaysTrue claimKind = iota
	alwaysFalse
	fits32      // it and its operands are small enough for 32-bit arithmetic
	unsigned    // a division's operands are not negative
	byArgument  // its divisor is the same in the whole launch, too
	multipleOf4 // of an argument
	multipleOf8
	multipleOf16
	unaliased
	aligned     // of an array
	smallRange  // coordinates fit 32 bits
	smallGrid   // the hardware can count the groups on each axis
	tallGrid    // or all but the rows, of which there is one plane
	wholeGroups // the range ends where a group does
	largeRange  // there are items enough to give a thread several
)

// place is a number of bytes that is fixed, or if derived is not -1 that index into Derived.
type place struct {
	fixed   int64
	derived int
}

// Analyze works out the plan of a flattened kernel whose own arguments end at argSize.
// If no device can run it, the error is an *ir.Error.
func (in *Inliner) Analyze(kernel Flat, argSize int64, abilities Abilities) (*Analysis, error) {
	f := kernel.Func
	budget := laneUnrolling
	if abilities.wide() {
		budget = threadUnrolling
	}
	if g, ok := unroll(f, budget); ok {
		f = in.after("unroll", g)
	}
	if abilities.LookupCost > 0 {
		f = in.after("tabulate", tabulate(f, abilities.LookupCost))
	}
	f = in.after("hoist", hoist(dropStrayArguments(f, argSize)))
	a := &Analysis{
		Plan: Plan{Cooperative: kernel.Waits}, in: in, f: f, abilities: abilities, origins: FindOrigins(f), argSize: argSize,
		facts: map[claim]int{}, shared: map[*ir.Value]place{}, divisors: map[*ir.Value][2]int{},
	}
	a.findAccesses()
	p := prover{Analysis: a, ranges: newRanges(f), wanted: map[*ir.Value][2]bool{}, index: map[interval.Ref]int{}}
	p.findWanted()
	p.visit = p.claims
	p.region(f.Body, nil, false)
	p.launchClaims()
	if err := p.layOutShared(); err != nil {
		return nil, err
	}
	var outputs []interval.Ref
	a.Program, outputs = p.Finish(slices.Concat(a.Facts, a.Derived, []interval.Ref{a.Shared, a.SharedOK}))
	a.Facts, outputs = outputs[:len(a.Facts)], outputs[len(a.Facts):]
	a.Derived, outputs = outputs[:len(a.Derived)], outputs[len(a.Derived):]
	a.Shared, a.SharedOK = outputs[0], outputs[1]
	return a, nil
}

// threadUnrolling is the size to which an innermost loop is unrolled for hardware threads, whose
// assemblers overlap one round's loads with another's arithmetic only then.
const threadUnrolling = 4000

// hoist moves what does not vary out of loops.
func hoist(f *ir.Func) *ir.Func {
	r := ir.Rewriting(f)
	r.Hoist = true
	r.Replace = func(v *ir.Value) bool {
		if v.Op == ir.Loop {
			hoistHead(r, v)
		}
		return r.Dead()
	}
	r.Region(f.Body)
	return r.Finish()
}

// hoistHead does ahead of a loop the checks and read-only loads with which every round begins alike,
// such as those of its bound. The builder then finds them done.
func hoistHead(r *ir.Rewriter, loop *ir.Value) {
	for i, v := range loop.Body {
		repeats := v.Op.IsPure() || v.Op == ir.Check || v.Op == ir.Load && v.Flags&ir.ReadOnly != 0 && v.Type != ir.Void
		if repeats && !slices.Contains(r.MapAll(v.Args), nil) {
			r.Region(loop.Body[i : i+1])
		} else if !v.Op.IsPure() {
			break
		}
	}
	r.Pos = loop.Pos
}

// dropStrayArguments puts zero for what lies outside the block of arguments. Code that never runs may
// name it, with an index that no check stops, and arguments are read before any code runs.
func dropStrayArguments(f *ir.Func, argSize int64) *ir.Func {
	stray := func(v *ir.Value) bool { return v.Op == ir.Arg && v.Imm > uint64(argSize-v.Type.Size()) }
	if !f.Body.Contains(stray) {
		return f
	}
	return ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) bool {
		if stray(v) {
			r.Set(v, r.Const(v.Type, 0))
		}
		return stray(v)
	})
}

// arrays lists the offsets of the array arguments that p may point into.
func (a *Analysis) arrays(p *ir.Value) []int64 {
	var offsets []int64
	for _, object := range a.origins.Of(p) {
		switch object.Op {
		case ir.Arg:
			offsets = append(offsets, int64(object.Imm))
		case ir.Load:
			offsets = append(offsets, AnyArray)
		}
	}
	return offsets
}

func (a *Analysis) findAccesses() {
	live := a.f.Live()
	for v := range a.f.Body.All() {
		if !live[v.ID] {
			continue
		}
		if v.Op.Reads() {
			a.Reads = append(a.Reads, a.arrays(v.Args[0])...)
		}
		if v.Op.Writes() {
			a.Writes = append(a.Writes, a.arrays(v.Args[0])...)
		}
	}
	a.Aborts = a.f.Uses(ir.Panic)
	slices.Sort(a.Reads)
	slices.Sort(a.Writes)
	a.Reads, a.Writes = slices.Compact(a.Reads), slices.Compact(a.Writes)
}
