package opt

import (
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

const (
	// maxStacked bounds the functions of a kernel that get a stack, as finding each costs an attempt to flatten it.
	maxStacked = 8
	// Each level of a recursion costs a round of all passes, so one that is this deep is followed further only while
	// it is short, and has constants that may end it. One that halves its work is seldom so deep, and gains most from inlining.
	deepRecursion, longRecursion = 8, 8000
)

const (
	endless = "cannot recurse here to a depth that constants do not keep small: only a declared function that is called by its name gets a stack; " +
		"call it so, or write a loop"
	waitsInRecursion = "cannot wait for other items, or call kernel.Shared, in a recursion whose depth constants do not keep small; " +
		"do that outside it, or write a loop"
	framesAddress = "cannot use an array, or the address of a variable, both before and after a recursive call in the function that declares it; " +
		"declare it outside the recursion, or keep plain values"
)

// A stacked is a function whose recursion inlining has failed to end, so that it runs as a loop with a stack.
type stacked struct {
	flat *ir.Func // its body, with no direct calls but those of its circle
	loop *ir.Func
}

// recursions is what one attempt to flatten a kernel knows about the functions that call themselves.
type recursions struct {
	stacked map[*ir.Func]*stacked
	open    []*ir.Func       // those whose loops are being made, the outermost first
	entries map[*ir.Pos]bool // the calls of stacked functions
	suspect *ir.Func         // the user's function that has been found most often among its own callers
	repeats int              // how often that is
	counts  bool             // its latest call has a constant among its arguments
	before  int              // the size of the kernel when it became the suspect
	gaveUp  bool             // a recursion has passed a limit
	deep    int              // the repeats past which it may want a stack
}

// retry gives what the next attempt should start from, or nil if there is no hope in one.
func (c *recursions) retry() *recursions {
	if !c.gaveUp || c.suspect == nil || len(c.stacked) == maxStacked {
		return nil
	}
	next := newRecursions()
	for f := range c.stacked {
		next.stacked[f] = &stacked{}
	}
	next.stacked[c.suspect] = &stacked{}
	return next
}

func newRecursions() *recursions {
	return &recursions{stacked: map[*ir.Func]*stacked{}, entries: map[*ir.Pos]bool{}, deep: deepRecursion}
}

// note takes a call of a function that is already being inlined.
func (c *recursions) note(call *ir.Pos, callee *ir.Func, args []*ir.Value, size int) {
	repeats := 0
	for p := call; p != nil; p = p.Caller {
		if p.Func == call.Func {
			repeats++
		}
	}
	if repeats > c.repeats && !call.Library && c.stacked[callee] == nil {
		if callee != c.suspect {
			c.suspect, c.before = callee, size
		}
		c.repeats, c.counts = repeats, slices.ContainsFunc(args, func(x *ir.Value) bool { return x.Op == ir.Const && x.Type != ir.Ptr })
	}
}

// wantsStack reports whether the suspect is better off with a stack, in a kernel that has grown to size.
func (c *recursions) wantsStack(size int) bool {
	return c.repeats > c.deep && (!c.counts || size-c.before > longRecursion)
}

// inside reports whether a place is reached through a stacked function.
func (c *recursions) inside(pos *ir.Pos) bool {
	return len(c.entries) > 0 && pos != nil && (c.entries[pos] || c.inside(pos.Caller))
}

// stays reports whether calls of a function are to be left alone.
func (c *recursions) stays(f *ir.Func) bool { return slices.Contains(c.open, f) }

// body gives what stands in place of a call, or nil if that has to stay.
func (s *inlining) body(call *ir.Pos, callee *ir.Func) (*ir.Func, error) {
	known := s.stacked[callee]
	if known == nil {
		return s.prepare(callee), nil
	}
	s.entries[call] = true
	if known.loop != nil {
		return known.loop, nil
	}
	outer, alone := s.open, s.begin(3, s.recursions)
	s.open, alone.partial = append(s.open, callee), true
	var err error
	if known.flat, err = alone.resolve(s.prepare(callee)); err != nil {
		return nil, err
	}
	c := circle{callees: s.open[len(outer):]}
	for _, f := range c.callees {
		flat := s.stacked[f].flat
		if flat.Body.Contains(func(v *ir.Value) bool { return slices.Contains(outer, directCallee(v)) }) {
			return nil, nil // the circle is wider, and an outer function closes it
		}
		c.bodies = append(c.bodies, flat)
	}
	for i, loop := range c.loops() {
		s.stacked[c.callees[i]].loop = loop
	}
	s.open = outer
	return known.loop, nil
}

// directCallee gives the function that v is known to call, if any.
func directCallee(v *ir.Value) *ir.Func {
	if !isDirectCall(v) {
		return nil
	}
	return v.Aux.(*ir.Callee).Resolve(v.Args[0].Imm)
}
