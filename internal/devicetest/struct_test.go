package devicetest

import (
	"testing"
	"unsafe"
)

type vec struct{ x, y, z int32 }

func (v vec) dot(w vec) int32 { return v.x*w.x + v.y*w.y + v.z*w.z }

func (v *vec) scale(k int32) { v.x, v.y, v.z = v.x*k, v.y*k, v.z*k }

func vecOf(x int) vec { return vec{int32(x), int32(x * x), int32(7 - x)} }

type particle struct {
	vec
	velocity vec
	tags     [3]uint8
	alive    bool
}

// padded has gaps after b, h and last.
type padded struct {
	b    bool
	h    int16
	f    float64
	z    complex64
	last bool
}

type follower struct {
	*vec
	weight int32
}

func TestStructs(t *testing.T) {
	xs := span(-4, 9)
	agree(t, "literals", xs, func(x int) [3]particle {
		return [...]particle{{}, {velocity: vec{y: int32(x)}, alive: x > 0}, {vecOf(x), vecOf(-x), [3]uint8{1: uint8(x)}, true}}
	})
	agree(t, "assignment copies", xs, func(x int) [2]particle {
		a := particle{vec: vecOf(x)}
		b := a
		b.x++
		b.tags[x&1] = 5
		a.velocity = b.vec
		return [...]particle{a, b}
	})
	agree(t, "a literal reads what it replaces", xs, func(x int) vec {
		v := vecOf(x)
		for range x {
			v = vec{v.y, v.z, v.x + 1}
		}
		return v
	})
	agree(t, "embedding", xs, func(x int) pair[particle, int32] {
		p := particle{vec: vecOf(x), velocity: vecOf(2)}
		p.scale(3)
		f := follower{&p.velocity, 2}
		f.scale(f.weight)
		f.z++
		return pair[particle, int32]{p, p.dot(*f.vec)}
	})
	agree(t, "comparison", square(span(0, 16)), func(p pair[int, int]) [3]bool {
		build := func(n int) particle {
			return particle{vec: vec{z: int32(n & 1)}, velocity: vec{x: int32(n & 2)}, tags: [3]uint8{2: uint8(n & 4)}, alive: n&8 != 0}
		}
		a, b := build(p.a), build(p.b)
		return [...]bool{a == b, a.tags != b.tags, a == particle{}}
	})
	agree(t, "comparison of floats", square(floats[float64]()), func(p pair[float64, float64]) [2]bool {
		return [...]bool{padded{f: p.a} == padded{f: p.b}, [2]float64{1, p.a} != [2]float64{1, p.b}}
	})
	agree(t, "conversion", xs, func(x int) vec {
		type point struct{ x, y, z int32 }
		anonymous := struct{ x, y, z int32 }(point(vecOf(x)))
		anonymous.y--
		return anonymous
	})
	agree(t, "empty", xs, func(x int) pair[int, struct{}] {
		var none [0]int
		var units [4]struct{}
		return pair[int, struct{}]{x + len(none) + bit(units[x&3] == struct{}{}), units[0]}
	})
	gaps := mapped(xs, func(x int) padded { return padded{x&1 == 0, int16(-x), float64(x) / 4, complex(1, float32(x)), x > 2} })
	agree(t, "layout", gaps, func(p padded) padded { return padded{p.last, p.h * 3, p.f + 1, p.z + 1i, p.b} })
	agree(t, "odd sizes", noise[[7]uint8](1, 70), func(b [7]uint8) pair[[3]uint8, [3]int16] {
		return pair[[3]uint8, [3]int16]{[3]uint8(b[4:]), [...]int16{int16(b[0]), int16(int8(b[1])), int16(b[2]) << 8}}
	})
}

func TestPointers(t *testing.T) {
	xs := span(0, 12)
	agree(t, "to locals", xs, func(x int) [2]int {
		a, b := 1, 2
		p := &a
		if x%3 == 0 {
			p = &b
		}
		*p += x
		pp := &p
		**pp *= 2
		*pp = &a
		*p--
		return [...]int{a, b}
	})
	agree(t, "to fields and elements", xs, func(x int) (ps [3]particle) {
		p := &ps[x%3]
		y, tag := &p.velocity.y, &p.tags[x/4]
		*y, *tag = int32(x), 9
		p.scale(2)
		ps[0].velocity.y++
		p.x = *y
		return ps
	})
	agree(t, "aliases", square(span(0, 3)), func(ij pair[int, int]) pair[[3]int, bool] {
		cells := [...]int{1, 2, 3}
		p, q := &cells[ij.a], &cells[ij.b]
		*p = 10
		*q = 20
		cells[2] += *p
		return pair[[3]int, bool]{cells, p == q}
	})
	agree(t, "swapped in a loop", xs, func(n int) [2]vec {
		a, b := vecOf(1), vecOf(2)
		from, to := &a, &b
		for range n {
			to.x += from.y
			from.y += to.x
			from, to = to, from
		}
		return [...]vec{a, b}
	})
	agree(t, "nil", xs, func(x int) int {
		var p *int
		if x > 4 {
			p = &x
		}
		if p == nil {
			return -1
		}
		return *p
	})
	agree(t, "to a literal and from a call", xs, func(x int) vec {
		larger := func(a, b *vec) *vec {
			if a.x > b.x {
				return a
			}
			return b
		}
		p := larger(&vec{x: 5}, &vec{x: int32(x), z: 1})
		p.scale(3)
		return *p
	})
	agree(t, "in an array", xs, func(x int) [3]int {
		a, b, c := 1, 2, 3
		targets := [...]*int{&a, &b, &c}
		*targets[x%3] += 10 * x
		return [...]int{a, b, c}
	})
	agree(t, "a linked list", xs, func(x int) (h trace) {
		type node struct {
			value int
			next  *node
		}
		var nodes [5]node
		var head *node
		for i := range x % 6 {
			nodes[i] = node{i * x, head}
			head = &nodes[i]
		}
		for n := head; n != nil; n = n.next {
			h.note(n.value)
		}
		return h
	})
	agree(t, "reinterpreted", noise[uint64](3, 20), func(x uint64) pair[[8]uint8, [2]int32] {
		(*[4]uint16)(unsafe.Pointer(&x))[1] = 0xabcd
		return pair[[8]uint8, [2]int32]{*(*[8]uint8)(unsafe.Pointer(&x)), *(*[2]int32)(unsafe.Pointer(&x))}
	})
}
