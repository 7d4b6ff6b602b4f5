package opt

import (
	"maps"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// vector is accesses of one size that fill a block of memory, which is aligned unless it is loose.
type vector struct {
	members []*ir.Value // by address
	at      *ir.Value   // the first of the loads, or the last of the stores
	loose   bool        // it is loads of less than a word each, and may begin anywhere
}

// run is accesses from one base that nothing in between keeps from being made together.
type run struct {
	members []*ir.Value // in program order
}

// maxOpenRuns bounds the work for each instruction.
const maxOpenRuns = 32

type joiner struct {
	origins   *Origins
	live      []bool
	unaliased bool
	vectors   map[*ir.Value]*vector
	exits     int               // instructions so far that may leave their region,
	stretch   map[*ir.Value]int // and how many there were before each access
}

// joinAccesses makes single wide loads and stores of adjacent ones. Loads move up, even past a check:
// an aligned block lies in one allocation if any part of it does. Stores move down.
func joinAccesses(f *ir.Func, unaliased bool) *ir.Func {
	j := joiner{origins: FindOrigins(f), live: f.Live(), unaliased: unaliased, vectors: map[*ir.Value]*vector{}, stretch: map[*ir.Value]int{}}
	if j.region(f.Body); len(j.vectors) == 0 {
		return f
	}
	return ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) bool {
		vec := j.vectors[v]
		if vec != nil && vec.at == v {
			base, offset := vec.members[0].Args[0].Address()
			switch p := r.Field(r.Map(base), offset); {
			case vec.loose:
				unpack(r, loadLoose(r, p, vec.members), vec.members)
			case v.Op == ir.Load:
				unpack(r, loadVector(r, p, vec.members), vec.members)
			default:
				storeVector(r, p, vec.members)
			}
		}
		return vec != nil
	})
}

func offsetOf(access *ir.Value) int64 {
	_, offset := access.Args[0].Address()
	return offset
}

func baseOf(access *ir.Value) *ir.Value {
	base, _ := access.Args[0].Address()
	return base
}

func accessSize(v *ir.Value) int64 {
	if v.Op == ir.Store {
		return int64(v.Imm) * int64(len(v.Args)-1)
	}
	return int64(v.Imm)
}

// overlap reports whether two accesses from one base touch the same byte.
func overlap(x, y *ir.Value) bool {
	return offsetOf(x) < offsetOf(y)+accessSize(y) && offsetOf(y) < offsetOf(x)+accessSize(x)
}

func (j *joiner) mayOverlap(x, y *ir.Value) bool {
	if (x.Flags|y.Flags)&ir.ReadOnly != 0 {
		return false
	}
	if baseOf(x) == baseOf(y) {
		return overlap(x, y)
	}
	if j.origins.Space(x.Args[0])&j.origins.Space(y.Args[0]) == 0 {
		return false
	}
	p, q := x.Args[0].Object(), y.Args[0].Object()
	return !j.unaliased || p.Op != ir.Arg || q.Op != ir.Arg || p == q
}

// blocks reports whether v keeps the members of a run from being made together with one that follows v.
func (j *joiner) blocks(v *ir.Value, r *run) bool {
	first := r.members[0]
	if first.Flags&ir.ReadOnly != 0 {
		return false
	}
	return first.Op == ir.Store && leaves(v) || ir.Region{v}.Contains(func(w *ir.Value) bool {
		switch {
		case w.Op == ir.Store && first.Op == ir.Load:
			// It is the later loads that move, and where they point is not yet known.
			return baseOf(w) == baseOf(first) || j.mayOverlap(w, first)
		case w.Op == ir.Load || w.Op == ir.Store:
			return first.Op == ir.Store && slices.ContainsFunc(r.members, func(m *ir.Value) bool { return j.mayOverlap(w, m) })
		}
		return w.Op.HasEffect() && w.Op != ir.Exit
	})
}

func (j *joiner) joinable(v *ir.Value) bool {
	if v.Op != ir.Load && v.Op != ir.Store || len(v.Args) > 2 || v.Type == ir.Ptr || v.Op == ir.Store && v.Args[1].Type == ir.Ptr {
		return false
	}
	space := j.origins.Space(v.Args[0])
	return (space == Global || space == Shared) && baseOf(v).Alignment() > int64(v.Imm) || j.mayBeLoose(v)
}

func (j *joiner) mayBeLoose(v *ir.Value) bool {
	return v.Op == ir.Load && v.Imm < 4 && j.origins.Space(v.Args[0]) == Global
}

func (j *joiner) region(body ir.Region) {
	var open []*run
	for _, v := range body {
		if !j.live[v.ID] || v.Op.IsPure() {
			continue
		}
		j.region(v.Body)
		j.region(v.Else)
		open = slices.DeleteFunc(open, func(r *run) bool {
			ends := j.blocks(v, r) || len(open) > maxOpenRuns && r == open[0]
			if ends {
				j.divide(r)
			}
			return ends
		})
		if mayExit(v) || leaves(v) {
			j.exits++
		}
		if !j.joinable(v) {
			continue
		}
		j.stretch[v] = j.exits
		i := slices.IndexFunc(open, func(r *run) bool {
			m := r.members[0]
			return m.Op == v.Op && m.Imm == v.Imm && m.Flags == v.Flags && baseOf(m) == baseOf(v)
		})
		if i < 0 {
			i, open = len(open), append(open, &run{})
		}
		open[i].members = append(open[i].members, v)
	}
	for _, r := range open {
		j.divide(r)
	}
}

