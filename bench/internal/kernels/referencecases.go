package kernels

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/bench/internal/harness"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/random"
)

func referenceTwins() []harness.Case {
	const m, pairs, elements = 1000 * 512, 3072 * 1536, 240000
	return []harness.Case{
		{Name: "idle synchronise", Prepare: func(in *harness.Inputs) harness.Trial {
			return harness.InPlace(func() error { return nil }, in.Device.Sync)
		}},
		{Name: "empty launch", Prepare: func(in *harness.Inputs) harness.Trial {
			return harness.InPlace(func() error { return gander.Launch(in.Device, gander.Range(256), nothing) }, in.Device.Sync)
		}},
		{Name: "copy 1000x512", Prepare: copyOf(m, copyItems), Bytes: 8 * m},
		{Name: "copy 1000x512, unchecked", Prepare: copyOf(m, uncheckedCopy), Bytes: 8 * m},
		{Name: "one draw an item 1000x512", Prepare: drawsOf(m), Bytes: 4 * m},
		{Name: "triples by value 1", Prepare: triplesOf(pairs, 1, addTriples[[1]triple], func(t []arrays) any { return [1]arrays(t) }), Bytes: 12 * pairs},
		{Name: "triples by value 2", Prepare: triplesOf(pairs, 2, addTriples[[2]triple], func(t []arrays) any { return [2]arrays(t) }), Bytes: 24 * pairs},
		{Name: "triples by value 3", Prepare: triplesOf(pairs, 3, addTriples[[3]triple], func(t []arrays) any { return [3]arrays(t) }), Bytes: 36 * pairs},
		{Name: "volume term 240000", Prepare: volumeTermOf(elements), Bytes: 4 * 125 * (metrics + 3*states) * elements},
		{Name: "bitonic sort 2^20", Prepare: bitonicSortOf(1 << 20)},
		{Name: "Floyd-Warshall 1024", Prepare: shortestPathsOf(1024)},
		{Name: "histogram of 2^26 bytes", Prepare: byteCountsOf(1 << 26), Bytes: 1 << 26},
		{Name: "three-level prefix sum 2^22", Prepare: prefixSumOf(1 << 22), Bytes: 8 << 22},
	}
}

func tabulate[T any](n int, at func(i int) T) []T {
	data := make([]T, n)
	for i := range data {
		data[i] = at(i)
	}
	return data
}

// model gives the elements of a result that is computed when it is first needed.
func model[T any](compute func() []T) func(i int) T {
	result := sync.OnceValue(compute)
	return func(i int) T { return result()[i] }
}

func copyOf(n int, copier func(kernel.Thread, []float32, []float32)) preparation {
	return func(in *harness.Inputs) harness.Trial {
		y := zeros[float32](in, n)
		return launching(y, harness.Uniform, gander.Range(n), copier, harness.Tabulate(in, harness.Uniform, n), y)
	}
}

func drawsOf(n int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		key, out := random.New(1).Key(), zeros[float32](in, n)
		return launching(out, func(i int) float32 { s := key.Stream(i); return s.Float32() }, gander.Range(n), drawOne, key, out)
	}
}

// arrays is what a launch takes for a triple.
type arrays struct{ a, b, sum *array.Array[float32] }

func triplesOf(n, count int, adder any, asArray func([]arrays) any) preparation {
	return func(in *harness.Inputs) harness.Trial {
		all := tabulate(count, func(int) arrays {
			return arrays{harness.Tabulate(in, harness.Uniform, n), harness.Tabulate(in, harness.Uniform, n), zeros[float32](in, n)}
		})
		return launching(all[count-1].sum, func(i int) float32 { return 2 * harness.Uniform(i) }, gander.Range(count, n).Group(1, 256), adder, asArray(all))
	}
}

// someElements is how many different ones the mesh repeats.
const someElements = 7

