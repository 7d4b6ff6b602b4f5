package main

import (
	"math"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/random"
)

// Each value is the one before plus the spacing there. Between two, rounding goes to the nearer or the even.
func TestEveryValueAndEveryTie(t *testing.T) {
	var inputs, decoded []float32
	var rounded, all []E3M4
	v, spacing := float32(0), float32(1.0/64)
	for bits := range uint8(infinity) {
		if v >= 32*spacing {
			spacing *= 2
		}
		tie := v + spacing/2
		for input, want := range map[float32]uint8{v: bits, math.Nextafter32(tie, 0): bits, tie: bits + bits&1, math.Nextafter32(tie, 99): bits + 1} {
			inputs, rounded = append(inputs, input, -input), append(rounded, E3M4{want}, E3M4{want | sign})
		}
		all, decoded = append(all, E3M4{bits}, E3M4{bits | sign}), append(decoded, v, -v)
		v += spacing
	}
	inputs, rounded = append(inputs, 1e30, float32(math.Inf(-1)), float32(math.NaN())), append(rounded, E3M4{0x70}, E3M4{0xf0}, E3M4{0x78})
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		filetest.Holds(t, array.Map(array.From(dev, inputs), Round), rounded, len(inputs))
		filetest.Holds(t, array.Map(array.From(dev, all), E3M4.Float32), decoded, len(all))
		x := array.From(dev, []E3M4{Round(1.5), Round(9)})
		if got := array.Map2(x, x, E3M4.Add).Eval().String(); got != "[   3 +Inf]" {
			t.Errorf("1.5 and 9 double to %s", got)
		}
	})
}

// Rounding to a spacing h leaves an error of h/√12, and over an octave h averages about 2^-4.5 of the value.
func TestLossIsThatOfFourBits(t *testing.T) {
	dev := filetest.Device(t, "")
	weights := random.Normal[float32](random.New(2), dev, 10_000)
	got := filetest.Must(loss(weights, array.Map(array.Map(weights, Round), E3M4.Float32)).Item())(t)
	if want := math.Exp2(-4.5) / math.Sqrt(12); !(math.Abs(float64(got)/want-1) < 0.1) {
		t.Errorf("the loss is %v, want about %v", got, want)
	}
	filetest.Check(t, run(dev, 100))
}
