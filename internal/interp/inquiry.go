package interp

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/gander-gpu/gander/internal/ceil"
	"github.com/gander-gpu/gander/internal/device"
	"github.com/gander-gpu/gander/internal/device/host"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/opt"
	"github.com/gander-gpu/gander/internal/simt"
)

// An Inquiry runs kernels as any pass has left them, one item at a time, and trusts none: it stops one
// that strays from its memory or does not end. It is not safe for concurrent use.
type Inquiry struct {
	// Resolve finds the function that a Call runs.
	Resolve func(callee *ir.Callee, symbol uint64) *ir.Func
	// Rounds is how many more items, calls and rounds of loops all launches may take.
	Rounds int64
	// GoMath makes calls of packages math and math/cmplx run Go's own functions, as the device go does.
	// GoMathAt is then the first call for which that could matter.
	GoMath   bool
	GoMathAt *ir.Pos
	// Race is the first that was found.
	Race *Race

	arena
}

// Errors that end a run.
var (
	ErrEndless = errors.New("it takes too long to interpret")
	ErrStrays  = errors.New("it accesses memory outside its arrays")
	ErrUnknown = errors.New("it has an operation that cannot be interpreted at this stage")
)

// Form says how a stage of a kernel is run.
type Form struct {
	ItemsPerThread int  // above 1 if each item of the kernel stands for several
	Threads        bool // it has been mapped to threads
	FindRaces      bool
	KeepsLocals    bool // it may use a variable of any earlier round of a loop
}

// Launch runs a kernel. The result has the panics and prints of one that does not use the journal yet.
func (q *Inquiry) Launch(kernel *ir.Func, form Form, l *device.Launch) (simt.Result, error) {
	r := &run{Inquiry: q, form: form, launch: l, shared: map[sharedKey]*sharedBlock{}, tables: map[*ir.Table]uint64{}}
	if form.FindRaces {
		r.history = history{}
	}
	defer q.dropScratch()
	q.admit(block{start: uint64(host.AddressOf(&l.Args[0])), size: uint64(len(l.Args)), kind: private})

	grid := simt.Grid{Extent: l.Extent, Group: kernel.Group}
	if width := kernel.Group[2]; form.Threads {
		grid = simt.Grid{Extent: l.Groups, Group: [3]int{1, 1, kernel.GroupSize()}}
		grid.Extent[2] *= kernel.GroupSize()
	} else if items := width * form.ItemsPerThread; items > width {
		grid.Extent[2] = ceil.Div(l.Extent[2], items) * width
	}
	root := &site{fn: kernel}
	waits := kernel.Body.Contains(func(v *ir.Value) bool { return v.Op == ir.Call || v.Op.IsSync() })
	result := simt.RunSerially(grid, waits, func(it *simt.Item) func() {
		s := &suspect{run: r, thread: thread{item: it, launch: l}, frames: map[*site][]uint64{}}
		s.other, s.accessing, s.repeating = s.step, s.access, s.repeat
		return func() {
			if s.barriers, s.ended, s.stack = 0, false, s.whole; r.err == nil {
				s.enter(root)
			}
		}
	})
	switch p := result.Panic; {
	case p == nil || r.err != nil:
	case strings.HasPrefix(p.Message, "interp: reached"):
		r.err = ErrUnknown
	default:
		r.err = errors.New(p.Message)
	}
	return simt.Result{Panic: r.panic, Lines: result.Lines}, r.err
}

// run is the state of one launch.
type run struct {
	*Inquiry
	history
	form   Form
	launch *device.Launch
	shared map[sharedKey]*sharedBlock
	tables map[*ir.Table]uint64
	panic  *simt.Panic
	err    error
	grown  uint64 // bytes by which stacks have grown
}

// A site is a function with the calls that lead to it, as inlining would copy it.
type site struct {
	fn      *ir.Func
	caller  *site
	call    *ir.Value
	callees map[siteKey]*site
	depth   int
}

