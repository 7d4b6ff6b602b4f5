package npy_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	. "github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/npy"
	"github.com/gander-gpu/gander/num"
)

// exchange loads the files that NumPy wrote in theirs, and saves what they should hold in ours.
type exchange struct {
	*testing.T
	dev          *gander.Device
	theirs, ours string
	archives     []*npy.Archive
	saved        map[string]array.AnyExpr
}

func roundTrip[T any](e *exchange, dtype string) {
	for _, shape := range [][]int{{}, {0}, {3, 0, 2}, {7}, {2, 3, 5}} {
		name := dtype + "-" + strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", "x")
		x := array.Zeros[T](e.dev, shape...)
		want := make([]T, x.Len())
		copy(Bytes(want), Must(os.ReadFile(filepath.Join(e.theirs, name+".bits")))(e))
		for _, form := range []string{"CFalse", "CTrue", "FFalse", "FTrue"} {
			Holds(e, Must(npy.Load[T](e.dev, filepath.Join(e.theirs, name+"-"+form+".npy")))(e), want, shape...)
		}
		for _, a := range e.archives {
			Holds(e, Must(npy.LoadMember[T](e.dev, a, name))(e), want, shape...)
		}
		Check(e, x.Write(want))
		Check(e, npy.Save(filepath.Join(e.ours, name+".npy"), x))
		e.saved[name] = x
	}
}

type spin struct {
	Re float32
	N  int16
}

type particle struct {
	ID       uint8
	Position [3]float64
	IsAlive  bool
	Spin     [2]spin
	Size     num.Float16 `npy:"Größe€'\"\\"`
}

func particles() (ps []particle) {
	for i := range 4 {
		x, n := float64(3*i), int16(-2*i)
		ps = append(ps, particle{uint8(i + 1), [3]float64{x, x + 1, x + 2}, i == 1 || i == 2, [2]spin{{0.5, n}, {1.5, n - 1}}, num.Convert[num.Float16](2.5)})
	}
	return ps
}

func open(t testing.TB, path string) *npy.Archive {
	t.Helper()
	a := Must(npy.OpenArchive(path))(t)
	t.Cleanup(func() { Check(t, a.Close()) })
	return a
}

func TestRoundTripsWithNumPy(t *testing.T) {
	e := &exchange{T: t, dev: Device(t, "go"), theirs: t.TempDir(), ours: t.TempDir(), saved: map[string]array.AnyExpr{}}
	theirs := func(name string) string { return filepath.Join(e.theirs, name) }
	ours := func(name string) string { return filepath.Join(e.ours, name) }
	Python(t, "testdata/peer.py", "write", e.theirs)
	for _, name := range []string{"stored.npz", "compressed.npz", "zip64.npz"} {
		e.archives = append(e.archives, open(t, theirs(name)))
	}
	if !bytes.Contains(Must(os.ReadFile(theirs("zip64.npz")))(t), []byte("PK\x06\x06")) {
		t.Error("zip64.npz lacks the end record of that format")
	}
	for dtype, test := range map[string]func(*exchange, string){
		"bool": roundTrip[bool], "int8": roundTrip[int8], "int16": roundTrip[int16], "int32": roundTrip[int32], "int64": roundTrip[int],
		"uint8": roundTrip[uint8], "uint16": roundTrip[uint16], "uint32": roundTrip[uint32], "uint64": roundTrip[uint64],
		"float16": roundTrip[num.Float16], "float32": roundTrip[float32], "float64": roundTrip[float64],
		"complex64": roundTrip[complex64], "complex128": roundTrip[complex128], "bfloat16": roundTrip[num.BFloat16],
		"float8_e4m3": roundTrip[num.Float8E4M3], "float8_e4m3fn": roundTrip[num.Float8E4M3FN], "float8_e5m2": roundTrip[num.Float8E5M2],
	} {
		test(e, dtype)
	}

	for _, name := range []string{"packed.npy", "aligned.npy"} {
		if got := Must(Must(npy.Load[particle](e.dev, theirs(name)))(t).Read())(t); !slices.Equal(got, particles()) {
			t.Errorf("%s holds %v, want %v", name, got, particles())
		}
	}
	type accented struct{ É uint8 }
	Holds(t, Must(npy.Load[accented](e.dev, theirs("latin1.npy")))(t), []accented{{7}}, 1)
	type last struct{ Field4999 uint8 }
	Holds(t, Must(npy.Load[last](e.dev, theirs("wide.npy")))(t), []last{{1}}, 1)
	_, err := npy.Load[struct{ ID uint8 }](e.dev, theirs("objects.npy"))
	Fails(t, err, "pickle")

	mixed := open(t, theirs("mixed.npz"))
	if got, want := fmt.Sprint(Must(mixed.List())(t)), "[{settings object []} {when datetime64[s] [2]} {a/b float32 []} {arr_0 int64 [3]}]"; got != want {
		t.Errorf("the archive lists %s, want %s", got, want)
	}
	Holds(t, Must(npy.LoadMember[int64](e.dev, mixed, "arr_0"))(t), []int64{0, 1, 2}, 3)
	_, err = npy.LoadMember[int64](e.dev, mixed, "settings")
	Fails(t, err, "pickle")

	Check(t, npy.SaveArchive(ours("stored.npz"), e.saved))
	Check(t, npy.SaveCompressed(ours("compressed.npz"), e.saved))
	Check(t, npy.Save(ours("particles.npy"), array.From(e.dev, particles())))
	Check(t, npy.Save(ours("values.npy"), array.Convert[num.BFloat16](array.From(e.dev, []float32{1.5, -3, 0x1p100}))))
	Python(t, "testdata/peer.py", "check", e.ours)
}
