package wave

import (
	"slices"
	"strings"
)

// block is a basic block of the text.
type block struct {
	label        string
	lines        []string
	index        int
	next, before []*block // without the edges that repeat a loop
	depth        int      // the loops that it lies in, less the one that it begins
}

// parse reads a function's body, in which only an edge that repeats a loop leads back.
func parse(body string) []*block {
	var blocks []*block
	byLabel := map[string]*block{}
	for line := range strings.SplitSeq(body, "\n") {
		if label, ok := strings.CutSuffix(line, ":"); ok {
			byLabel[label] = &block{label: label, index: len(blocks)}
			blocks = append(blocks, byLabel[label])
		} else {
			last := blocks[len(blocks)-1]
			last.lines = append(last.lines, line)
		}
	}
	for _, b := range blocks {
		for _, label := range successor.FindAllStringSubmatch(b.lines[len(b.lines)-1], -1) {
			if to := byLabel[label[1]]; to.index > b.index {
				b.next, to.before = append(b.next, to), append(to.before, b)
			} else {
				deepen(b, map[*block]bool{to: true})
			}
		}
	}
	return blocks
}

// deepen counts a loop for the blocks that lead from its head, which has been seen, to b.
func deepen(b *block, seen map[*block]bool) {
	if seen[b] {
		return
	}
	if b.index == 0 {
		panic("wave: a loop can be entered past its head")
	}
	seen[b] = true
	b.depth++
	for _, earlier := range b.before {
		deepen(earlier, seen)
	}
}

// schedule gives an order that LLVM's structurizer would be right to choose: each block comes after
// all that lead to it, and each loop is in one piece. Where it has a choice, it goes against the text.
func schedule(blocks []*block) (order []*block) {
	placed := map[*block]int{} // of the blocks before each
	for ready := blocks[:1:1]; len(ready) > 0; {
		b := slices.MaxFunc(ready, func(x, y *block) int { return (x.depth-y.depth)*len(blocks) + x.index - y.index })
		order, ready = append(order, b), slices.DeleteFunc(slices.Clone(ready), func(x *block) bool { return x == b })
		for _, next := range b.next {
			if placed[next]++; placed[next] == len(next.before) {
				ready = append(ready, next)
			}
		}
	}
	return order
}
