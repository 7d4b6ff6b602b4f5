package opt

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// Limits on what inlining may make.
const (
	MaxCallDepth  = 200
	MaxKernelSize = 200_000 // instructions
	maxNesting    = 1024    // branches and loops; several passes take time in proportion to it for each instruction
	// maxInlined counts the instructions that are inlined, those that fold away too.
	maxInlined = 4_000_000
	// maxRecursiveSize is lower, as it is how a recursion that has no end is found out.
	maxRecursiveSize = 40_000
	// maxHiddenDepth bounds a recursion by way of a variable, each level of which costs a round of all passes.
	maxHiddenDepth = 40
)

// callCost is the time that a call takes to inline, besides its body, in instructions. A part of the body that
// constants rule out is that many times cheaper.
const callCost = 16

var (
	tooLong      = ir.Refusal(fmt.Sprintf("grows past %d instructions, as every call is inlined; make repeated calls in a loop, or split the kernel", MaxKernelSize))
	tooManyCalls = ir.Refusal(fmt.Sprintf("makes calls whose bodies add up to more than %d instructions, as every call is inlined; make repeated calls in a loop", maxInlined))
	tooDeep      = ir.Refusal(fmt.Sprintf("nests branches and loops more than %d deep, as every call is inlined; return early, or call fewer levels of functions", maxNesting))
)

// Inliner flattens kernels. It remembers the functions that it has prepared, and is not safe for
// concurrent use.
type Inliner struct {
	// Intrinsic gives the portable body of a function of package intrinsic.
	Intrinsic func(name string) (*ir.Func, error)
	// Observe, if set, sees the result of each pass.
	Observe func(pass string, f *ir.Func)

	prepared   map[*ir.Func]*ir.Func
	intrinsics map[string]*ir.Func
}

func (in *Inliner) after(pass string, f *ir.Func) *ir.Func {
	if in.Observe != nil {
		in.Observe(pass, f)
	}
	return f
}

func (in *Inliner) prepare(f *ir.Func) *ir.Func {
	if in.prepared == nil {
		in.prepared = map[*ir.Func]*ir.Func{}
	}
	if in.prepared[f] == nil {
		in.prepared[f], _ = promote(in.after("lower", f), false)
	}
	return in.prepared[f]
}

// Flat is a kernel that has no calls.
type Flat struct {
	*ir.Func
	// Waits says that its source has barriers or subgroup operations, even if no one uses their results.
	Waits bool
}

// Flatten inlines all calls of a kernel's entry point, for a range of the given rank.
// If no device can run it, the error is an *ir.Error.
func (in *Inliner) Flatten(entry *ir.Func, rank int) (Flat, error) {
	known := newRecursions()
	flat, err := in.begin(rank, known).flatten(in.after("lower", entry))
	if err == nil || !known.gaveUp {
		return flat, err
	}
	for known = known.retry(); known != nil; known = known.retry() {
		if flat, err = in.begin(rank, known).flatten(entry); err == nil {
			return flat, nil
		}
	}
	// A stack has its restrictions, and constants may yet end a recursion that seemed to want one.
	known = newRecursions()
	known.deep = maxFrames
	if inlined, refusal := in.begin(rank, known).flatten(entry); refusal == nil {
		return inlined, nil
	}
	return flat, err
}

func (s *inlining) flatten(entry *ir.Func) (Flat, error) {
	f, err := s.resolve(entry)
	if err != nil {
		return Flat{}, err
	}
	kept, err := keepLocals(f, s.recursions)
	if kept != f {
		f = s.after("keep", kept)
	}
	f = s.after("exits", exitEarly(f))
	return Flat{f, s.waits}, cmp.Or(firstRefusal(f), err)
}

