package npy_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/npy"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	dev, err := gander.Open("")
	check(err)
	dir, err := os.MkdirTemp("", "npy")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	path := filepath.Join(dir, "squares.npy")

	x := array.From(dev, []float32{1, 2, 3, 4, 5, 6}, 2, 3)
	check(npy.Save(path, array.Mul(x, x)))

	info, err := npy.Stat(path)
	check(err)
	fmt.Println(info.Type, info.Shape)
	squares, err := npy.Load[float32](dev, path)
	check(err)
	fmt.Println(squares.Read())
	// Output:
	// float32 [2 3]
	// [1 4 9 16 25 36] <nil>
}

func ExampleArchive() {
	dev, err := gander.Open("")
	check(err)
	dir, err := os.MkdirTemp("", "npy")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	path := filepath.Join(dir, "data.npz")

	check(npy.SaveCompressed(path, map[string]array.AnyExpr{
		"points": array.Zeros[float64](dev, 3, 2),
		"labels": array.From(dev, []int{2, 0, 1}),
	}))

	archive, err := npy.OpenArchive(path)
	check(err)
	fmt.Println(archive.List())
	fmt.Println(npy.LoadMember[int](dev, archive, "labels"))
	check(archive.Close())
	// Output:
	// [{labels int64 [3]} {points float64 [3 2]}] <nil>
	// [2 0 1] <nil>
}
