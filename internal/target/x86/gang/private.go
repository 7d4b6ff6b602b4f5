package gang

import "github.com/gander-gpu/gander/internal/ir"

// private is where a gang keeps one variable of each of its items.
//
// If the kernel only ever loads and stores through the variable's address, the lanes' copies are
// interleaved, a grain at a time, so that an element with the same index in every lane is one vector.
// Otherwise they follow each other, and their addresses are like any others.
type private struct {
	first *ir.Value // the address of each lane's first byte
	grain int64     // zero if not interleaved
}

func (s *scheduler) placePrivate() {
	grains := s.grains()
	s.private = map[*ir.Value]private{}
	for v := range s.kernel.Body.All() {
		if v.Op != ir.Local || !s.IsLive(v) {
			continue
		}
		size := (int64(v.Imm) + 7) &^ 7
		stride := size
		if grains[v] > 0 {
			stride = grains[v]
		}
		s.private[v] = private{s.Index(s.Emit(ir.Local, ir.Ptr, uint64(size*s.lanes)), s.lane, stride), grains[v]}
	}
}

// grains gives the size of the widest access to each variable that can be interleaved.
func (s *scheduler) grains() map[*ir.Value]int64 {
	grains, escapes := map[*ir.Value]int64{}, map[*ir.Value]bool{}
	var accesses []*ir.Value
	for v := range s.kernel.Body.All() {
		for i, p := range v.Args {
			if p.Type != ir.Ptr || p.Object().Op != ir.Local || !s.IsLive(v) {
				continue
			}
			switch object := p.Object(); {
			case i == 0 && (v.Op == ir.Load || v.Op == ir.Store):
				grains[object] = max(grains[object], int64(v.Imm))
				accesses = append(accesses, v)
			case v.Op != ir.Field && v.Op != ir.Index, p.Op == ir.Field:
				escapes[object] = true
			}
		}
	}
	for _, v := range accesses {
		p, offset := v.Args[0].Address()
		object := p.Object()
		grain := grains[object]
		fits := offset&(grain-1)+int64(v.Imm) <= grain
		for ; p.Op == ir.Index; p = p.Args[0] {
			fits = fits && p.Int()%grain == 0
		}
		escapes[object] = escapes[object] || !fits
	}
	for object, escaped := range escapes {
		if escaped {
			delete(grains, object)
		}
	}
	return grains
}

// privateAddress gives the copy of a pointer, or nil if a plain copy will do.
func (s *scheduler) privateAddress(v *ir.Value) *ir.Value {
	p := s.private[v.Object()]
	switch {
	case v.Op == ir.Local:
		return p.first
	case p.grain == 0:
		return nil
	case v.Op == ir.Field:
		within := v.Int() & (p.grain - 1)
		return s.Field(s.Map(v.Args[0]), (v.Int()-within)*s.lanes+within)
	}
	return s.Index(s.Map(v.Args[0]), s.Map(v.Args[1]), v.Int()*s.lanes)
}
