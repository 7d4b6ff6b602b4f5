package devicetest

import "testing"

type figure interface{ area() int }

type growingFigure interface {
	figure
	grow(by int)
}

type (
	tile   int
	box    struct{ w, h int }
	framed struct {
		figure
		margin int
	}
)

func (s tile) area() int   { return int(s * s) }
func (b box) area() int    { return b.w * b.h }
func (b *box) grow(by int) { b.w += by }

func pickFigure(x int) figure {
	switch x % 3 {
	case 0:
		return tile(x)
	case 1:
		return box{x, 2}
	}
	return nil
}

func TestInterfaces(t *testing.T) {
	xs := span(0, 12)
	agree(t, "one known type", xs, func(x int) [4]int {
		b := box{x, 3}
		var copied figure = b
		var shared growingFigure = &b
		shared.grow(2)
		area := figure(shared).area
		return [...]int{copied.area(), area(), figure.area(b), framed{tile(x), 1}.area()}
	})
	agree(t, "chosen at run time", xs, func(x int) int {
		if f := pickFigure(x); f != nil {
			return f.area()
		}
		return -1
	})
	agree(t, "in a slice", xs, func(x int) (h trace) {
		for _, f := range []figure{tile(x), box{x, 5}, &box{2, x}}[x%3:] {
			h.note(f.area())
		}
		return h
	})
	agree(t, "assertions", xs, func(x int) [4]int {
		b, isBox := pickFigure(x).(box)
		_, grows := pickFigure(x).(growingFigure)
		return [...]int{b.w, bit(isBox), bit(grows), any(x).(int)}
	})
	agree(t, "type switch", xs, func(x int) int {
		var v any = pickFigure(x)
		if x > 8 {
			v = uint8(x)
		}
		switch v := v.(type) {
		case nil:
			return -1
		case tile:
			return int(v)
		case int8, uint8:
			return -2
		case figure:
			return v.area()
		}
		return -3
	})
	agree(t, "comparison", square(span(0, 6)), func(p pair[int, int]) [3]bool {
		a, b := pickFigure(p.a), pickFigure(p.b)
		return [...]bool{a == b, a != tile(3), any(p.a) == any(tile(p.a))}
	})
}
