package opt

import "github.com/gander-gpu/gander/internal/ir"

// reportToJournal turns checks, panics and prints into code that writes to the journal. All panics
// share one piece of it, at the end of the kernel.
func (s *variant) reportToJournal(f *ir.Func) (*ir.Func, error) {
	if !f.Uses(ir.Check, ir.Panic, ir.Print) {
		return f, nil
	}
	r := ir.Rewriting(f)
	site := &ir.Var{Type: ir.I32}
	var words []*ir.Var
	for v := range f.Body.All() {
		for (v.Op == ir.Check || v.Op == ir.Panic) && len(words) < len(messageOperands(v)) {
			words = append(words, &ir.Var{Type: ir.I64})
		}
	}
	var err error
	type sameSite struct {
		message *ir.Message
		file    string
		line    int
	}
	numbers := map[sameSite]int{}
	number := func(v *ir.Value) *ir.Value {
		pos := v.Pos.User()
		key := sameSite{v.Aux.(*ir.Message), pos.File, pos.Line}
		if _, ok := numbers[key]; !ok {
			numbers[key] = len(s.Sites)
			message := *key.message
			message.Printed = v.Op == ir.Print
			s.Sites = append(s.Sites, Site{message, key.file, key.line})
		}
		if len(s.Sites) > 1<<ir.SiteBits {
			err = &ir.Error{Pos: v.Pos, Reason: "has more than 65536 checks and prints; split it"}
		}
		return r.Int(ir.I32, int64(numbers[key]))
	}
	announce := s.abilities.Lockstep && s.f.Uses(ir.Quit)
	r.Block(append([]*ir.Var{site}, words...), func(panicked *ir.Value) {
		fail := func(v *ir.Value) {
			if site.Value = number(v); announce { // with a key below that of any item
				r.Emit(ir.AtomicMaxU, ir.I64, 8, newJournal(r.Builder).slotAddress(), r.Int(ir.I64, 1))
			}
			operands := asWords(r.Builder, r.MapAll(messageOperands(v)))
			for i, w := range words {
				if w.Value = nil; i < len(operands) {
					w.Value = operands[i]
				}
			}
			r.Break(panicked)
		}
		r.Replace = func(v *ir.Value) bool {
			switch v.Op {
			case ir.Check:
				r.When(r.Op(ir.Not, r.Map(v.Args[0])), func() { fail(v) })
			case ir.Panic:
				fail(v)
			case ir.Print:
				journal := newJournal(r.Builder)
				journal.append(ir.PrintCursor, ir.PrintLog, ir.PrintLogSize, number(v), asWords(r.Builder, r.MapAll(v.Args)))
				journal.signal(&s.abilities)
			default:
				return false
			}
			return true
		}
		r.Region(f.Body)
	})
	if !r.Dead() {
		newJournal(r.Builder).panicked(&s.abilities, site.Value, r.Values(words))
		r.Exit()
	}
	return r.Finish(), err
}

// expandQuits makes each Quit look in the journal, or drops it if no item can panic.
func expandQuits(f *ir.Func) *ir.Func {
	if !f.Uses(ir.Quit) {
		return f
	}
	mayPanic := f.Uses(ir.Check, ir.Panic)
	return ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) bool {
		if v.Op == ir.Quit && mayPanic {
			_, key := newJournal(r.Builder).lowestPanic()
			r.When(r.OpInt(ir.Ne, key, 0), r.Exit)
		}
		return v.Op == ir.Quit
	})
}

func messageOperands(v *ir.Value) []*ir.Value {
	if v.Op == ir.Check {
		return v.Args[1:]
	}
	return v.Args
}

func asWords(b *ir.Builder, values []*ir.Value) []*ir.Value {
	for i, x := range values {
		if x.Type == ir.Bool {
			x = b.Op(ir.Select, x, b.Int(ir.I32, 1), b.Int(ir.I32, 0))
		}
		values[i] = b.Resize(ir.I64, b.Convert(ir.Bitcast, x.Type.Word(), x))
	}
	return values
}

type journal struct {
	*ir.Builder
	base, slot, item *ir.Value
}

func newJournal(b *ir.Builder) journal {
	item := b.ID(ir.Item, 0)
	for axis := 1; axis < 3; axis++ {
		item = b.Op(ir.Add, b.Op(ir.Mul, item, b.Extent(axis)), b.ID(ir.Item, axis))
	}
	return journal{b, b.Arg(ir.Ptr, ir.JournalArg), b.Arg(ir.I64, ir.SlotArg), item}
}

func (j journal) slotAddress() *ir.Value {
	return j.Field(j.Index(j.base, j.slot, 8), 8*ir.JournalSlots)
}

// lowestPanic reads the launch's slot, which is zero until an item panics.
func (j journal) lowestPanic() (slot, key *ir.Value) {
	slot = j.slotAddress()
	key = j.Emit(ir.AtomicLoad, ir.I64, 8, slot)
	key.Flags = ir.Relaxed
	return slot, key
}

// panicked records the item in the launch's slot. Only one that is the lowest so far logs its
// operands, so that the log stays short however many items panic.
func (j journal) panicked(a *Abilities, site *ir.Value, words []*ir.Value) {
	key := j.OpInt(ir.Xor, j.Op(ir.Or, j.OpInt(ir.Shl, j.item, ir.SiteBits), j.Resize(ir.I64, site)), -1)
	slot, seen := j.lowestPanic()
	j.When(j.Op(ir.LtU, seen, key), func() {
		j.When(j.Op(ir.LtU, j.Emit(ir.AtomicMaxU, ir.I64, 8, slot, key), key), func() {
			j.append(ir.PanicCursor, ir.PanicLog, ir.PanicLogSize, site, words)
			j.signal(a)
		})
	})
}

func (j journal) append(cursor, log, capacity int64, site *ir.Value, words []*ir.Value) {
	header := j.Op(ir.Or, j.OpInt(ir.Shl, j.slot, 32), j.OpInt(ir.Shl, j.Resize(ir.I64, site), ir.SiteBits))
	words = append([]*ir.Value{j.OpInt(ir.Or, header, int64(len(words)+2)), j.item}, words...)
	at := j.Emit(ir.AtomicAdd, ir.I64, 8, j.Field(j.base, 8*cursor), j.Int(ir.I64, int64(len(words))))
	j.When(j.OpInt(ir.LeU, at, capacity-int64(len(words))), func() {
		for i, w := range words {
			j.Store(8, j.Field(j.Index(j.base, at, 8), 8*(log+int64(i))), w)
		}
	})
}

func (j journal) signal(a *Abilities) {
	address := j.Load(ir.Ptr, 8, 0, j.Field(j.base, 8*ir.JournalSignal))
	if set := j.Int(ir.I64, 1); a.NoHostAtomics { // all who write it write the same, and no item reads it
		j.Store(8, address, set)
	} else {
		j.Emit(ir.AtomicStore, ir.Void, 8, address, set).Flags = ir.Relaxed
	}
}
