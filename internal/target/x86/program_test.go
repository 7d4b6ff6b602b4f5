package x86

import (
	"bytes"
	"testing"

	"github.com/gander-gpu/gander/internal/ir"
)

func TestProgramBytes(t *testing.T) {
	b := ir.NewBuilder("fill", [3]int{1, 64, 4})
	b.Store(4, b.Index(b.Arg(ir.Ptr, ir.FirstArg), b.ID(ir.Item, 2), 4), b.Float(ir.F32, 1))
	b.Exit()
	kernel := b.Finish()
	for _, target := range []*Target{AVX2, AVX512} {
		data, err := target.Emit(kernel)
		if err != nil {
			t.Fatal(err)
		}
		if again, _ := target.Emit(kernel); !bytes.Equal(again, data) {
			t.Errorf("%s: the same kernel gave other bytes", target.Name())
		}
		if p, err := Decode(data); err != nil || len(p.Routines) != 2 {
			t.Errorf("%s: decoding gave %d routines and %v", target.Name(), len(p.Routines), err)
		}
		for _, n := range []int{0, 10, 100, len(data) - 1} {
			if _, err := Decode(data[:n]); err == nil {
				t.Errorf("%s: the first %d bytes passed for a program", target.Name(), n)
			}
		}
	}
}