// maxSiteDepth stops an endless recursion before Go's own stack overflows.
const maxSiteDepth = 1 << 14

type siteKey struct {
	call   *ir.Value
	symbol uint64
}

// source gives the user's line that leads to an instruction of the site, if any does.
func (s *site) source(v *ir.Value) *ir.Pos {
	for ; s.caller != nil && (v.Source() == nil || v.Source().Library); s = s.caller {
		v = s.call
	}
	if v.Source() == nil {
		return &ir.Pos{}
	}
	return v.Source()
}

// suspect is a thread that an Inquiry watches.
type suspect struct {
	*run
	thread
	site         *site
	frames       map[*site][]uint64
	barriers     int // that it has passed
	ended        bool
	whole, stack block // for its Locals, and what is left of that
}

// stop ends the launch.
func (s *suspect) stop(err error) {
	if s.err == nil {
		s.err = err
	}
	panic(&simt.Panic{})
}

func (s *suspect) repeat() {
	if s.Rounds--; s.Rounds < 0 || s.err != nil {
		s.stop(ErrEndless)
	}
}

// enter runs a function, and gives its results.
func (s *suspect) enter(at *site, args ...uint64) []uint64 {
	s.repeat()
	outer, values := s.site, s.values
	if s.frames[at] == nil {
		s.frames[at] = make([]uint64, at.fn.Values)
	}
	s.site, s.values = at, s.frames[at]
	for i, p := range at.fn.Params {
		s.values[p.ID] = args[i]
	}
	end := s.frame.run(at.fn.Body)
	s.ended = end.Op != ir.Return
	results := s.getAll(end.Args)
	s.site, s.values = outer, values
	return results
}

func (s *suspect) call(v *ir.Value) {
	args := s.getAll(v.Args)
	key := siteKey{v, args[0] - 1}
	if s.site.callees[key] == nil {
		if s.site.callees == nil {
			s.site.callees = map[siteKey]*site{}
		}
		s.site.callees[key] = &site{fn: s.Resolve(v.Aux.(*ir.Callee), key.symbol), caller: s.site, call: v, depth: s.site.depth + 1}
	}
	callee := s.site.callees[key]
	if callee.depth > maxSiteDepth {
		s.stop(ErrEndless)
	}
	var results []uint64
	if s.GoMath {
		if results = callGoMath(callee.fn, args[2:]); results != nil && s.GoMathAt == nil {
			s.GoMathAt = s.site.source(v)
		}
	}
	if results == nil {
		results = s.enter(callee, args[1:]...)
	}
	for i := 0; i < len(v.Results) && !s.ended; i++ {
		s.values[v.Results[i].ID] = results[i]
	}
}

func (s *suspect) index() int {
	extent, at := s.run.launch.Extent, s.item.Index
	return (at[0]*extent[1]+at[1])*extent[2] + at[2]
}

func (s *suspect) message(v *ir.Value, operands []*ir.Value) string {
	return v.Aux.(*ir.Message).Text(s.getAll(operands), func(address, n uint64) string {
		if s.find(address, n) == nil {
			return ""
		}
		return string(memory(address, n))
	})
}

func (s *suspect) fail(v *ir.Value, operands []*ir.Value) {
	if s.panic == nil || s.index() < s.panic.Item {
		pos := s.site.source(v)
		s.panic = &simt.Panic{Item: s.index(), File: pos.File, Line: pos.Line, Message: s.message(v, operands)}
	}
}

