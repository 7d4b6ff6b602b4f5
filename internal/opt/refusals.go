package opt

import (
	"math/bits"

	"github.com/gander-gpu/gander/internal/ir"
)

// MaxPrivate is the most bytes that an item's arrays may take.
const MaxPrivate = 256 << 10

const (
	looped   = "cannot call kernel.Shared in a loop: a group's memory is set aside once; call it before the loop"
	mixed    = "cannot use an atomic on what may be either an item's own variable or memory that items share; choose between them before taking the address"
	tooLarge = "cannot give each item more than 256 KiB of arrays; pass a slice of device memory, with a part for each item"
)

// firstRefusal finds the first reason why no device can run a flattened kernel.
func firstRefusal(f *ir.Func) error {
	origins, live := FindOrigins(f), f.Live()
	var private uint64
	for v := range f.Body.All() {
		switch {
		case !live[v.ID]:
		case v.Op == ir.Refuse:
			return &ir.Error{Pos: v.Pos, Reason: v.Aux.(ir.Refusal)}
		case v.Op == ir.Shared && v.Imm == 0 && inLoop(v.Pos):
			return &ir.Error{Pos: v.Pos, Reason: looped}
		case v.Op.IsAtomic() && origins.Space(v.Args[0])&Private != 0 && bits.OnesCount8(uint8(origins.Space(v.Args[0]))) > 1:
			return &ir.Error{Pos: v.Pos, Reason: mixed}
		case v.Op == ir.Local:
			if private += v.Imm; private > MaxPrivate {
				return &ir.Error{Pos: v.Pos, Reason: tooLarge}
			}
		}
	}
	return nil
}

func ancestors(parents []*ir.Value, v *ir.Value) []*ir.Value {
	var list []*ir.Value
	for p := parents[v.ID]; p != nil; p = parents[p.ID] {
		list = append(list, p)
	}
	return list
}

// inLoop looks at the source, where a loop that has been unrolled still shows.
func inLoop(pos *ir.Pos) bool { return pos != nil && (pos.InLoop || inLoop(pos.Caller)) }
