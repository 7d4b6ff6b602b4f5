package partial

import "github.com/gander-gpu/gander/kernel"

func double(x int) int { return 2 * x }

// Clear is a kernel in the file that is left out.
func Clear(t kernel.Thread, x []int) { x[t.Index()] = 0 }
