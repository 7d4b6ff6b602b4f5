// Command collatz finds the number, up to a million, whose Collatz sequence is longest.
package main

import (
	"embed"
	"fmt"
	"log"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/kernel"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// steps is ordinary Go, which the rest of the program may call too.
func steps(n int) (count int32) {
	for ; n > 1; count++ {
		if n%2 == 0 {
			n /= 2
		} else {
			n = 3*n + 1
		}
	}
	return count
}

// countSteps is the kernel: the body of a loop over i.
func countSteps(t kernel.Thread, first int, counts []int32) {
	i := t.Index()
	counts[i] = steps(first + i)
}

func main() {
	const first, n = 1, 1_000_000
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	counts := array.Zeros[int32](dev, n)
	if err := gander.Launch(dev, gander.Range(n), countSteps, first, counts); err != nil {
		log.Fatal(err)
	}
	longest, err := array.MaxAt(counts).Item()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(first+longest.Index, "takes", longest.Value, "steps")
}
