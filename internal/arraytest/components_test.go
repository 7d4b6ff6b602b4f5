package arraytest

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
)

type triple struct {
	first int32
	rest  [2]int32
}

func TestComponents(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		r := Rand(t)
		for range 6 {
			x, m := Draw(r, dev, Shape(r, 3, 60), func(r *rand.Rand) triple { return triple{r.Int32(), [2]int32{r.Int32(), r.Int32()}} })
			Check(t, array.Components[int32](x), Tabulate(append(slices.Clone(m.Shape), 3), func(at []int) int32 {
				v := m.At(at[:len(m.Shape)]...)
				return [3]int32{v.first, v.rest[0], v.rest[1]}[at[len(m.Shape)]]
			}))
		}

		// Each real part is assigned from a whole element that another item overwrites.
		z := array.FromFunc(dev, func(i int) complex64 { return complex(float32(i), 1) }, 3000)
		if err := array.Assign(array.Components[float32](z).Index(-1, 0), array.Map(z.Flip(0), func(z complex64) float32 { return real(z) + imag(z) })); err != nil {
			t.Fatal(err)
		}
		Check(t, z, Map(Iota(3000), func(i int) complex64 { return complex(float32(3000-i), 1) }))
		// Here both begin at one address, and have the same strides in their own elements.
		if err := array.Assign(z, array.Map(array.Components[float32](z).Reshape(-1).Slice(0, 0, 3000, 1), func(x float32) complex64 { return complex(0, x) })); err != nil {
			t.Fatal(err)
		}
		Check(t, z, Map(Iota(3000), func(i int) complex64 { return complex(0, [2]float32{float32(3000 - i/2), 1}[i%2]) }))

		for _, err := range []error{
			array.Components[float32](array.Zeros[triple](dev, 2)).Err(),
			array.Components[float64](z).Err(),
			array.Components[bool](array.Zeros[mixed](dev, 2)).Err(),
		} {
			if err == nil || !strings.Contains(err.Error(), "does not consist of") {
				t.Errorf("got the error %v for parts of another type", err)
			}
		}
	})
}
