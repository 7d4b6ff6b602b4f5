package main

import (
	"fmt"
	"sync"

	"github.com/gander-gpu/gander/internal/accuracy"
)

// sample prints each function's worst error over n arguments, and returns the worst of all.
func sample(functions []accuracy.Function, n int) (worst float64) {
	results := make([][]accuracy.Worst, len(functions))
	var wg sync.WaitGroup
	for i, f := range functions {
		wg.Go(func() {
			for _, format := range f.Formats() {
				results[i] = append(results[i], f.Measure(format, n))
			}
		})
	}
	wg.Wait()

	fmt.Printf("%-8s  %-7s  %-5s  %s\n", "function", "format", "ulps", "at")
	for i, f := range functions {
		for j, format := range f.Formats() {
			r := results[i][j]
			at := fmt.Sprint(r.X)
			if f.Unary64 == nil {
				at = fmt.Sprint(r.X, ", ", r.Y)
			}
			fmt.Printf("%-8s  %-7s  %.3f  %s\n", f.Name, format.Name, r.Ulps, at)
			worst = max(worst, r.Ulps)
		}
	}
	return worst
}
