package harness

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

func figure(x float64) string {
	if x == 0 {
		return "missing"
	}
	return fmt.Sprintf("%.1f", x)
}

// printCases sorts by the time of the best rival over Gander's, from worst to best.
func printCases(cases []*benchmark, peers []*peer, plain *benchmark) {
	if len(cases) == 0 {
		return
	}
	ratio := func(c *benchmark) float64 {
		best := math.Inf(1)
		for _, p := range peers {
			if t, ok := p.micros[c.Name]; ok && p.Rival {
				best = min(best, t)
			}
		}
		return best / c.micros
	}
	slices.SortStableFunc(cases, func(a, b *benchmark) int { return cmp.Compare(ratio(a), ratio(b)) })
	fmt.Printf("\n%-44s %9s %6s", "microseconds", "Gander", "ratio")
	for _, p := range peers {
		fmt.Printf(" %9s", p.Name)
	}
	fmt.Println()
	logs, n := 0.0, 0
	for _, c := range cases {
		text := ""
		if r := ratio(c); !math.IsInf(r, 0) {
			text, logs, n = fmt.Sprintf("%.2f", r), logs+math.Log(r), n+1
		}
		fmt.Printf("%-44s %9s %6s", c.Name, figure(c.micros), text)
		for _, p := range peers {
			if t, ok := p.micros[c.Name]; ok || p.Rival {
				fmt.Printf(" %9s", figure(t))
			} else {
				fmt.Printf(" %9s", "")
			}
		}
		if c.Bytes > 0 && c.micros > 0 {
			fmt.Printf(" %4.0f%% of a copy", 100*c.bandwidth()/plain.bandwidth())
		}
		if c.Flops > 0 && c.micros > 0 {
			fmt.Printf(" %9.1f GFLOP/s", c.Flops/c.micros/1e3)
		}
		fmt.Println()
	}
	if n > 0 {
		fmt.Printf("geometric mean of %d ratios: %.2f\n", n, math.Exp(logs/float64(n)))
	}
	for _, p := range peers {
		if p.err != nil {
			fmt.Printf("%s is missing, in whole or in part: %v\n", p.Name, p.err)
		}
	}
}

// bandwidth is in GB/s.
func (b *benchmark) bandwidth() float64 { return b.Bytes / b.micros / 1e3 }

// printLayouts sorts from worst to best.
func printLayouts(cases []*benchmark, plain *benchmark) {
	if len(cases) == 0 {
		return
	}
	slices.SortStableFunc(cases, func(a, b *benchmark) int { return cmp.Compare(a.bandwidth(), b.bandwidth()) })
	fmt.Printf("\n%-44s %9s  of a copy's %.0f GB/s\n", "layout, microseconds", "Gander", plain.bandwidth())
	for _, c := range cases {
		if fmt.Printf("%-44s %9s", c.Name, figure(c.micros)); c.micros > 0 {
			fmt.Printf(" %4.0f%%", 100*c.bandwidth()/plain.bandwidth())
		}
		fmt.Println()
	}
}
