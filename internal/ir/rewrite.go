package ir

// Rewriter copies the live instructions of a function into a Builder.
type Rewriter struct {
	*Builder
	// Replace, if set, sees each instruction first, and reports whether it has dealt with it.
	Replace func(v *Value) bool
	// Carried, if set, names more variables that the copy of a construct must carry.
	Carried func(construct *Value) []*Var
	// Narrowed, if set, picks the I64 parameters and results whose copies are held in an I32.
	Narrowed func(v *Value) bool
	// Caller, if set, is the call that is being inlined.
	Caller *Pos

	live    []bool
	values  []*Value
	own     map[*Value]*Value // of a fork, which must not change values
	results map[*Value][]*Var
}

// NewRewriter prepares to copy from f into b.
func NewRewriter(b *Builder, f *Func) *Rewriter {
	return &Rewriter{Builder: b, live: f.Live(), values: make([]*Value, f.Values), results: map[*Value][]*Var{}}
}

// Rewriting prepares to copy f into a new function with the same parameters.
func Rewriting(f *Func) *Rewriter {
	r := NewRewriter(NewBuilder(f.Name, f.Group), f)
	r.fn.Results = f.Results
	r.Declare(f.Pos)
	for _, p := range f.Params {
		r.Set(p, r.Param(p.Type))
	}
	return r
}

// Declare says where the function is declared, and gives that position to the instructions that follow.
func (b *Builder) Declare(pos *Pos) { b.fn.Pos, b.Pos = pos, pos }

// Rewrite copies f, with replace, which may be nil, as the Rewriter's Replace.
func Rewrite(f *Func, replace func(r *Rewriter, v *Value) bool) *Func {
	r := Rewriting(f)
	if replace != nil {
		r.Replace = func(v *Value) bool { return replace(r, v) }
	}
	r.Region(f.Body)
	return r.Finish()
}

// Fork gives a Rewriter for making another copy of some instructions, beside the one that r makes.
// It knows the copies that r has made so far.
func (r *Rewriter) Fork() *Rewriter {
	return &Rewriter{Builder: r.Builder, live: r.live, values: r.values, results: r.results, own: map[*Value]*Value{}}
}

// Map gives the copy of a value.
func (r *Rewriter) Map(v *Value) *Value {
	if v.Op == Const {
		return r.Const(v.Type, v.Imm)
	}
	if x, ok := r.own[v]; ok {
		return x
	}
	return r.values[v.ID]
}

// MapAll gives the copies of values.
func (r *Rewriter) MapAll(values []*Value) []*Value {
	mapped := make([]*Value, len(values))
	for i, v := range values {
		mapped[i] = r.Map(v)
	}
	return mapped
}

// Set makes to the copy of from.
func (r *Rewriter) Set(from, to *Value) {
	if r.own != nil {
		r.own[from] = to
	} else {
		r.values[from.ID] = to
	}
}

// IsLive reports whether an instruction, parameter or result matters.
func (r *Rewriter) IsLive(v *Value) bool { return r.live[v.ID] }

// Region copies instructions until they end or cannot be reached.
func (r *Rewriter) Region(body Region) {
	for _, v := range body {
		if r.Dead() {
			return
		}
		if !r.live[v.ID] {
			continue
		}
		if r.Pos = v.Pos; r.Caller != nil {
			r.Pos = inlinedPos(v, r.Caller)
		}
		if r.Replace == nil || !r.Replace(v) {
			r.Copy(v)
		}
	}
}

// inlinedPos gives the position of v's copy in the place of a call. A call path costs an allocation, so
// an instruction that no message can point at keeps only what [Value.Source] needs.
func inlinedPos(v *Value, call *Pos) *Pos {
	switch {
	case v.Pos == nil:
		return call
	case v.Op.isReported():
		return v.Pos.within(call)
	case v.Source().Library && !call.User().Library:
		return call.User()
	}
	return v.Pos
}

// isReported tells the instructions at which a message may point.
func (op Op) isReported() bool {
	return !op.IsPure() && op != Load && op != Store && !op.IsConstruct() && op != Break && op != Continue
}

func (p *Pos) within(call *Pos) *Pos {
	inlined := *p
	inlined.Caller = call
	if p.Caller != nil {
		inlined.Caller = p.Caller.within(call)
	}
	return &inlined
}

// Copy copies one instruction, without showing it to Replace.
func (r *Rewriter) Copy(v *Value) {
	switch {
	case v.Op.IsConstruct():
		r.copyConstruct(v)
	case v.Op == Break:
		r.SetLive(r.results[v.Target], v.Target.Results, v.Args)
		r.Break(r.Map(v.Target))
	case v.Op == Continue:
		panic("ir: Continue outside its loop")
	case v.Op == Return:
		r.Return(r.MapAll(v.Args)...)
	default:
		var buf [4]*Value
		args := buf[:0]
		for _, a := range v.Args {
			args = append(args, r.Map(a))
		}
		r.CopyWith(v, args...)
	}
}

