// Ulp measures the errors of the elementary functions, in units in the last place.
//
//	ulp [-samples N] [FUNCTION...]
//	ulp -device NAME [-stride N] [FUNCTION...]
//
// The first form compares seeded samples of each function, in float32 and float64, with a
// high-precision reference. The second runs each one-argument float32 function on a device over
// all 2^32 inputs, compares it with its float64 version, and prints digests of the results of
// both, which must be the same on every device.
//
// It fails if an error reaches 1 ulp.
package main

import (
	"flag"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/gander-gpu/gander/internal/accuracy"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("ulp: ")
	samples := flag.Int("samples", 20_000, "arguments to try for each function and format")
	device := flag.String("device", "", "sweep the float32 functions on this device")
	stride := flag.Uint("stride", 1, "with -device, try only every `N`th bit pattern")
	flag.Parse()

	functions, err := choose(flag.Args())
	if err != nil {
		log.Fatal(err)
	}
	var worst float64
	if *device == "" {
		worst = sample(functions, *samples)
	} else if worst, err = sweep(functions, *device, uint64(*stride)); err != nil {
		log.Fatal(err)
	}
	if worst >= 1 {
		log.Fatalf("the worst error is %.3f ulp", worst)
	}
}

// choose returns the named functions, or all if there are no names.
func choose(names []string) ([]accuracy.Function, error) {
	if len(names) == 0 {
		return accuracy.Functions, nil
	}
	var chosen []accuracy.Function
	for _, name := range names {
		i := slices.IndexFunc(accuracy.Functions, func(f accuracy.Function) bool { return strings.EqualFold(f.Name, name) })
		if i < 0 {
			return nil, fmt.Errorf("there is no function %q", name)
		}
		chosen = append(chosen, accuracy.Functions[i])
	}
	return chosen, nil
}