// resolve repeats the passes that feed each other: inlining shows variables to be local, promoting them
// shows calls' targets and loops' bounds, and unrolling shows more of both.
func (s *inlining) resolve(f *ir.Func) (*ir.Func, error) {
	in, guessed := s.Inliner, guesses{}
	for first := true; ; first = false {
		changed := false
		if first || f.Body.Contains(s.isPending) {
			if f, changed = ir.Rewrite(f, s.replace), true; s.err != nil {
				return nil, s.err
			}
			if f.Values > MaxKernelSize {
				return nil, &ir.Error{Pos: f.Pos, Reason: tooLong}
			}
			in.after("inline", f)
		}
		if g, ok := promote(f, false); ok {
			f, changed = in.after("promote", g), true
		}
		if g, ok := unroll(f, 0); ok {
			f, changed = in.after("unroll", g), true
		}
		if changed {
			continue
		}
		if g, ok := forward(f); ok {
			f = in.after("forward", g)
			continue
		}
		if s.partial {
			return f, nil
		}
		if f.Uses(ir.Call) {
			f = in.after("devirtualize", devirtualize(f, guessed))
		} else if g, ok := promote(f, true); ok {
			f = in.after("pick", g)
		} else {
			return f, nil
		}
	}
}

func isDirectCall(v *ir.Value) bool { return v.Op == ir.Call && v.Args[0].Op == ir.Symbol }

func (s *inlining) isPending(v *ir.Value) bool { return isDirectCall(v) && !s.stays(directCallee(v)) }

type inlinedCall struct {
	pos    *ir.Pos
	callee *ir.Func
}

type inlining struct {
	*Inliner
	*recursions
	partial   bool // the function is not a kernel, so its launch is unknown, and so are the targets of some calls
	rank      int
	active    []*ir.Func
	inlined   map[inlinedCall]bool // in any round
	recursion *ir.Pos              // of the latest call that was found to be recursive
	direct    bool                 // a function has been seen to call itself
	hidden    int                  // until then, how often the latest callee was among its own callers
	work      int                  // towards maxInlined
	waits     bool
	err       error
}

func (in *Inliner) begin(rank int, known *recursions) *inlining {
	return &inlining{Inliner: in, recursions: known, inlined: map[inlinedCall]bool{}, rank: rank}
}

func (s *inlining) replace(r *ir.Rewriter, v *ir.Value) bool {
	padding := uint64(3 - s.rank)
	s.waits, s.work = s.waits || v.Op.IsSync(), s.work+1
	switch {
	case v.Op.IsConstruct() && r.Depth() >= maxNesting:
		s.err = cmp.Or[error](s.err, s.limit(r), &ir.Error{Pos: r.Pos, Reason: tooDeep})
		r.Emit(ir.Unreachable, ir.Void, 0)
	case s.partial && v.Op != ir.Call:
		return false
	case (v.Op.IsSync() || v.Op == ir.Shared) && s.inside(r.Pos):
		r.Refuse(waitsInRecursion)
	case v.Op == ir.GroupSize:
		r.Set(v, r.Int(ir.I64, int64(r.Group()[v.Imm])))
	case (v.Op == ir.Item || v.Op == ir.GroupID) && v.Imm < padding:
		r.Set(v, r.Int(ir.I64, 0))
	case v.Op == ir.Arg && v.Imm < ir.ExtentArg+8*padding:
		r.Set(v, r.Int(ir.I64, 1))
	case v.Op == ir.LocalID && r.Group()[v.Imm] == r.Group()[0]*r.Group()[1]*r.Group()[2]:
		r.Set(v, r.ID(ir.LocalIndex, 0))
	case v.Op == ir.Call && r.Map(v.Args[0]).Op == ir.Symbol && s.err == nil:
		return s.call(r, v, v.Aux.(*ir.Callee).Resolve(r.Map(v.Args[0]).Imm))
	default:
		return false
	}
	return true
}

