package core

import "slices"

// outcome is what a run of a program's plan gave.
type outcome struct {
	inputs  []uint64
	derived []uint64 // the arguments that the plan adds
	shared  int64
	chosen  *variant // nil if the plan has yet to run, or failed
}

// outcomes is a cache of them by the plan's inputs. The passes of an algorithm often take the same arguments
// in turn, and the plan of a large kernel takes longer than a launch.
type outcomes struct {
	inputs  []int     // the offsets of the arguments that the plan reads
	derived int       // the number of those that it adds
	slots   []outcome // a power of two, which grows as they collide
}

const maxOutcomes = 1024

func newOutcomes(inputs []int, derived int) outcomes {
	c := outcomes{inputs: inputs, derived: derived}
	c.resize(1)
	return c
}

// resize makes room for n outcomes, and forgets those there were.
func (c *outcomes) resize(n int) {
	each := len(c.inputs) + c.derived
	words := make([]uint64, n*each)
	c.slots = make([]outcome, n)
	for i := range c.slots {
		own := words[i*each:][:each]
		c.slots[i].inputs, c.slots[i].derived = own[:len(c.inputs)], own[len(c.inputs):]
	}
}

// find gives the outcome for a block of arguments, or one with no choice in its place.
func (c *outcomes) find(words []uint64) *outcome {
	var hash uint64
	for _, offset := range c.inputs {
		hash = (hash ^ hash>>32 ^ words[offset/8]) * 0x9E3779B97F4A7C15
	}
	slot := func() *outcome { return &c.slots[int(hash>>48)&(len(c.slots)-1)] }
	o := slot()
	if slices.EqualFunc(c.inputs, o.inputs, func(offset int, was uint64) bool { return words[offset/8] == was }) {
		return o
	}
	if o.chosen != nil && len(c.slots) < maxOutcomes {
		c.resize(4 * len(c.slots))
		o = slot()
	}
	o.chosen = nil
	for i, offset := range c.inputs {
		o.inputs[i] = words[offset/8]
	}
	return o
}
