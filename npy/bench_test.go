package npy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gander-gpu/gander/array"
	. "github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/npy"
	"github.com/gander-gpu/gander/random"
)

// BenchmarkFiles times square float32 matrices beside NumPy, with the files in the system's cache.
func BenchmarkFiles(b *testing.B) {
	dev, path := Device(b, ""), filepath.Join(b.TempDir(), "x.npy")
	for _, n := range []int{16, 512, 8192} {
		x := random.Normal[float32](random.New(1), dev, n, n)
		setup := fmt.Sprintf("import os, numpy as np; x = np.random.default_rng(1).standard_normal((%d, %d), 'f4')", n, n)
		run := func(name, statement string, op func(*testing.B)) {
			Beside(b, fmt.Sprint(name, "/", n), 4*n*n, path, op, setup, statement)
		}
		load := func(b *testing.B) { Must(npy.Load[float32](dev, path))(b).Free() }
		loadMember := func(b *testing.B) {
			a := Must(npy.OpenArchive(path))(b)
			Must(npy.LoadMember[float32](dev, a, "x"))(b).Free()
			Check(b, a.Close())
		}
		save := func(x *array.Array[float32]) func(*testing.B) {
			return func(b *testing.B) { Check(b, npy.Save(path, x)) }
		}

		save(x)(b)
		run("load", "np.load(path)", load)
		run("save", "os.remove(path); np.save(path, x)", func(b *testing.B) { Check(b, os.Remove(path)); save(x)(b) })
		run("replace", "np.save(path, x)", save(x)) // only Gander waits for the disk

		Check(b, os.WriteFile(path, raw(fmt.Sprintf("{'descr': '<f4', 'fortran_order': True, 'shape': (%d, %d)}\n", n, n), string(Bytes(Must(x.Read())(b)))), 0o600))
		run("fortran", "np.ascontiguousarray(np.load(path))", load)
		Check(b, npy.SaveArchive(path, map[string]array.AnyExpr{"x": x}))
		run("npz", "np.load(path)['x']", loadMember)
		if n <= 512 {
			Check(b, npy.SaveCompressed(path, map[string]array.AnyExpr{"x": x}))
			run("inflate", "np.load(path)['x']", loadMember)
			run("deflate", "os.remove(path); np.savez_compressed(open(path, 'wb'), x=x)", func(b *testing.B) {
				Check(b, os.Remove(path))
				Check(b, npy.SaveCompressed(path, map[string]array.AnyExpr{"x": x}))
			})
		}
	}
}
