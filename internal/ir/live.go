package ir

// Live tells, by ID, which instructions, parameters and results can affect what f does.
func (f *Func) Live() []bool {
	if f.live != nil {
		return f.live
	}
	live := make([]bool, f.Values)
	parents := f.Parents()
	var work []*Value
	mark := func(v *Value) {
		if v != nil && !live[v.ID] {
			live[v.ID] = true
			work = append(work, v)
		}
	}
	for v := range f.Body.All() {
		if v.Op.HasEffect() {
			mark(v)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		mark(parents[v.ID])
		switch v.Op {
		case Param, Result:
			mark(v.Target)
			for s := range v.Sources() {
				mark(s)
			}
		case Break, Continue:
		case Loop:
			mark(v.Body.Last())
		default:
			for _, a := range v.Args {
				mark(a)
			}
		}
		for _, br := range v.Breaks {
			mark(br)
		}
	}
	f.live = live
	return live
}

// Parents gives, by ID, the construct that directly holds each instruction and each loop parameter,
// or nil at the top. A result has the parent of its owner.
func (f *Func) Parents() []*Value {
	parents := make([]*Value, f.Values)
	for v := range f.Body.All() {
		for _, list := range [][]*Value{v.Body, v.Else, v.Params} {
			for _, child := range list {
				parents[child.ID] = v
			}
		}
		for _, r := range v.Results {
			parents[r.ID] = parents[v.ID]
		}
	}
	return parents
}
