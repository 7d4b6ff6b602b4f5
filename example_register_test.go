package gander_test

import (
	"embed"
	"fmt"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

func square(i int) int { return i * i }

func ExampleRegister() {
	fmt.Println(array.FromFunc(open(), square, 4)) // the device's code comes from the embedded source
	// Output: [0 1 4 9]
}
