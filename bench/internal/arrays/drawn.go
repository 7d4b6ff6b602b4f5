package arrays

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/bench/internal/harness"
)

// Drawn gives 60 cases whose types, shapes, axes and views a seed draws.
func Drawn(dev *gander.Device, seed uint64) harness.Suite {
	most := 1 << 23
	if harness.OnGPU(dev) {
		most = 1 << 26
	}
	return harness.Suite{Name: "drawn", Cases: casesOf(draw(seed, 60, 1<<16, most)), Peers: rivals(dev)}
}

// drawable lists the operations that are drawn in turn, with whether each never, sometimes or always has an axis.
var drawable = []struct {
	op       string
	withAxis float64
}{
	{"copy", 0}, {"x+x", 0}, {"seven-step map", 0}, {"sum", 0.8}, {"sum of (a-b)^2", 0.5}, {"argmin", 0.7}, {"running sum", 0.8},
	{"softmax", 1}, {"positions of true", 0}, {"select by mask", 0}, {"sort", 0.5}, {"histogram", 0}, {"copy", 0}, {"sum", 1}, {"normal random", 0},
}

func pick[T any](r *rand.Rand, list ...T) T { return list[r.IntN(len(list))] }

// draw gives n different specs, with about from least to most elements.
func draw(seed uint64, n, least, most int) (specs []spec) {
	r, seen := rand.New(rand.NewPCG(seed, 0)), map[string]bool{}
	for types := slices.Sorted(maps.Keys(makers)); len(specs) < n; {
		d := drawable[len(specs)%len(drawable)]
		s := spec{op: d.op, typ: pick(r, types...), axis: flat}
		s.shape = drawShape(r, float64(least)*math.Pow(float64(most)/float64(least), r.Float64()))
		rank := len(s.shape)
		if r.Float64() < d.withAxis {
			s.axis = r.IntN(rank)
		}
		switch kind := pick(r, "", "", "", "permuted", "permuted", "flipped", "sliced", "strided"); {
		case kind == "" || s.op == "normal random":
		case kind != "permuted":
			s.view = view{kind, []int{r.IntN(rank)}}
		default:
			if order := r.Perm(rank); !slices.IsSorted(order) {
				s.view = permuted(order...)
			}
		}
		if _, ok := makers[s.typ](s); ok && !seen[s.String()] {
			seen[s.String()], specs = true, append(specs, s)
		}
	}
	return specs
}

// drawShape shares the digits of a size among one to four axes, and rounds some of them to powers of two.
func drawShape(r *rand.Rand, elements float64) []int {
	weights, total := make([]float64, pick(r, 1, 2, 2, 2, 3, 3, 4)), 0.0
	for i := range weights {
		weights[i] = 0.15 + r.Float64()
		total += weights[i]
	}
	shape := make([]int, len(weights))
	for i, w := range weights {
		bits := math.Log2(elements) * w / total
		if r.IntN(4) == 0 {
			bits = math.Floor(bits)
		}
		shape[i] = max(3, int(math.Exp2(bits)))
	}
	return shape
}
