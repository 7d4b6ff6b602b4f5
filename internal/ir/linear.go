package ir

import "slices"

// Sum is an integer written as a constant plus multiples of values, in wrapping arithmetic.
type Sum struct {
	Const int64
	Terms []Term
}

// Term is a multiple of Value, or of the product of Value and Times.
type Term struct {
	Factor       int64
	Value, Times *Value
}

// sumDepth bounds how far a Sum looks into an expression.
const sumDepth = 4

func (s *Sum) add(v *Value, factor int64, depth int) {
	switch {
	case v.Op == Const:
		s.Const += factor * v.Int()
	case depth > 0 && v.Op == Add:
		s.add(v.Args[0], factor, depth-1)
		s.add(v.Args[1], factor, depth-1)
	case depth > 0 && v.Op == Sub:
		s.add(v.Args[0], factor, depth-1)
		s.add(v.Args[1], -factor, depth-1)
	case depth > 0 && v.Op == Mul && v.Args[1].Op == Const:
		s.add(v.Args[0], factor*v.Args[1].Int(), depth-1)
	default:
		s.term(Term{Factor: factor, Value: v})
	}
}

func (s *Sum) term(t Term) {
	if t.Times != nil && t.Times.ID < t.Value.ID {
		t.Value, t.Times = t.Times, t.Value
	}
	i := slices.IndexFunc(s.Terms, func(u Term) bool { return u.Value == t.Value && u.Times == t.Times })
	if i < 0 {
		s.Terms = append(s.Terms, t)
	} else if s.Terms[i].Factor += t.Factor; s.Terms[i].Factor == 0 {
		s.Terms = slices.Delete(s.Terms, i, i+1)
	}
}

// expanded multiplies out the products (x+c)*(y+d) among the terms.
func (s Sum) expanded() Sum {
	out := Sum{Const: s.Const}
	for _, t := range s.Terms {
		if t.Value.Op != Mul {
			out.term(t)
			continue
		}
		x, c := t.Value.Args[0].offset()
		y, d := t.Value.Args[1].offset()
		out.term(Term{t.Factor, x, y})
		for _, u := range []Term{{Factor: t.Factor * d, Value: x}, {Factor: t.Factor * c, Value: y}} {
			if u.Factor != 0 {
				out.term(u)
			}
		}
		out.Const += t.Factor * c * d
	}
	return out
}

// offset splits an integer into a value and a constant added to it.
func (v *Value) offset() (*Value, int64) {
	if v.Op == Add && v.Args[1].Op == Const {
		return v.Args[0], v.Args[1].Int()
	}
	return v, 0
}

// Difference gives x - y. Its terms have no Times.
func Difference(x, y *Value) Sum {
	var s Sum
	s.add(x, 1, sumDepth)
	s.add(y, -1, sumDepth)
	return s
}

// Step gives what each round adds to a loop's integer parameter, if the next value has that form.
// The terms have no Times, and may themselves vary from round to round.
func (v *Value) Step() (Sum, bool) {
	end := v.Target.Body.Last()
	if end.Op != Continue {
		return Sum{}, false
	}
	s := Difference(end.Args[v.Imm], v)
	return s, !slices.ContainsFunc(s.Terms, func(t Term) bool { return t.Value == v })
}
