package opt

import (
	"fmt"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// maxFrames is how many recursive calls may wait for their results at once. A GPU sets that much aside for every thread.
const maxFrames = 64

var overflow = &ir.Message{Format: fmt.Sprintf("stack overflow: a recursion goes more than %d calls deep; write a loop, or return the call's result as it is", maxFrames)}

// stack builds a function that does by a loop what another does by calling itself.
//
// Only values go on the stack. A Local is declared inside the loop, like any other that is new in each round, so
// keepLocals either gives it the life that it needs or refuses it.
type stack struct {
	jumps
	f        *ir.Func
	depth    *ir.Value               // the address of the number of calls that wait
	resumes  *ir.Value               // an array of the pieces at which they go on
	columns  map[*ir.Value]*ir.Value // an array for each value that they need then; apart, so that origins stay known
	returned map[result]*ir.Value    // the places of the latest results
	done     *ir.Value               // to break from when the outermost call returns
}

// result tells apart those of a circle's functions.
type result struct {
	index int
	typ   ir.Type
}

// withStack gives f without the calls, which must be to f itself, that isSelf picks. Each Return gives what its
// call expects, and the outermost call expects values of the given types.
func withStack(f *ir.Func, isSelf func(*ir.Value) bool, types []ir.Type) *ir.Func {
	s := &stack{f: f, columns: map[*ir.Value]*ir.Value{}, returned: map[result]*ir.Value{}}
	s.jumps = jumps{Rewriter: ir.Rewriting(f), pieces: cutAt(f, isSelf, false), places: map[*ir.Value]*ir.Value{}, resume: s.pop}
	s.Replace = func(v *ir.Value) bool {
		switch {
		case isSelf(v):
			s.call(v)
		case v.Op == ir.Return:
			s.leave(v)
		default:
			s.follow(v)
		}
		return true
	}
	s.declare(types)
	s.saveAll(f.Params, f.Params)
	s.next = &ir.Var{Type: ir.I32}
	s.put(s.depth, s.Int(ir.I32, 0))
	s.Loop([]*ir.Var{s.next}, nil, func(done *ir.Value) {
		s.done = done
		s.runPiece()
	})
	if !s.Dead() {
		results := make([]*ir.Value, len(types))
		for i, t := range types {
			results[i] = s.get(t, s.returned[result{i, t}])
		}
		s.Return(results...)
	}
	g, _ := promote(s.Finish(), false)
	return g
}

func (s *stack) declare(results []ir.Type) {
	cell := func() *ir.Value { return s.Emit(ir.Local, ir.Ptr, 8) }
	column := func(t ir.Type) *ir.Value { return s.Emit(ir.Local, ir.Ptr, uint64(maxFrames*t.Word().Size())) }
	s.depth, s.resumes = cell(), column(ir.I32)
	expect := func(i int, t ir.Type) {
		if s.returned[result{i, t}] == nil {
			s.returned[result{i, t}] = cell()
		}
	}
	for i, t := range results {
		expect(i, t)
	}
	for _, v := range s.kept {
		if !s.isFixed(v) {
			s.places[v] = cell()
		}
	}
	for _, call := range s.cuts {
		for i, x := range call.Results {
			expect(i, x.Type)
		}
		for _, v := range s.waiting(call) {
			if s.columns[v] == nil {
				s.columns[v] = column(v.Type)
			}
		}
	}
}

// isFixed reports whether v is a parameter that every call hands on as it is. The caller's constants show through those.
func (s *stack) isFixed(v *ir.Value) bool {
	i := slices.Index(s.f.Params, v)
	return i >= 0 && !slices.ContainsFunc(s.cuts, func(call *ir.Value) bool { return call.Args[1+i] != v })
}

// waiting lists the values that may be needed after a call.
func (s *stack) waiting(call *ir.Value) (values []*ir.Value) {
	if s.isTail(call) {
		return nil
	}
	now := s.lives[call.ID].first
	for _, v := range s.kept {
		unfinished := v.Op == ir.Result && s.holds[v.Target.ID] && slices.Contains(ancestors(s.parents, call), v.Target)
		if life := s.lives[v.ID]; s.places[v] != nil && life.first < now && now < life.last && !unfinished {
			values = append(values, v)
		}
	}
	return values
}

// isTail reports whether the function does nothing after a call but return its results.
func (s *stack) isTail(call *ir.Value) bool {
	results := slices.Clone(call.Results)
	for at := call; ; {
		body := s.list[s.after[at]].body
		v := body[slices.IndexFunc(body, func(v *ir.Value) bool { return s.live[v.ID] })]
		if v.Op != ir.Break {
			return v.Op == ir.Return && slices.Equal(v.Args, results)
		}
		for i, x := range results {
			if k := slices.Index(v.Args, x); k >= 0 {
				results[i] = v.Target.Results[k]
			}
		}
		at = v.Target
	}
}

func (s *stack) slot(column *ir.Value, t ir.Type) *ir.Value {
	return s.Index(column, s.get(ir.I32, s.depth), t.Word().Size())
}

func (s *stack) call(v *ir.Value) {
	if !s.isTail(v) {
		depth := s.get(ir.I32, s.depth)
		s.Check(s.OpInt(ir.LtU, depth, maxFrames), overflow)
		for _, x := range s.waiting(v) {
			s.put(s.slot(s.columns[x], x.Type), s.get(x.Type, s.places[x]))
		}
		s.put(s.slot(s.resumes, ir.I32), s.Int(ir.I32, int64(s.after[v])))
		s.put(s.depth, s.OpInt(ir.Add, depth, 1))
	}
	s.saveAll(s.f.Params, v.Args[1:])
	s.goTo(0)
}

func (s *stack) leave(v *ir.Value) {
	for i, x := range v.Args {
		if place := s.returned[result{i, x.Type}]; place != nil {
			s.put(place, s.Map(x))
		}
	}
	depth := s.get(ir.I32, s.depth)
	s.BreakIf(s.OpInt(ir.Eq, depth, 0), s.done)
	s.put(s.depth, s.OpInt(ir.Add, depth, -1))
	s.next.Value = s.get(ir.I32, s.slot(s.resumes, ir.I32))
	s.Break(s.jump)
}

func (s *stack) pop(call *ir.Value) {
	for _, x := range s.waiting(call) {
		s.put(s.places[x], s.get(x.Type, s.slot(s.columns[x], x.Type)))
	}
	for i, x := range call.Results {
		if s.places[x] != nil {
			s.put(s.places[x], s.get(x.Type, s.returned[result{i, x.Type}]))
		}
	}
}
