package linalg

import (
	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// launchDirect gives each sum an item. It suits matrices too small or too thin to fill a tile.
func launchDirect[F num.Float, T Element](p product[F], out *array.Array[T]) error {
	a, b := p.a.plan(), p.b.plan()
	defer a.Close()
	defer b.Close()
	return p.launch(a, b, gander.Range(p.planes()*p.m*p.n), multiplyDirectly[F, T], out)
}

//gander:unchecked
func multiplyDirectly[F num.Float, T Element](t kernel.Thread, s sizes, a, b reader[F], out []T) {
	row, j := t.Index()/s.n, t.Index()%s.n
	batch, first, end := s.terms(row / s.m)
	var sum F
	for k := first; k < end; k++ {
		sum = num.FMA(a(batch, row%s.m, k), b(batch, k, j), sum)
	}
	put(out, t.Index(), sum)
}
