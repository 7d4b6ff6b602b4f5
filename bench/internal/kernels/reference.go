package kernels

import (
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
	"github.com/gander-gpu/gander/random"
)

// These are twins of the kernels that AMDGPU.jl tracks. Each has one in peers.cu too.

func copyItems(t kernel.Thread, x, y []float32) { y[t.Index()] = x[t.Index()] }

//gander:unchecked
func uncheckedCopy(t kernel.Thread, x, y []float32) { y[t.Index()] = x[t.Index()] }

func drawOne(t kernel.Thread, key random.Key, out []float32) {
	s := key.Stream(t.Index())
	out[t.Index()] = s.Float32()
}

type triple struct{ a, b, sum []float32 }

func addTriples[Triples [1]triple | [2]triple | [3]triple](t kernel.Thread, triples Triples) {
	which, i := t.Index2()
	own := triples[which]
	own.sum[i] = own.a[i] + own.b[i]
}

// An element of the discontinuous Galerkin mesh has 5×5×5 nodes. Each has the states of the Euler
// equations, and as metrics a 3×3 Jacobian, a mass and its inverse.
const nodes, states, metrics = 5, 5, 11

type field = [nodes][nodes][nodes]float32

// eulerFlux gives the flux of each state along each axis. The density is stored less one.
func eulerFlux(u [states]float32) (flux [3][states]float32) {
	inverse := 1 / (u[0] + 1)
	pressure := 0.4 * (u[4] - (u[1]*u[1]+u[2]*u[2]+u[3]*u[3])*inverse/2)
	for axis := range 3 {
		v := u[1+axis] * inverse
		flux[axis] = [states]float32{u[1+axis], v * u[1], v * u[2], v * u[3], v * (u[4] + pressure)}
		flux[axis][1+axis] += pressure
	}
	return flux
}

// volumeTerm gives an element to a group of 5×5 items, which goes through it plane by plane.
func volumeTerm(t kernel.Thread, derivative [][nodes]float32, geometry [][metrics]field, q, rhs [][states]field) {
	d := kernel.Shared[[nodes]float32](t, nodes)
	f, g := kernel.Shared[[nodes][nodes]float32](t, states), kernel.Shared[[nodes][nodes]float32](t, states)
	e, j, i := t.Group(), t.Local()/nodes, t.Local()%nodes
	d[j][i] = derivative[j][i]
	var sums [states][nodes]float32
	for k := range nodes {
		var m [metrics - 1]float32
		var u, h [states]float32
		for c := range m {
			m[c] = geometry[e][c][k][j][i]
		}
		for s := range u {
			u[s] = q[e][s][k][j][i]
		}
		flux := eulerFlux(u)
		t.Barrier()
		for s := range states {
			along := func(axis int) float32 {
				return m[9] * (m[3*axis]*flux[0][s] + m[3*axis+1]*flux[1][s] + m[3*axis+2]*flux[2][s])
			}
			f[s][j][i], g[s][j][i], h[s] = along(0), along(1), along(2)
		}
		t.Barrier()
		for n := range nodes {
			for s := range states {
				sums[s][n] += d[k][n] * h[s]
				sums[s][k] += d[n][i]*f[s][j][n] + d[n][j]*g[s][n][i]
			}
		}
	}
	for k := range nodes {
		scale := geometry[e][metrics-1][k][j][i]
		for s := range states {
			rhs[e][s][k][j][i] += scale * sums[s][k]
		}
	}
}

// bitonicStep orders the pairs that lie gap apart, upwards and downwards by turns in runs of the given length.
func bitonicStep(t kernel.Thread, run, gap int, x []float32) {
	low := 2*t.Index() - t.Index()&(gap-1)
	if a, b := x[low], x[low+gap]; (a > b) == (low&run == 0) {
		x[low], x[low+gap] = b, a
	}
}

// relax shortens the paths that gain by one more node. Those from and to that node do not, so nothing races.
func relax(t kernel.Thread, n, via int, distance []float32) {
	from, to := t.Index2()
	if through := distance[from*n+via] + distance[via*n+to]; through < distance[from*n+to] {
		distance[from*n+to] = through
	}
}

const bytesEach = 64

func countBytes(t kernel.Thread, data [][16]byte, counts []int32) {
	own := kernel.Shared[int32](t, 256)
	for round := range bytesEach / 16 {
		for _, b := range data[(t.Group()*(bytesEach/16)+round)*256+t.Local()] {
			kernel.AtomicAdd(&own[b], 1)
		}
	}
	t.Barrier()
	kernel.AtomicAdd(&counts[t.Local()], own[t.Local()])
}

func scanGroups(t kernel.Thread, x, out, totals []int32) {
	sum := kernel.GroupScan(t, x[t.Index()], num.Add[int32])
	if out[t.Index()] = sum; t.Local() == t.GroupSize()-1 {
		totals[t.Group()] = sum
	}
}

func addOffsets(t kernel.Thread, offsets, out []int32) {
	if t.Group() > 0 {
		out[t.Index()] += offsets[t.Group()-1]
	}
}
