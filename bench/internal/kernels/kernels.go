package kernels

import (
	"math"

	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/num"
)

// Each of the kernels up to groupSums has a twin in peers.cu.

func nothing(kernel.Thread) {}

func saxpy(t kernel.Thread, a float32, x, y []float32) {
	i := t.Index()
	y[i] += a * x[i]
}

func escapeTime(row, column int, scale float32, limit int32) int32 {
	cr, ci := float32(column)*scale-2, float32(row)*scale-1.5
	var zr, zi float32
	var n int32
	for n < limit && zr*zr+zi*zi <= 4 {
		zr, zi = zr*zr-zi*zi+cr, 2*zr*zi+ci
		n++
	}
	return n
}

func mandelbrot(t kernel.Thread, scale float32, limit int32, steps []int32) {
	row, column := t.Index2()
	steps[t.Index()] = escapeTime(row, column, scale, limit)
}

func diffused[T num.Float](u []T, z, y, x, n int) T {
	i := (z*n+y)*n + x
	return u[i] + 0.1*(u[i-1]+u[i+1]+u[i-n]+u[i+n]+u[i-n*n]+u[i+n*n]-6*u[i])
}

func stencil[T num.Float](t kernel.Thread, n int, u, next []T) {
	z, y, x := t.Index3()
	if x < 1 || y < 1 || z < 1 || x >= n-1 || y >= n-1 || z >= n-1 {
		return
	}
	next[(z*n+y)*n+x] = diffused(u, z, y, x, n)
}

//gander:unchecked
func uncheckedStencil(t kernel.Thread, n int, u, next []float64) {
	z, y, x := t.Index3()
	if i := (z*n+y)*n + x; min(x, y, z) >= 1 && max(x, y, z) < n-1 {
		next[i] = u[i] + 0.1*(u[i-1]+u[i+1]+u[i-n]+u[i+n]+u[i-n*n]+u[i+n*n]-6*u[i])
	}
}

// A group of 16×16 items makes a tile of 128×128 from slices 16 deep; an item makes 8×8 of it.
const (
	tile  = 128
	depth = 16
	side  = 16
	each  = tile / side
)

func roundTwice(a, b, c float32) float32 { return a*b + c }

// product multiplies n×n matrices, where n is a multiple of tile.
func product(t kernel.Thread, mulAdd func(a, b, c float32) float32, n int, a, b, c []float32) {
	as, bs := kernel.Shared[[tile]float32](t, depth), kernel.Shared[[tile]float32](t, depth)
	ty, tx := t.Local2()
	gy, gx := t.Group2()
	var sums [each][each]float32
	for k0 := 0; k0 < n; k0 += depth {
		for i := range each {
			as[tx][i*side+ty] = a[(gy*tile+i*side+ty)*n+k0+tx]
			bs[ty][i*side+tx] = b[(k0+ty)*n+gx*tile+i*side+tx]
		}
		t.Barrier()
		for k := range depth {
			for i := range each {
				for j := range each {
					sums[i][j] = mulAdd(as[k][ty*each+i], bs[k][tx*each+j], sums[i][j])
				}
			}
		}
		t.Barrier()
	}
	for i := range each {
		for j := range each {
			c[(gy*tile+ty*each+i)*n+gx*tile+tx*each+j] = sums[i][j]
		}
	}
}

func dot(a, b []float32, row, column, n int) (sum float32) {
	for k := range n {
		sum += a[row*n+k] * b[k*n+column]
	}
	return sum
}

func naiveProduct(t kernel.Thread, n int, a, b, c []float32) {
	row, column := t.Index2()
	c[row*n+column] = dot(a, b, row, column, n)
}

type body struct{ x, y, z, mass float32 }

func pull(on body, bodies []body) (a body) {
	for _, b := range bodies {
		dx, dy, dz := b.x-on.x, b.y-on.y, b.z-on.z
		d2 := dx*dx + dy*dy + dz*dz + 0.01
		s := b.mass / (d2 * float32(math.Sqrt(float64(d2))))
		a.x, a.y, a.z = a.x+dx*s, a.y+dy*s, a.z+dz*s
	}
	return a
}

func nbody(t kernel.Thread, bodies, accelerations []body) {
	accelerations[t.Index()] = pull(bodies[t.Index()], bodies)
}

func blurred(image []float32, weights *[5][5]float32, y, x, n int) (sum float32) {
	for dy := range 5 {
		for dx := range 5 {
			sum += weights[dy][dx] * image[min(max(y+dy-2, 0), n-1)*n+min(max(x+dx-2, 0), n-1)]
		}
	}
	return sum
}

func blur(t kernel.Thread, weights [5][5]float32, n int, image, out []float32) {
	y, x := t.Index2()
	out[y*n+x] = blurred(image, &weights, y, x, n)
}

// sparseRow is a row of a sparse matrix by a vector. No check of its indices can be made before it runs.
func sparseRow(row int, starts, columns []int32, values, x []float32) (sum float32) {
	for k := starts[row]; k < starts[row+1]; k++ {
		sum += values[k] * x[columns[k]]
	}
	return sum
}

func sparse(t kernel.Thread, starts, columns []int32, values, x, y []float32) {
	y[t.Index()] = sparseRow(t.Index(), starts, columns, values, x)
}

func groupSums(t kernel.Thread, x, sums []int32) {
	var sum int32
	for _, v := range x[4*t.Index():][:4] {
		sum += v
	}
	if sum = kernel.GroupReduce(t, sum, num.Add[int32]); t.Local() == 0 {
		sums[t.Group()] = sum
	}
}

func apply[T any](t kernel.Thread, f func(T) T, x, y []T) {
	i := t.Index()
	y[i] = f(x[i])
}

func combine[T any](t kernel.Thread, f func(T, T) T, x, y, z []T) {
	i := t.Index()
	z[i] = f(x[i], y[i])
}

func twice[T num.Number](x T) T { return num.Add(x, x) }

// minifloat is a user's own 8-bit float, with a sign, 3 bits of exponent and 4 of fraction, and no
// infinity or NaN. It decodes through a table.
type minifloat struct{ bits uint8 }

var minifloats = func() (values [256]float32) {
	for i := range 128 {
		exponent, fraction := i>>4, float64(i&15)
		values[i] = float32(math.Ldexp(fraction+16, exponent-7))
		if exponent == 0 {
			values[i] = float32(fraction / 64)
		}
		values[i+128] = -values[i]
	}
	return values
}()

func toMinifloat(x float32) minifloat {
	size, sign := min(num.Abs(x), minifloats[127]), math.Float32bits(x)>>24&0x80
	if size < 0.25 {
		return minifloat{uint8(sign | uint32(num.RoundToEven(size*64)))}
	}
	bits := math.Float32bits(size)
	bits += 1<<18 - 1 + bits>>19&1
	return minifloat{uint8(sign | (bits>>19 - 124<<4))}
}

func (x minifloat) add(y minifloat) minifloat {
	return toMinifloat(minifloats[x.bits] + minifloats[y.bits])
}
