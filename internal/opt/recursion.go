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
	entangled     = "cannot recurse through two functions that call each other and also themselves; make one of them a loop"
	framesAddress = "cannot use an array, or the address of a variable, both before and after a recursive call in the function that declares it; " +
		"declare it outside the recursion, or keep plain values"
)

// A stacked is a function whose recursion inlining has failed to end, so that it runs as a loop with a stack.
type stacked struct {
	loop *ir.Func
	open bool // loop is being made, and calls of the function stay as they are
}

// recursions is what one attempt to flatten a kernel knows about the functions that call themselves.
type recursions struct {
	stacked map[*ir.Func]*stacked
	entries map[*ir.Pos]bool // the calls of stacked functions
	suspect *ir.Func         // the user's function that has been found most often among its own callers
	repeats int              // how often that is
	counts  bool             // its latest call has a constant among its arguments
	before  int              // the size of the kernel when it became the suspect
	gaveUp  bool             // a recursion has passed a limit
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
	return &recursions{stacked: map[*ir.Func]*stacked{}, entries: map[*ir.Pos]bool{}}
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
	return c.repeats > deepRecursion && (!c.counts || size-c.before > longRecursion)
}

// inside reports whether a place is reached through a stacked function.
func (c *recursions) inside(pos *ir.Pos) bool {
	return len(c.entries) > 0 && pos != nil && (c.entries[pos] || c.inside(pos.Caller))
}

// stays reports whether calls of a function are to be left alone.
func (c *recursions) stays(f *ir.Func) bool { return c.stacked[f] != nil && c.stacked[f].open }

// body gives what stands in place of a call.
func (s *inlining) body(call *ir.Pos, callee *ir.Func) (*ir.Func, error) {
	known := s.stacked[callee]
	if known == nil {
		return s.prepare(callee), nil
	}
	s.entries[call] = true
	if known.loop == nil {
		known.open = true
		alone := s.begin(3, s.recursions)
		alone.partial = true
		f, err := alone.resolve(s.prepare(callee))
		if known.open = false; err != nil {
			return nil, err
		}
		known.loop = withStack(f, func(v *ir.Value) bool { return directCallee(v) == callee })
		for v := range known.loop.Body.All() {
			if isDirectCall(v) { // of an open function, whose stack would have to hold this one's
				return nil, &ir.Error{Pos: v.Pos, Reason: entangled}
			}
		}
	}
	return known.loop, nil
}

// directCallee gives the function that v is known to call, if any.
func directCallee(v *ir.Value) *ir.Func {
	if !isDirectCall(v) {
		return nil
	}
	return v.Aux.(*ir.Callee).Resolve(v.Args[0].Imm)
}
