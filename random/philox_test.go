package random

import (
	"math"
	"testing"
)

// The answers are those that the authors of Philox publish with their library, Random123.
func TestPublishedAnswers(t *testing.T) {
	for _, c := range []struct {
		key, stream, place uint64
		want               block
	}{
		{0, 0, 0, block{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
		{1<<64 - 1, 1<<64 - 1, 1<<64 - 1, block{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
		{0x299f31d0_a4093822, 0x85a308d3_243f6a88, 0x03707344_13198a2e, block{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
	} {
		if got := keyOf(c.key).block(c.stream, c.place); got != c.want {
			t.Errorf("key %x: got %x, want %x", c.key, got, c.want)
		}
	}
}

func TestNormalPairs(t *testing.T) {
	s := New(1).Key().Stream(0)
	inputs := [][2]uint64{{0, 0}, {1<<64 - 1, 1<<64 - 1}, {0, 1 << 63}, {0, 1<<63 - 1}}
	for range 2000 {
		inputs = append(inputs, [2]uint64{s.Uint64() >> s.IntN(64), s.Uint64()})
	}
	for _, in := range inputs {
		length, direction := uint32(in[0]), uint32(in[1]>>32)
		radius := math.Sqrt(-2 * math.Log(float64(float32((float64(float32(length))+0.5)/(1<<32)))))
		sin, cos := math.Sincos(float64(int32(direction|3)) / (1 << 31) * math.Pi / 4)
		got, want := normalPair32(length, direction), inQuarter(direction, radius*cos, radius*sin)
		if !(math.Hypot(float64(got[0])-want[0], float64(got[1])-want[1]) <= 4e-7*radius) {
			t.Errorf("bits %x and %x: got %v, want %v", length, direction, got, want)
		}
		if wide := normalPair64(in[0], in[1]); !(math.Hypot(wide[0], wide[1]) < 9.5) {
			t.Errorf("bits %x: got %v", in, wide)
		}
	}
}

func TestTiesWithAProbabilityDrawAgain(t *testing.T) {
	key, hits := New(1).Key(), 0
	for id := range 4000 {
		if happens(batch{key, id, block{7}}, 0, chance{7, 1 << 30}) {
			hits++
		}
	}
	if hits < 900 || hits > 1100 {
		t.Errorf("%d of 4000 ties came out true, want about a quarter", hits)
	}
}
