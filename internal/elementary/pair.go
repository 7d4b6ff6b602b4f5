package elementary

// A pair is the unevaluated sum hi + lo, where lo is much smaller than hi
// (Dekker, "A floating-point technique for extending the available precision").
// Its operations lose nothing that matters to a float64 result, but turn
// infinities and overflow into NaN.
type pair struct{ hi, lo float64 }

// exactSum returns x + y.
func exactSum(x, y float64) pair {
	s := x + y
	absorbed := s - x
	return pair{s, (x - (s - absorbed)) + (y - absorbed)}
}

// orderedSum returns x + y, given that x is a multiple of the ulp of y, as it
// is if it is zero or no smaller than y.
func orderedSum(x, y float64) pair {
	s := x + y
	return pair{s, (x - s) + y}
}

// exactProduct returns x·y.
func exactProduct(x, y float64) pair {
	p := float64(x * y)
	return pair{p, fma64(x, y, -p)}
}

func (x pair) round() float64 { return x.hi + x.lo }

// normal returns x with lo no more than half an ulp of hi.
func (x pair) normal() pair { return orderedSum(x.hi, x.lo) }

func (x pair) neg() pair { return pair{-x.hi, -x.lo} }

// scale returns x·s, where s is a power of two.
func (x pair) scale(s float64) pair { return pair{float64(x.hi * s), float64(x.lo * s)} }

// plus returns x + y. After cancellation the result needs [pair.normal].
func (x pair) plus(y float64) pair {
	s := exactSum(x.hi, y)
	return pair{s.hi, s.lo + x.lo}
}

// add returns x + y. After cancellation the result needs [pair.normal].
func (x pair) add(y pair) pair {
	s := x.plus(y.hi)
	return pair{s.hi, s.lo + y.lo}
}

func (x pair) times(y float64) pair {
	p := exactProduct(x.hi, y)
	return pair{p.hi, fma64(x.lo, y, p.lo)}
}

func (x pair) mul(y pair) pair {
	p := x.times(y.hi)
	return pair{p.hi, fma64(x.hi, y.lo, p.lo)}
}

// div returns x/y, provided that 1/y is a normal number.
func (x pair) div(y pair) pair {
	inverse := 1 / y.hi
	q := float64(x.hi * inverse)
	rest := fma64(-q, y.lo, fma64(-q, y.hi, x.hi)+x.lo)
	return pair{q, float64(rest * inverse)}
}

// sqrt returns the square root of x, which must be normalised.
func (x pair) sqrt() pair {
	root := sqrt64(x.hi)
	rest := fma64(-root, root, x.hi) + x.lo
	return pair{root, rest / fma64(2, root, 0x1p-1000)} // the addend avoids 0/0
}

// horner returns x·y + c, which must be within a factor of two of c.
func (x pair) horner(y, c pair) pair {
	hi := fma64(x.hi, y.hi, c.hi)
	lo := fma64(x.hi, y.hi, c.hi-hi) + c.lo
	return pair{hi, fma64(x.lo, y.hi, fma64(x.hi, y.lo, lo))}
}