func volumeTermOf(elements int) preparation {
	fields := func(seed int, into []field) {
		for i := range len(into) * 125 {
			into[i/125][i/25%nodes][i/nodes%nodes][i%nodes] = harness.Uniform(seed<<16 + i)
		}
	}
	derivative := tabulate(nodes, func(i int) [nodes]float32 { return [nodes]float32(tabulate(nodes*(i+1), harness.Uniform)[nodes*i:]) })
	geometry := tabulate(someElements, func(e int) (g [metrics]field) { fields(e, g[:]); return g })
	q := tabulate(someElements, func(e int) (u [states]field) { fields(^e, u[:]); return u })
	launch := func(in *harness.Inputs, n int) (*array.Array[[states]field], func() error) {
		rhs, d := zeros[[states]field](in, n), from(in, derivative)
		g, u := from(in, slices.Repeat(geometry, n/someElements+1)), from(in, slices.Repeat(q, n/someElements+1))
		return rhs, func() error {
			return gander.Launch(in.Device, gander.Range(n*nodes*nodes).Group(nodes*nodes), volumeTerm, d, g, u, rhs)
		}
	}
	return func(in *harness.Inputs) harness.Trial {
		rhs, call := launch(in, elements)
		return harness.InPlace(call, func() error {
			reference, err := gander.Open("go")
			if err != nil {
				return err
			}
			some, call := launch(&harness.Inputs{Device: reference}, someElements)
			err = call()
			want, readErr := some.Read()
			if err = errors.Join(err, readErr, reference.Close()); err != nil {
				return err
			}
			return harness.Agrees(elements, someElements, func(e int) [states]field { return want[e%someElements] }, sameBits)(rhs)
		})
	}
}

func bitonicSortOf(n int) preparation {
	return func(in *harness.Inputs) harness.Trial {
		data, x := harness.Tabulate(in, harness.Uniform, n), zeros[float32](in, n)
		return calling(x, model(func() []float32 { return slices.Sorted(slices.Values(tabulate(n, harness.Uniform))) }), func() error {
			err := array.Assign(x, data)
			for run := 2; run <= n; run *= 2 {
				for gap := run / 2; gap > 0 && err == nil; gap /= 2 {
					err = gander.Launch(in.Device, gander.Range(n/2), bitonicStep, run, gap, x)
				}
			}
			return err
		})
	}
}

func shortestPathsOf(n int) preparation {
	want := model(func() []float32 {
		d := tabulate(n*n, harness.Uniform)
		for via := range n {
			for row := range slices.Chunk(d, n) {
				for to, rest := range d[via*n:][:n] {
					if through := row[via] + rest; through < row[to] {
						row[to] = through
					}
				}
			}
		}
		return d
	})
	return func(in *harness.Inputs) harness.Trial {
		edges, distance := harness.Tabulate(in, harness.Uniform, n, n), zeros[float32](in, n, n)
		return calling(distance, want, func() error {
			err := array.Assign(distance, edges)
			for via := 0; via < n && err == nil; via++ {
				err = gander.Launch(in.Device, gander.Range(n, n), relax, n, via, distance)
			}
			return err
		})
	}
}

func someBytes(i int) (bytes [16]byte) {
	for k := range bytes {
		bytes[k] = byte(256 * harness.Uniform(16*i+k))
	}
	return bytes
}

func byteCountsOf(n int) preparation {
	want := model(func() []int32 {
		counts := make([]int32, 256)
		for i := range n / 16 {
			for _, b := range someBytes(i) {
				counts[b]++
			}
		}
		return counts
	})
	return func(in *harness.Inputs) harness.Trial {
		data, counts := harness.Tabulate(in, someBytes, n/16), zeros[int32](in, 256)
		return calling(counts, want, func() error {
			return cmp.Or(counts.Fill(0), gander.Launch(in.Device, gander.Range(n/bytesEach), countBytes, data, counts))
		})
	}
}

func someInt(i int) int32 { return int32(harness.Scramble(i) >> 56) }

// prefixSumOf takes a multiple of 256², up to 256³.
func prefixSumOf(n int) preparation {
	want := model(func() []int32 {
		var sum int32
		return tabulate(n, func(i int) int32 { sum += someInt(i); return sum })
	})
	return func(in *harness.Inputs) harness.Trial {
		const levels = 3
		inputs, sums := []*array.Array[int32]{harness.Tabulate(in, someInt, n)}, []*array.Array[int32](nil)
		for level := range levels {
			size := inputs[level].Len()
			sums, inputs = append(sums, zeros[int32](in, size)), append(inputs, zeros[int32](in, (size+255)/256))
		}
		return calling(sums[0], want, func() (err error) {
			for level, out := range sums {
				err = cmp.Or(err, gander.Launch(in.Device, gander.Range(out.Len()), scanGroups, inputs[level], out, inputs[level+1]))
			}
			for level := levels - 2; level >= 0; level-- {
				err = cmp.Or(err, gander.Launch(in.Device, gander.Range(sums[level].Len()), addOffsets, sums[level+1], sums[level]))
			}
			return err
		})
	}
}
