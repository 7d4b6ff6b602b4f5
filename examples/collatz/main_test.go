package main

import (
	"fmt"
	"log"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/gandertest"
)

func Example() {
	main()
	// Output: 837799 takes 524 steps
}

func Example_pastTheEnd() {
	dev, err := gander.Open("")
	if err != nil {
		log.Fatal(err)
	}
	counts := array.Zeros[int32](dev, 3)
	if err := gander.Launch(dev, gander.Range(4), countSteps, 1, counts); err != nil {
		log.Fatal(err)
	}
	fmt.Println(counts.Read())
	// Output:
	// [] main.go:34: kernel countSteps panicked in item 3: runtime error: index out of range [3] with length 3
}

func TestCountSteps(t *testing.T) {
	counts := make([]int32, 100)
	gandertest.Launch(t, gander.Range(len(counts)), countSteps, 0, counts)
	if counts[27] != 111 {
		t.Errorf("27 takes %d steps, want 111", counts[27])
	}
}
