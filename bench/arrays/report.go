package main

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
func printCases(cases []*benchmark, peers []*peer) {
	if len(cases) == 0 {
		return
	}
	ratio := func(c *benchmark) float64 {
		best := math.Inf(1)
		for _, p := range peers {
			if t, ok := p.micros[c.name]; ok && p.rival {
				best = min(best, t)
			}
		}
		return best / c.micros
	}
	slices.SortStableFunc(cases, func(a, b *benchmark) int { return cmp.Compare(ratio(a), ratio(b)) })
	fmt.Printf("\n%-36s %9s %6s", "microseconds", "Gander", "ratio")
	for _, p := range peers {
		fmt.Printf(" %9s", p.name)
	}
	fmt.Println()
	logs, n := 0.0, 0
	for _, c := range cases {
		text := ""
		if r := ratio(c); !math.IsInf(r, 0) {
			text, logs, n = fmt.Sprintf("%.2f", r), logs+math.Log(r), n+1
		}
		fmt.Printf("%-36s %9s %6s", c.name, figure(c.micros), text)
		for _, p := range peers {
			if t, ok := p.micros[c.name]; ok || p.rival {
				fmt.Printf(" %9s", figure(t))
			} else {
				fmt.Printf(" %9s", "")
			}
		}
		fmt.Println()
	}
	if n > 0 {
		fmt.Printf("geometric mean of %d ratios: %.2f\n", n, math.Exp(logs/float64(n)))
	}
	for _, p := range peers {
		if p.err != nil {
			fmt.Printf("%s is missing, in whole or in part: %v\n", p.name, p.err)
		}
	}
}

// printLayouts takes the first for the copy, and sorts the rest from worst to best.
func printLayouts(cases []*benchmark) {
	if len(cases) == 0 {
		return
	}
	base := cases[0]
	share := func(c *benchmark) float64 { return c.traffic / c.micros / (base.traffic / base.micros) }
	slices.SortStableFunc(cases[1:], func(a, b *benchmark) int { return cmp.Compare(share(a), share(b)) })
	fmt.Printf("\n%-44s %9s  of a copy's %.0f GB/s\n", "layout, microseconds", "Gander", base.traffic*4*float64(base.in.len())/base.micros/1e3)
	for _, c := range cases[1:] {
		if fmt.Printf("%-44s %9s", c.name, figure(c.micros)); c.micros > 0 {
			fmt.Printf(" %4.0f%%", 100*share(c))
		}
		fmt.Println()
	}
}
