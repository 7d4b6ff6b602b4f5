package kernels

import (
	"math"

	"github.com/gander-gpu/gander/kernel"
)

// This file is the kernel of a hundred lines whose compilation is timed: a small ray tracer.

type vec struct{ x, y, z float32 }

func (a vec) plus(b vec) vec      { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) minus(b vec) vec     { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) times(s float32) vec { return vec{float32(a.x * s), float32(a.y * s), float32(a.z * s)} }
func (a vec) dot(b vec) float32   { return float32(a.x*b.x) + float32(a.y*b.y) + float32(a.z*b.z) }
func (a vec) unit() vec           { return a.times(1 / sqrt(a.dot(a))) }

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

type sphere struct {
	centre, colour vec
	radius, shine  float32
}

type ray struct{ from, along vec }

func (s *sphere) distance(r ray) (float32, bool) {
	to := s.centre.minus(r.from)
	ahead := to.dot(r.along)
	gap := float32(s.radius*s.radius) - (to.dot(to) - float32(ahead*ahead))
	if gap < 0 {
		return 0, false
	}
	d := ahead - sqrt(gap)
	return d, d > 1e-3
}

func nearest(spheres []sphere, r ray) (index int, distance float32) {
	index, distance = -1, math.MaxFloat32
	for i := range spheres {
		if d, ok := spheres[i].distance(r); ok && d < distance {
			index, distance = i, d
		}
	}
	return index, distance
}

func lit(spheres []sphere, lights []vec, at, normal vec) float32 {
	total := float32(0.1)
	for _, light := range lights {
		toward := light.minus(at).unit()
		facing := normal.dot(toward)
		if facing <= 0 {
			continue
		}
		if blocker, _ := nearest(spheres, ray{at, toward}); blocker < 0 {
			total += facing
		}
	}
	return total
}

func trace(spheres []sphere, lights []vec, r ray, bounces int) (colour vec) {
	weight := float32(1)
	for range bounces {
		i, d := nearest(spheres, r)
		if i < 0 {
			sky := 0.5 * (r.along.y + 1)
			return colour.plus(vec{0.4, 0.6, 1}.times(weight * sky))
		}
		s := spheres[i]
		at := r.from.plus(r.along.times(d))
		normal := at.minus(s.centre).unit()
		colour = colour.plus(s.colour.times(weight * (1 - s.shine) * lit(spheres, lights, at, normal)))
		if weight *= s.shine; weight < 0.01 {
			break
		}
		r = ray{at, r.along.minus(normal.times(2 * r.along.dot(normal)))}
	}
	return colour
}

func level(v float32) uint32 { return uint32(255 * sqrt(min(max(v, 0), 1))) }

func pixel(spheres []sphere, lights []vec, side, samples, y, x int) uint32 {
	seed := uint32(y*side+x)*2654435761 + 1
	jitter := func() float32 {
		seed ^= seed << 13
		seed ^= seed >> 17
		seed ^= seed << 5
		return float32(float32(seed>>8) / (1 << 24))
	}
	var sum vec
	for range samples {
		u := (float32(x)+jitter())/float32(side) - 0.5
		v := 0.5 - (float32(y)+jitter())/float32(side)
		sum = sum.plus(trace(spheres, lights, ray{along: vec{u, v, 1}.unit()}, samples+2))
	}
	mean := sum.times(1 / float32(samples))
	return level(mean.x) | level(mean.y)<<8 | level(mean.z)<<16 | 255<<24
}

func render(t kernel.Thread, side, samples int, spheres []sphere, lights []vec, pixels []uint32) {
	y, x := t.Index2()
	pixels[y*side+x] = pixel(spheres, lights, side, samples, y, x)
}