// divide cuts a run into vectors, the widest first.
func (j *joiner) divide(r *run) {
	size, byOffset := int64(r.members[0].Imm), map[int64]*ir.Value{}
	for _, v := range slices.Backward(r.members) {
		byOffset[offsetOf(v)] = v
	}
	join := func(start, width int64, loose bool) {
		vec := &vector{loose: loose}
		for offset := start; offset < start+width; offset += size {
			m := byOffset[offset]
			// Only an aligned block is known to lie in an allocation before all its members' checks have passed.
			if m == nil || j.vectors[m] != nil || loose && j.stretch[m] != j.stretch[byOffset[start]] {
				return
			}
			if vec.members = append(vec.members, m); vec.at == nil || m.ID < vec.at.ID == (m.Op == ir.Load) {
				vec.at = m
			}
		}
		for _, m := range vec.members {
			j.vectors[m] = vec
		}
	}
	alignment := baseOf(r.members[0]).Alignment()
	for width := min(ir.VectorSize, alignment); width > size; width /= 2 {
		for _, v := range r.members {
			join(offsetOf(v)&^(width-1), width, false)
		}
	}
	for width := int64(ir.VectorSize); width >= ir.VectorSize/2 && j.mayBeLoose(r.members[0]); width /= 2 {
		for _, offset := range slices.Sorted(maps.Keys(byOffset)) {
			join(offset, width, true)
		}
	}
}

// packing gives the size of the words in which a vector is moved, and how many members each holds.
func packing(members []*ir.Value) (wordSize int64, each int) {
	size := int64(members[0].Imm)
	wordSize = max(size, min(4, size*int64(len(members))))
	return wordSize, int(wordSize / size)
}

func loadVector(r *ir.Rewriter, p *ir.Value, members []*ir.Value) (words []*ir.Value) {
	wordSize, each := packing(members)
	first, n := members[0], len(members)/each
	if n == 1 {
		return []*ir.Value{r.Load(ir.I32, wordSize, first.Flags, p)}
	}
	load := r.EmitResults(ir.Load, slices.Repeat([]ir.Type{first.Type}, n), uint64(wordSize), p)
	load.Flags = first.Flags
	return load.Results
}

// loadLoose loads the aligned words that hold a part of the block at p, and shifts them into place.
func loadLoose(r *ir.Rewriter, p *ir.Value, members []*ir.Value) (words []*ir.Value) {
	size, within := int64(len(members))*int64(members[0].Imm), r.OpInt(ir.And, r.Resize(ir.I32, r.Convert(ir.Bitcast, ir.I64, p)), 3)
	start, shift := r.Index(p, within, -1), r.Convert(ir.ExtendU, ir.I64, r.OpInt(ir.Mul, within, 8))
	word := func(p *ir.Value) *ir.Value {
		return r.Convert(ir.ExtendU, ir.I64, r.Load(ir.I32, 4, members[0].Flags, p))
	}
	low := word(start)
	for offset := int64(4); offset <= size; offset += 4 {
		next := r.Field(start, offset)
		if offset == size { // a block that is aligned after all has no part in this word
			next = r.Index(r.Field(next, -4), r.OpInt(ir.MinU, within, 1), 4)
		}
		high := word(next)
		words, low = append(words, r.Resize(ir.I32, r.Op(ir.ShrU, r.Op(ir.Or, r.OpInt(ir.Shl, high, 32), low), shift))), high
	}
	return words
}

func unpack(r *ir.Rewriter, words, members []*ir.Value) {
	_, each := packing(members)
	for i, m := range members {
		x := words[i/each]
		if bits := 8 * int64(m.Imm); each > 1 {
			x = r.OpInt(ir.And, r.OpInt(ir.ShrU, x, int64(i%each)*bits), 1<<bits-1)
		}
		r.Set(m, r.Convert(ir.Bitcast, m.Type, x))
	}
}

func storeVector(r *ir.Rewriter, p *ir.Value, members []*ir.Value) {
	wordSize, each := packing(members)
	args := []*ir.Value{p}
	for i, m := range members {
		x := r.Convert(ir.Bitcast, members[0].Args[1].Type, r.Map(m.Args[1]))
		if bits := 8 * int64(m.Imm); each > 1 {
			x = r.OpInt(ir.Shl, r.OpInt(ir.And, x, 1<<bits-1), int64(i%each)*bits)
		}
		if i%each == 0 {
			args = append(args, x)
		} else {
			args[len(args)-1] = r.Op(ir.Or, args[len(args)-1], x)
		}
	}
	for i := 1; i < len(args) && each > 1 && wordSize == 4; i++ {
		if word := commonWord(r, members[(i-1)*each:i*each]); word != nil {
			args[i] = word
		}
	}
	r.Emit(ir.Store, ir.Void, uint64(wordSize), args...).Flags = members[0].Flags
}

// commonWord gives the word of which some narrow stores hold the parts, in order, or nil.
func commonWord(r *ir.Rewriter, stores []*ir.Value) *ir.Value {
	first, bits := r.Map(stores[0].Args[1]), 8*int64(stores[0].Imm)
	if first.Op != ir.And || first.Type != ir.I32 {
		return nil
	}
	for i, m := range stores {
		if r.Map(m.Args[1]) != r.OpInt(ir.And, r.OpInt(ir.ShrU, first.Args[0], int64(i)*bits), 1<<bits-1) {
			return nil
		}
	}
	return first.Args[0]
}