// CopyWith copies an instruction that is not control flow, with other operands.
func (r *Rewriter) CopyWith(v *Value, args ...*Value) {
	var copied *Value
	switch {
	case v.Op == Global:
		copied = r.Global(v.Aux.(*Table))
	case v.Op.IsPure():
		if copied = r.Pure(v.Op, v.Type, v.Flags, v.Imm, args...); len(args) == 0 && copied.Op == v.Op {
			copied.Zero |= v.Zero
		}
	case v.Op == Check:
		r.Check(args[0], v.Aux.(*Message), args[1:]...)
	case v.Op == Load && v.Type != Void:
		copied = r.Load(v.Type, int64(v.Imm), v.Flags, args[0])
	case len(v.Results) > 0:
		types := make([]Type, len(v.Results))
		for i, result := range v.Results {
			types[i] = result.Type
		}
		copied = r.EmitResults(v.Op, types, v.Imm, args...)
		copied.Flags, copied.Aux = v.Flags, v.Aux
		for i, result := range v.Results {
			r.Set(result, copied.Results[i])
		}
	default:
		copied = r.Emit(v.Op, v.Type, v.Imm, args...)
		copied.Flags, copied.Aux = v.Flags, v.Aux
	}
	r.Set(v, copied)
}

// Vars makes a variable for each live value among the parameters or results of a construct.
func (r *Rewriter) Vars(values []*Value) []*Var {
	var vars []*Var
	for _, v := range values {
		switch {
		case !r.live[v.ID]:
		case v.Type == I64 && r.Narrowed != nil && r.Narrowed(v):
			vars = append(vars, &Var{Type: I32, zero: lowZeros(v.Zero)})
		default:
			vars = append(vars, &Var{Type: v.Type, zero: v.Zero})
		}
	}
	return vars
}

// SetLive assigns to vars, made by Vars for values, the copies of the matching sources.
func (r *Rewriter) SetLive(vars []*Var, values, sources []*Value) {
	for i, v := range values {
		if r.live[v.ID] {
			vars[0].Value, vars = r.Resize(vars[0].Type, r.Map(sources[i])), vars[1:]
		}
	}
}

// Bind makes the current contents of vars, made by Vars for values, their copies.
func (r *Rewriter) Bind(vars []*Var, values []*Value) {
	for _, v := range values {
		if r.live[v.ID] {
			r.Set(v, r.Resize(v.Type, r.Get(vars[0])))
			vars = vars[1:]
		}
	}
}

// Construct stands in for the construct v: build must add one construct that carries the given
// variables, and call Set(v, label) in its arms. Breaks from v then leave that construct.
func (r *Rewriter) Construct(v *Value, build func(carried []*Var)) {
	vars := r.Vars(v.Results)
	r.results[v] = vars
	carried := vars
	if r.Carried != nil {
		carried = append(carried[:len(carried):len(carried)], r.Carried(v)...)
	}
	build(carried)
	r.Bind(vars, v.Results)
}

func (r *Rewriter) copyConstruct(v *Value) {
	arm := func(body Region) Arm {
		return func(label *Value) {
			r.Set(v, label)
			r.Region(body)
		}
	}
	r.Construct(v, func(carried []*Var) {
		switch {
		case v.Op == If:
			r.If(r.Map(v.Args[0]), carried, arm(v.Body), arm(v.Else))
		case v.Op == Loop && v.Body.Last().Op == Continue:
			r.copyLoop(v, carried)
		default:
			for i, p := range v.Params {
				if r.live[p.ID] {
					r.Set(p, r.Map(v.Args[i]))
				}
			}
			r.Block(carried, arm(v.Body))
		}
	})
}

func (r *Rewriter) copyLoop(v *Value, carried []*Var) {
	var params, first, next []*Value
	for i, p := range v.Params {
		switch again := v.Body.Last().Args[i]; {
		case !r.live[p.ID]:
		case again == p || again == v.Args[i]:
			r.Set(p, r.Map(v.Args[i]))
		default:
			params, first, next = append(params, p), append(first, v.Args[i]), append(next, again)
		}
	}
	vars := r.Vars(params)
	r.SetLive(vars, params, first)
	looped := append(vars[:len(vars):len(vars)], carried[len(r.results[v]):]...)
	r.Loop(looped, carried, func(label *Value) {
		r.Set(v, label)
		r.Bind(vars, params)
		if r.Region(v.Body[:len(v.Body)-1]); !r.Dead() {
			r.SetLive(vars, params, next)
		}
	})
}
