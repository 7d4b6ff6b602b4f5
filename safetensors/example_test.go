package safetensors_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/num"
	"github.com/gander-gpu/gander/safetensors"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	dev, err := gander.Open("")
	check(err)
	dir, err := os.MkdirTemp("", "safetensors")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	path := filepath.Join(dir, "model.safetensors")

	weight := array.From(dev, []float32{1, 2, 3, 4}, 2, 2)
	check(safetensors.Save(path, map[string]array.AnyExpr{
		"weight": array.Convert[num.BFloat16](weight),
		"bias":   array.Zeros[float32](dev, 2),
	}, map[string]string{"format": "pt"}))

	file, err := safetensors.Open(path)
	check(err)
	fmt.Println(file.List(), file.Metadata())
	stored, err := safetensors.Load[num.BFloat16](dev, file, "weight")
	check(err)
	fmt.Println(array.Convert[float32](stored).Read())
	check(file.Close())
	// Output:
	// [{bias float32 [2]} {weight num.BFloat16 [2 2]}] map[format:pt]
	// [1 2 3 4] <nil>
}
