package main

import (
	"embed"
	"errors"
	"fmt"
	"math"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/accuracy"
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// The places in a sweep's tally.
const (
	worstSlot    = iota // the bits of the worst error, above those of its input
	digest32Slot        // a sum of hashes, so that order does not matter
	digest64Slot
	slots
)

// inputsPerItem makes the atomics a negligible part of an item's work.
const inputsPerItem = 1024

// sweep prints each float32 function's worst error over every stride'th input, and returns the worst of all.
func sweep(functions []accuracy.Function, device string, stride uint64) (worst float64, err error) {
	if stride == 0 || stride > math.MaxUint32 {
		return 0, errors.New("the stride must be at least 1 and below 2^32")
	}
	dev, err := gander.Open(device)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, dev.Close()) }()

	fmt.Printf("%d inputs on %s\n", inputCount(stride), dev.Name())
	fmt.Printf("%-8s  %-6s  %-15s  %-16s  %s\n", "function", "ulps", "at", "float32 digest", "float64 digest")
	for _, f := range functions {
		if f.Unary32 == nil {
			continue
		}
		r, err := sweepFunction(dev, f, stride)
		if err != nil {
			return 0, fmt.Errorf("%s: %w", f.Name, err)
		}
		fmt.Printf("%-8s  %.4f  %-15v  %016x  %016x\n", f.Name, r.ulps, r.at, r.digest32, r.digest64)
		worst = max(worst, float64(r.ulps))
	}
	return worst, nil
}

func inputCount(stride uint64) uint64 { return math.MaxUint32/stride + 1 }

type sweepResult struct {
	ulps, at           float32
	digest32, digest64 uint64
}

func sweepFunction(dev *gander.Device, f accuracy.Function, stride uint64) (sweepResult, error) {
	onDevice := array.Zeros[uint64](dev, slots)
	defer onDevice.Free()
	grid := gander.Range(int((inputCount(stride) + inputsPerItem - 1) / inputsPerItem))
	if err := gander.Launch(dev, grid, sweepKernel, f.Unary32, f.Unary64, stride, onDevice); err != nil {
		return sweepResult{}, err
	}
	tally, err := onDevice.Read()
	if err != nil {
		return sweepResult{}, err
	}
	return sweepResult{
		ulps:     math.Float32frombits(uint32(tally[worstSlot] >> 32)),
		at:       math.Float32frombits(uint32(tally[worstSlot])),
		digest32: tally[digest32Slot],
		digest64: tally[digest64Slot],
	}, nil
}

func sweepKernel(t kernel.Thread, f func(float32) float32, reference func(float64) float64, stride uint64, tally []uint64) {
	var worst, digest32, digest64 uint64
	for input := uint64(t.Index()) * stride; input <= math.MaxUint32; input += uint64(t.Size()) * stride {
		x := math.Float32frombits(uint32(input))
		got, want := float64(f(x)), reference(float64(x))
		worst = max(worst, uint64(math.Float32bits(ulps32(got, want)))<<32|input)
		digest32 += hash(input, got)
		digest64 += hash(input, want)
	}
	kernel.AtomicMax(&tally[worstSlot], worst)
	kernel.AtomicAdd(&tally[digest32Slot], digest32)
	kernel.AtomicAdd(&tally[digest64Slot], digest64)
}

// ulps32 returns the distance from got to want in float32 ulps. A wrong sign
// or a wrong NaN is infinitely far, and an infinity stands for ±2^128.
func ulps32(got, want float64) float32 {
	switch {
	case math.IsNaN(got) && math.IsNaN(want):
		return 0
	case math.IsNaN(got) || math.IsNaN(want) || math.Signbit(got) != math.Signbit(want):
		return float32(math.Inf(1))
	}
	got, want = min(math.Abs(got), 0x1p128), min(math.Abs(want), 0x1p128)
	const exponentMask = 0x7ff << 52
	binade := math.Float64frombits(math.Float64bits(min(max(want, 0x1p-126), 0x1p127)) & exponentMask)
	return float32(math.Abs(got-want) * 0x1p23 / binade)
}

// hash mixes an input with its result. All NaNs count as one.
func hash(input uint64, result float64) uint64 {
	const odd = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio
	if math.IsNaN(result) {
		result = math.NaN()
	}
	h := math.Float64bits(result) + input*odd
	h = (h ^ h>>32) * odd
	return h ^ h>>32
}
