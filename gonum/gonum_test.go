package gonum_test

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/gonum"
	. "github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/internal/testdevice"
)

func counting(n int) []float64 {
	data := make([]float64, n)
	for i := range data {
		data[i] = float64(i + 1)
	}
	return data
}

func TestMatricesAndVectors(t *testing.T) {
	dense := mat.NewDense(4, 5, counting(20))
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		for name, m := range map[string]mat.Matrix{
			"dense": dense, "transposed": dense.T(), "slice": dense.Slice(1, 4, 2, 5), "transposed slice": dense.Slice(1, 3, 1, 4).T(),
			"symmetric": mat.NewSymDense(3, counting(9)), "triangular": mat.NewTriDense(3, mat.Lower, counting(9)).T(),
			"banded": mat.NewBandDense(4, 4, 1, 0, counting(8)), "diagonal": mat.NewDiagDense(3, counting(3)), "row": dense.RowView(1).T(),
			"several bands": mat.NewDense(300, 1000, counting(300_000)).Slice(0, 300, 1, 1000), "empty": new(mat.Dense),
		} {
			a := gonum.FromMatrix(dev, m)
			if back := Must(gonum.ToDense(a))(t); !mat.Equal(back, m) || !a.Contiguous() {
				t.Errorf("%s: the array is\n%v", name, a)
			}
		}
		Holds(t, gonum.FromVector(dev, dense.RowView(1)), []float64{6, 7, 8, 9, 10}, 5)
		Holds(t, gonum.FromVector(dev, dense.ColView(1)), []float64{2, 7, 12, 17}, 4)
		Holds(t, gonum.FromVector(dev, mat.NewVecDense(2, counting(2)).TVec()), []float64{1, 2}, 2)
		Holds(t, gonum.FromVector(dev, new(mat.VecDense)), nil, 0)
		if v := Must(gonum.ToVecDense(gonum.FromMatrix(dev, dense).Index(1, 3)))(t); !mat.Equal(v, dense.ColView(3)) {
			t.Errorf("a column comes back as %v", v)
		}

		z := mat.NewCDense(2, 3, []complex128{1, 2i, 3 + 1i, 4, 5 - 2i, 6i})
		for _, m := range []mat.CMatrix{z, z.T(), z.H(), z.Slice(0, 2, 1, 3), z.Slice(0, 2, 1, 3).H().T(), struct{ mat.CMatrix }{z}} {
			if a := gonum.FromCMatrix(dev, m); !mat.CEqual(Must(gonum.ToCDense(a))(t), m) {
				t.Errorf("a %T becomes\n%v", m, a)
			}
		}
	})
}

func TestBadArguments(t *testing.T) {
	dev := Device(t, "go")
	Fails(t, gonum.FromMatrix(dev, nil).Err(), "nil")
	Fails(t, gonum.FromMatrix(dev, (*mat.Dense)(nil).T()).Err(), "*mat.Dense is nil")
	Fails(t, gonum.FromVector(dev, nil).Err(), "nil")
	Fails(t, gonum.FromCMatrix(nil, mat.NewCDense(1, 1, nil)).Err(), "device")
	for want, x := range map[string]array.Expr[float64]{"nil": nil, "has 1 axes": array.Zeros[float64](dev, 2), "reshape": array.Zeros[float64](dev).Reshape(2, 2)} {
		_, err := gonum.ToDense(x)
		Fails(t, err, want)
	}
}