// step runs the instructions that are gone, or mean something else, once a kernel is mapped to threads.
func (s *suspect) step(v *ir.Value) bool {
	x := &s.values[v.ID]
	switch v.Op {
	case ir.Item:
		*x = uint64(s.item.Index[v.Imm])
	case ir.LocalID:
		*x = uint64(s.item.Local[v.Imm])
		if group := s.site.fn.Group; s.form.Threads {
			i := s.item.LocalIndex
			*x = uint64([3]int{i / group[2] / group[1], i / group[2] % group[1], i % group[2]}[v.Imm])
		}
	case ir.GroupSize:
		*x = uint64(s.item.Grid.Group[v.Imm])
	case ir.Arg:
		if v.Imm < uint64(len(s.run.launch.Args)) { // code that never runs may name what is not there
			return s.thread.step(v)
		}
	case ir.Symbol:
		*x = v.Imm + 1 // as 0 is nil
	case ir.Global:
		*x = s.table(v.Aux.(*ir.Table))
	case ir.Local:
		*x = s.local(v.Imm, *x)
	case ir.Shared:
		key := sharedKey{name: v.Imm, size: s.get(v.Args[0]) * s.get(v.Args[1])}
		if v.Imm == 0 {
			key.site, key.v = s.site, v
		}
		*x = s.share(key)
	case ir.SharedBase:
		key := sharedKey{size: uint64(s.run.launch.Shared)}
		if v.Imm == ir.ExchangeMemory {
			key = sharedKey{name: v.Imm, size: opt.MaxExchange}
		}
		*x = s.share(key)
	case ir.Barrier:
		s.barriers++
		if s.site.caller == nil {
			return s.thread.step(v)
		}
		s.item.Barrier(uintptr(unsafe.Pointer(s.site)))
	case ir.Call:
		s.call(v)
		return !s.ended
	case ir.Check:
		if s.get(v.Args[0]) == 0 {
			s.fail(v, v.Args[1:])
			return false
		}
	case ir.Panic:
		s.fail(v, v.Args)
		return false
	case ir.Quit:
		return s.panic == nil
	case ir.Print:
		s.item.Print(s.message(v, v.Args))
	case ir.Unreachable, ir.Refuse:
		s.stop(fmt.Errorf("it reaches code at %v that nothing should", v.Pos))
	default:
		return s.thread.step(v)
	}
	return true
}

func (s *suspect) table(t *ir.Table) uint64 {
	if s.tables[t] == 0 {
		b := s.allocate(uint64(len(t.Data)), private)
		copy(b.bytes(), t.Data)
		s.tables[t] = b.start
	}
	return s.tables[t]
}

// stackSize is how much an item spends on giving each round of a loop variables of its own; then an instruction
// gives the same memory again. A kernel that KeepsLocals could tell, so its items' stacks grow, by up to maxGrowth together.
const stackSize, maxGrowth = 16 << 10, 256 << 20

func (s *suspect) local(size, earlier uint64) uint64 {
	if s.whole.size == 0 {
		s.whole = s.allocate(stackSize, private)
		s.stack = s.whole
	}
	if size = (size + 15) &^ 15; size > s.stack.size && s.form.KeepsLocals {
		larger := 2*s.whole.size + size
		if s.grown += larger; s.grown > maxGrowth {
			s.stop(ErrEndless)
		}
		s.whole = s.allocate(larger, private)
		s.stack = s.whole
	}
	if size <= s.stack.size {
		s.stack.start, s.stack.size = s.stack.start+size, s.stack.size-size
		return s.stack.start - size
	}
	if earlier == 0 || s.whole.holds(earlier, 0) {
		return s.allocate(size, private).start
	}
	return earlier
}

type sharedKey struct {
	site       *site
	v          *ir.Value
	name, size uint64
}

type sharedBlock struct {
	block
	group [3]int
}

func (s *suspect) share(key sharedKey) uint64 {
	b := s.shared[key]
	if b == nil {
		b = &sharedBlock{s.allocate(key.size, ofGroup), [3]int{-1}}
		s.shared[key] = b
	}
	if b.group != s.item.Group {
		b.group = s.item.Group
		if clear(b.bytes()); s.form.Threads { // then zeroing is the kernel's job
			copy(b.bytes(), slices.Repeat([]byte{0x5a}, int(b.size)))
		}
	}
	return b.start
}
