package gang

import (
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
)

// vectors picks how many vectors of 4-byte lanes a gang should fill. Several independent vectors hide the
// latency of each instruction, which is worth a fair number of spills; more than four registers to a value
// gain nothing further, and make a large kernel slow to compile.
func vectors(kernel *ir.Func, m Machine) int {
	const largeKernel = 300
	words := varyingWords(kernel)
	var count [3]int
	for v := range kernel.Body.All() {
		count[words(v)]++
	}
	n := 4
	if count[2] > count[1] || kernel.Body.Size() > largeKernel {
		n = 2
	}
	for held := pressure(kernel, words); n > 1 && n*held > 2*m.Registers; {
		n /= 2
	}
	return n
}

// varyingWords gives a function that tells how many 4-byte words of each lane a value needs.
func varyingWords(kernel *ir.Func) func(*ir.Value) int {
	lanes := opt.AnalyzeLanes(kernel, func(v *ir.Value) (opt.Variation, bool) {
		switch v.Op {
		case ir.Item, ir.LocalID:
			return opt.Variation{Stride: int64(v.Imm / 2)}, true
		case ir.LocalIndex:
			return opt.Variation{Stride: 1}, true
		}
		return opt.Variation{}, false
	})
	live := kernel.Live()
	return func(v *ir.Value) int {
		if !live[v.ID] || !lanes.Of(v).Varying || v.Type == ir.Ptr {
			return 0
		}
		return int(v.Type.Size() / 4)
	}
}

// pressure estimates how many words an item keeps in vector registers at once: in its innermost loops
// if it has any.
func pressure(kernel *ir.Func, words func(*ir.Value) int) int {
	isLoop := func(v *ir.Value) bool { return v.Op == ir.Loop }
	most := 0
	for v := range kernel.Body.All() {
		if isLoop(v) && !v.Body.Contains(isLoop) {
			most = max(most, peak(v.Body, v.Params, words))
		}
	}
	if most == 0 {
		return peak(kernel.Body, nil, words)
	}
	return most
}

// peak is the greatest weight of the values of body, params among them, that are needed at one place.
func peak(body ir.Region, params []*ir.Value, weight func(*ir.Value) int) int {
	uses := map[*ir.Value]int{}
	for v := range body.All() {
		for _, a := range v.Args {
			uses[a]++
		}
	}
	held := map[*ir.Value]bool{}
	now, most := 0, 0
	hold := func(values ...*ir.Value) {
		for _, v := range values {
			if uses[v] > 0 {
				held[v] = true
				now += weight(v)
			}
		}
		most = max(most, now)
	}
	hold(params...)
	for v := range body.All() {
		for _, a := range v.Args {
			if uses[a]--; uses[a] == 0 && held[a] {
				now -= weight(a)
			}
		}
		hold(v)
	}
	return most
}
