package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Verify checks that f is well formed: that values are used only in scope, that types agree, that
// regions end in terminators, and that jumps match their targets.
func Verify(f *Func) error {
	c := verifier{inScope: make([]bool, f.Values), defined: make([]bool, f.Values), breaks: make([]int, f.Values)}
	for _, p := range f.Params {
		c.inScope[p.ID] = true
	}
	if err := c.region(f.Body, nil); err != nil {
		return fmt.Errorf("invalid IR in %s: %w", f.Name, err)
	}
	return nil
}

type verifier struct {
	inScope, defined []bool
	breaks           []int
}

func (c *verifier) set(values []*Value, inScope bool) {
	for _, v := range values {
		c.inScope[v.ID] = inScope
	}
}

func (c *verifier) region(body Region, owner *Value) error {
	if len(body) == 0 {
		return errors.New("empty region")
	}
	for _, v := range body {
		if problem := c.problem(v, owner, v == body.Last()); problem != "" {
			return fmt.Errorf("%v at %v: %s", v.Op, v.Pos, problem)
		}
		c.defined[v.ID], c.inScope[v.ID] = true, true
		if v.Op.IsConstruct() {
			if err := c.construct(v); err != nil {
				return err
			}
		}
		c.set(v.Results, true)
	}
	for _, v := range body {
		c.inScope[v.ID] = false
		c.set(v.Results, false)
	}
	return nil
}

func (c *verifier) construct(v *Value) error {
	c.set(v.Params, true)
	err := c.region(v.Body, v)
	if err == nil && v.Op == If {
		err = c.region(v.Else, v)
	}
	c.set(v.Params, false)
	c.inScope[v.ID] = false
	if err == nil && c.breaks[v.ID] != len(v.Breaks) {
		return fmt.Errorf("%v at %v lists %d breaks and has %d", v.Op, v.Pos, len(v.Breaks), c.breaks[v.ID])
	}
	return err
}

func sameTypes(x, y []*Value) bool {
	return slices.EqualFunc(x, y, func(x, y *Value) bool { return x.Type == y.Type })
}

func (c *verifier) problem(v, owner *Value, last bool) string {
	switch {
	case c.defined[v.ID]:
		return "defined twice"
	case v.Op.IsTerminator() != last:
		return "a region ends in its only terminator"
	case slices.ContainsFunc(v.Args, func(a *Value) bool { return a == nil || a.Op != Const && !c.inScope[a.ID] }):
		return "an operand is out of scope"
	case v.Op == Break && !c.inScope[v.Target.ID], v.Op == Continue && v.Target != owner, v.Op == Return && owner != nil:
		return "a jump is outside its target"
	case !wellTyped(v):
		return fmt.Sprintf("%v does not follow from the operands' types", v.Type)
	case v.Op == Break:
		c.breaks[v.Target.ID]++
	}
	return ""
}

func wellTyped(v *Value) bool {
	var in [3]Type
	for i, a := range v.Args[:min(3, len(v.Args))] {
		in[i] = a.Type
	}
	uniform := !slices.ContainsFunc(v.Args, func(a *Value) bool { return a.Type != v.Type })
	switch op := v.Op; {
	case And <= op && op <= Not:
		return uniform && (v.Type == Bool || v.Type.IsInt() && op != Not)
	case Add <= op && op <= SignExt:
		return uniform && v.Type.IsInt()
	case FAdd <= op && op <= RoundEven:
		return uniform && v.Type.IsFloat()
	case op.IsCompare():
		return v.Type == Bool && in[0] == in[1] && in[0] != Bool && in[0].IsFloat() == (op >= FEq)
	case op.Reads(), op.Writes():
		return in[0] == Ptr && v.Imm > 0
	}
	switch v.Op {
	case Select:
		return in == [3]Type{Bool, v.Type, v.Type}
	case Narrow:
		return in[0] == I64 && v.Type == I32
	case Extend, ExtendU:
		return in[0] == I32 && v.Type == I64
	case ToInt:
		return in[0].IsFloat() && v.Type.IsInt()
	case ToFloat, ToFloatU:
		return in[0].IsInt() && v.Type.IsFloat()
	case FConvert:
		return in[0].IsFloat() && v.Type.IsFloat() && in[0] != v.Type
	case Bitcast:
		return in[0].Size() == v.Type.Size()
	case Field:
		return in[0] == Ptr
	case Index:
		return in[0] == Ptr && in[1].IsInt()
	case If, Check, Ballot:
		return in[0] == Bool
	case Shuffle:
		return in == [3]Type{I32, I32}
	case Loop:
		return sameTypes(v.Args, v.Params)
	case Continue:
		return sameTypes(v.Args, v.Target.Params)
	case Break:
		return sameTypes(v.Args, v.Target.Results)
	}
	return true
}
