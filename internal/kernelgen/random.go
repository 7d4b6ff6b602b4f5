package kernelgen

import (
	"math/rand/v2"
	"slices"
)

// dice is a seeded source of decisions.
type dice struct{ *rand.Rand }

func newDice(seed, stream uint64) dice {
	// Neighbouring seeds must not give related streams.
	return dice{rand.New(rand.NewPCG(seed*0x9E3779B97F4A7C15, stream))}
}

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

// between returns an integer from lo to hi inclusive.
func (d dice) between(lo, hi int) int { return lo + d.IntN(hi-lo+1) }

func (d dice) word(words ...string) string { return pick(d, words) }

func (d dice) number(numbers ...int) int { return pick(d, numbers) }

// pick returns one of from, or the zero value if there is none.
func pick[T any](d dice, from []T) (one T) {
	if len(from) == 0 {
		return one
	}
	return from[d.IntN(len(from))]
}

func filter[T any](from []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(from), func(x T) bool { return !keep(x) })
}

// An option is one way to make a T. It gives the zero value where it does not apply.
type option[T comparable] struct {
	weight int
	try    func() T
}

type (
	exprForms = []option[string]
	stmtForms = []option[bool]
)

// choose tries options at random, by weight, until one applies.
func choose[T comparable](d dice, options []option[T]) (none T) {
	total := 0
	for _, o := range options {
		total += o.weight
	}
	for total > 0 {
		i := 0
		for n := d.IntN(total); n >= options[i].weight; i++ {
			n -= options[i].weight
		}
		if made := options[i].try(); made != none {
			return made
		}
		total -= options[i].weight
		options[i].weight = 0
	}
	return none
}

// when returns weight if ok is set, and otherwise 0, which rules an option out.
func when(ok bool, weight int) int {
	if ok {
		return weight
	}
	return 0
}
