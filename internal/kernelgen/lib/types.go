package lib

// Level is a named signed integer, with methods.
type Level int8

// Count is a named unsigned integer.
type Count uint32

// Offset is a named int.
type Offset int

// Meters is a named float32.
type Meters float32

// Ratio is a named float64.
type Ratio float64

// Phase is a named complex number.
type Phase complex64

// Flag is a named bool.
type Flag bool

// Vector is a named array.
type Vector [4]float32

// A Hasher condenses its whole value to a word, in which all NaNs are alike.
type Hasher interface{ Hash() uint64 }

// A Stirrer changes itself in a way that depends on n.
type Stirrer interface{ Stir(n int) }

// Point fits a vector load of two words.
type Point struct{ X, Y float32 }

// Quad fits a vector load of four words.
type Quad struct{ A, B, C, D int32 }

// Padded has padding inside and at its end.
type Padded struct {
	On    bool
	Small int16
	Wide  float64
	Tag   uint8
}

// Body embeds a struct, whose Stir it inherits and whose Hash it hides.
type Body struct {
	Point
	Mass Ratio
	Hits [3]uint16
}

// Wave holds a complex number where C would not put it.
type Wave struct {
	N int64
	Z complex128
}

// Pair is a generic struct.
type Pair[T any] struct{ First, Second T }

// Boxed carries a device slice inside a struct argument.
type Boxed[T any] struct {
	Tag  uint8
	Data []T
}

// Hash implements Hasher.
func (l Level) Hash() uint64 { return uint64(l) * 77 }

// Hash implements Hasher.
func (p Point) Hash() uint64 { return Bits(float64(p.X))*3 + Bits(float64(p.Y)) }

// Hash implements Hasher.
func (q Quad) Hash() uint64 { return uint64(q.A)<<32 + uint64(q.B)*3 + uint64(q.C)*5 + uint64(q.D) }

// Hash implements Hasher.
func (p Padded) Hash() uint64 {
	return Pick[uint64](p.On, 9, 2) + uint64(p.Small)*3 + Bits(p.Wide) + uint64(p.Tag)<<20
}

// Hash implements Hasher.
func (b Body) Hash() uint64 { return b.Point.Hash() + Bits(float64(b.Mass))*7 + Digest(b.Hits[:]) }

// Hash implements Hasher.
func (w Wave) Hash() uint64 { return uint64(w.N) + Bits(real(w.Z))*3 + Bits(imag(w.Z))*5 }

// Stir implements Stirrer.
func (l *Level) Stir(n int) { *l = *l*3 - Level(n) }

// Stir implements Stirrer.
func (p *Point) Stir(n int) { p.X, p.Y = p.Y, p.X+float32(n&15) }

// Stir implements Stirrer.
func (q *Quad) Stir(n int) { *q = Quad{q.D, q.A + int32(n), q.B, q.C} }

// Stir implements Stirrer.
func (p *Padded) Stir(n int) {
	if p.On = !p.On; p.On {
		p.Small += int16(n)
		return
	}
	p.Tag ^= uint8(n)
}

// Choose returns the first or the second of p.
func (p Pair[T]) Choose(first bool) T { return Pick(first, p.First, p.Second) }
