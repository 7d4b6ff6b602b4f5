package linalg

import (
	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// short is the greatest size that is compiled into multiplyDirectly.
const short = 4

// launchDirect gives an item each sum, or each short row of sums. It suits matrices too small or too thin to fill a block.
func launchDirect[F num.Float, T Element](p product[F], out *array.Array[T]) error {
	a, b := p.a.plan(), p.b.plan()
	defer a.Close()
	defer b.Close()
	items := p.m * p.n
	if p.n <= short {
		items = p.m
	}
	return p.launch(a, b, gander.Range(p.planes(), items), multiplyDirectly[F, T], a.Const(min(p.n, short+1)), a.Const(min(p.k, short+1)), out)
}

// multiplyDirectly takes n and k as constants too, which are right if they are short.
//
//gander:unchecked
func multiplyDirectly[F num.Float, T Element](t kernel.Thread, s sizes, a, b reader[F], n, k func() int, out []T) {
	plane, item := t.Index2()
	row, column, columns := item/s.n, item%s.n, 1
	if n() <= short {
		row, column, columns, s.n = item, 0, n(), n()
	}
	batch, first, end := s.terms(plane)
	if k() <= short {
		batch, first, end = plane, 0, k()
	}
	var sums [short]F
	for term := first; term < end; term++ {
		left := a(batch, row, term)
		for j := range columns {
			sums[j] = num.FMA(left, b(batch, term, column+j), sums[j])
		}
	}
	for j := range columns {
		put(out, (plane*s.m+row)*s.n+column+j, sums[j])
	}
}