func (s *inlining) call(r *ir.Rewriter, v *ir.Value, callee *ir.Func) bool {
	switch {
	case callee == nil:
		r.Emit(ir.Unreachable, ir.Void, 0)
		return true
	case s.stays(callee):
		return false
	case slices.Contains(s.active, callee):
		// It waits for the next round, by when the passes may have seen that it is not reached.
		s.recursion, s.direct = r.Pos, true
		s.note(r.Pos, callee, r.MapAll(v.Args), r.Size())
		return false
	}
	// A closure that calls itself by way of a variable shows only one call in each round.
	s.hidden = 0
	for p := r.Pos; p != nil && !s.direct; p = p.Caller {
		if p != r.Pos && s.inlined[inlinedCall{p, callee}] {
			s.recursion, s.hidden = r.Pos, s.hidden+1
		}
	}
	s.inlined[inlinedCall{r.Pos, callee}] = true
	var body *ir.Func
	if body, s.err = s.body(r.Pos, callee); body == nil {
		return false
	}
	s.work += callCost + body.Values/callCost
	if s.err = s.limit(r); s.err != nil {
		return false
	}
	s.active = append(s.active, callee)
	results := splice(r.Builder, body, r.MapAll(v.Args[1:]), s.replace)
	s.active = s.active[:len(s.active)-1]
	for i, x := range results {
		r.Set(v.Results[i], x)
	}
	return true
}

func (s *inlining) limit(r *ir.Rewriter) error {
	depth := 0
	for p := r.Pos; p != nil; p = p.Caller {
		depth++
	}
	switch {
	case s.recursion != nil && (s.wantsStack(r.Size()) || depth > MaxCallDepth || r.Size() > maxRecursiveSize || r.Depth() >= maxNesting || s.work > maxInlined || s.hidden > maxHiddenDepth):
		s.gaveUp = true
		return &ir.Error{Pos: outermostRepeat(s.recursion), Reason: endless}
	case depth > MaxCallDepth:
		return &ir.Error{Pos: r.Pos, Reason: ir.Refusal(fmt.Sprintf("cannot nest calls more than %d deep; call fewer levels of functions", MaxCallDepth))}
	case r.Size() > MaxKernelSize:
		return &ir.Error{Pos: r.Pos, Reason: tooLong}
	case s.work > maxInlined:
		return &ir.Error{Pos: r.Pos, Reason: tooManyCalls}
	}
	return nil
}

// outermostRepeat cuts a call path back to the first time that it makes its last call.
func outermostRepeat(pos *ir.Pos) *ir.Pos {
	first := pos
	for p := pos; p != nil; p = p.Caller {
		if p.File == pos.File && p.Line == pos.Line && p.Column == pos.Column {
			first = p
		}
	}
	return first
}

// splice adds the body of a function at the builder's place, and gives its results, or none if it never returns.
func splice(b *ir.Builder, callee *ir.Func, args []*ir.Value, replace func(*ir.Rewriter, *ir.Value) bool) (results []*ir.Value) {
	r := ir.NewRewriter(b, callee)
	r.Caller = b.Pos
	for i, p := range callee.Params {
		r.Set(p, args[i])
	}
	r.Replace = func(v *ir.Value) bool {
		if v.Op == ir.Return {
			results = r.MapAll(v.Args)
			return true
		}
		return replace != nil && replace(r, v)
	}
	r.Region(callee.Body)
	b.Pos = r.Caller
	return results
}

// callIntrinsic adds the portable body of a function of package intrinsic.
func (in *Inliner) callIntrinsic(b *ir.Builder, name string, args ...*ir.Value) *ir.Value {
	return in.spliceIntrinsic(b, name, args, nil)[0]
}

func (in *Inliner) spliceIntrinsic(b *ir.Builder, name string, args []*ir.Value, replace func(*ir.Rewriter, *ir.Value) bool) []*ir.Value {
	if in.intrinsics[name] == nil {
		f, err := in.Intrinsic(name)
		if err == nil {
			f, err = in.begin(3, newRecursions()).resolve(f)
		}
		if err != nil {
			panic(err)
		}
		if in.intrinsics == nil {
			in.intrinsics = map[string]*ir.Func{}
		}
		in.intrinsics[name] = f
	}
	return splice(b, in.intrinsics[name], append([]*ir.Value{b.Const(ir.Ptr, 0)}, args...), replace)
}
