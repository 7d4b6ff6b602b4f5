package launches

import (
	"errors"
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/gander-gpu/gander/internal/compile"
	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/gotype"
	"github.com/gander-gpu/gander/internal/ir"
	_ "github.com/gander-gpu/gander/internal/launches/apply" // the kernels that apply a function
	"github.com/gander-gpu/gander/internal/source"
	"github.com/gander-gpu/gander/internal/target"
)

// Launch is one way in which a call may launch a kernel, or give a function to package array.
type Launch struct {
	// Pos is that of the call, of Launch itself or of a wrapper.
	Pos token.Pos

	use          use
	pkg          *Package
	initialising bool
}

// Origin is the same for the launches that end in one call of gander.Launch, or of a function of package array.
func (l Launch) Origin() string { return l.use.Origin }

// Doubtful reports whether the program may well never make this launch, or has silenced it, so that its errors mean nothing.
func (l Launch) Doubtful() bool { return l.use.Certainty == doubtful }

// Open reports whether the callers of the function that makes the launch may know more of it.
func (l Launch) Open() bool { return l.use.open() }

// ErrUnknown is the error of a launch of which the source does not tell enough.
var ErrUnknown = source.ErrUnknown

// Kernel is a launch of which all is known that the compiler needs, or has been assumed.
type Kernel struct {
	// GroupKnown says that the source fixes the shape of the groups.
	GroupKnown bool

	launch  Launch
	places  compile.Places
	typ     *gotype.Type
	block   *core.Foreseen
	args    []*value // out of their interfaces
	sizes   []*value // of the range
	rank    int
	group   [3]int
	session *compile.Session
}

// Kernel makes the checks that gander.Launch makes before it compiles.
func (l Launch) Kernel() (*Kernel, error) {
	k := &Kernel{launch: l, session: l.pkg.session(l.initialising)}
	gridErr := k.setGrid(l.use.Call.Parts[gridPart])
	var err error
	if fn := l.use.Call.Parts[kernelPart]; l.use.Applied {
		err = k.setApplied(fn)
	} else {
		err = k.setLaunched(fn, l.use.Call.Parts[argsPart])
	}
	if gridErr != nil {
		err = l.mismatch(gridErr)
	}
	if errors.Is(err, ErrUnknown) { // which leaves what is wrong with its functions in any launch
		for _, place := range append(k.places.Funcs, k.places.Kernel) {
			if place.Package == "" {
				continue
			} else if err := k.session.Find(place); err != nil && !errors.Is(err, ErrUnknown) {
				return nil, err
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return k, nil
}

// mismatch gives an error about parts of a launch that do not go together, if they are sure to meet.
func (l Launch) mismatch(err error) error {
	if l.use.Certainty != sure || l.use.Tested || errors.Is(err, ErrUnknown) {
		return ErrUnknown
	}
	return errors.New(strings.TrimPrefix(err.Error(), "gander: "))
}

func (k *Kernel) setLaunched(fn, args *value) error {
	if fn.Op != opBoxed {
		return ErrUnknown
	}
	name := "the function"
	if place := fn.Parts[0].Place; place != nil {
		k.places.Kernel, name = *place, nameOf(place)
	}
	if !fn.Type.Known() {
		return ErrUnknown
	}
	var err error
	if k.block, err = core.Foresee(name, fn.Type); err != nil {
		return k.launch.mismatch(err)
	}
	k.typ = fn.Type
	params := k.typ.Parts[1:]
	if args.Op == opList && k.launch.use.Tested {
		args = functionsAmong(args)
	} else if args.Op != opList {
		args = listOf(slices.Repeat([]*value{unknown}, len(params))...)
	}
	if err := k.block.CheckCount(len(args.Parts)); err != nil {
		return k.launch.mismatch(err)
	}
	complete := k.places.Kernel.Package != ""
	for i, arg := range args.Parts {
		known, err := k.addArgument(i, arg, params[i].Type)
		if err != nil {
			return k.launch.mismatch(err)
		}
		complete = complete && known
	}
	if !complete {
		return ErrUnknown
	}
	return nil
}

// functionsAmong keeps the functions among the arguments of gandertest.Launch, and drops its options.
func functionsAmong(args *value) *value {
	var kept []*value
	for _, arg := range args.Parts {
		switch {
		case arg.Op == opBoxed && arg.Type.Is(module+"/gandertest", "Option"):
		case arg.Op == opBoxed && arg.Type.Kind == reflect.Func:
			kept = append(kept, arg)
		default:
			kept = append(kept, unknown)
		}
	}
	return listOf(kept...)
}

func nameOf(place *source.Place) string {
	if place.Name == "" {
		return fmt.Sprintf("func@%s:%d", place.At.Filename, place.At.Line)
	}
	return place.Name
}

// addArgument checks an argument, and reports whether each function in it is known.
func (k *Kernel) addArgument(i int, arg *value, param *gotype.Type) (known bool, err error) {
	if arg.Op != opNil && (arg.Op != opBoxed || !arg.Type.Known()) {
		k.args = append(k.args, unknown)
		return !holdsFunc(param), nil
	}
	offsets, err := k.block.Check(i, arg.Type)
	if err != nil {
		return false, err
	}
	if arg.Type.ID() == param.ID() {
		k.args = append(k.args, arg.Parts[0])
	} else {
		k.args = append(k.args, unknown) // its fields may be in another order
	}
	places := map[int64]*source.Place{}
	known = true
	arg.Parts[0].visit(arg.Type, 0, func(v *value, t *gotype.Type, offset int64) bool {
		if t.Kind == reflect.Func {
			places[offset] = v.Place
		}
		// Any other pointer than an array's is a function that the library assembles as it runs.
		known = known && (t.Kind != reflect.Pointer || t.Holds != nil)
		return true
	})
	for _, offset := range offsets {
		if places[offset] == nil {
			known = false
		} else {
			k.places.Funcs = append(k.places.Funcs, *places[offset])
		}
	}
	return known, nil
}

// isApplied reports whether a parameter of type t of a function of package array is compiled into kernels.
func isApplied(t *gotype.Type) bool {
	return t.Kind == reflect.Func && 1 <= t.Len && t.Len <= 4 && len(t.Parts) == t.Len+1
}

// setApplied makes k the kernel of package apply for a function.
func (k *Kernel) setApplied(fn *value) error {
	if fn.Op != opBoxed || fn.Parts[0].Op != opFunc {
		return ErrUnknown
	}
	if k.places.Funcs = []source.Place{*fn.Parts[0].Place}; !fn.Type.Known() {
		return ErrUnknown
	}
	thread := &gotype.Type{Kind: reflect.Struct, Package: module + "/kernel", PackageName: "kernel", Name: "Thread"}
	k.typ = &gotype.Type{Kind: reflect.Func, Len: len(fn.Type.Parts) + 2, Parts: []gotype.Part{{Type: thread}, {Type: fn.Type}}}
	k.places.Applies, k.places.Kernel = true, source.Place{Package: module + "/internal/launches/apply", Name: fmt.Sprint("Map", fn.Type.Len)}
	for _, element := range fn.Type.Parts {
		if err := core.CheckDescribedElement(element.Type); err != nil {
			return k.launch.mismatch(err)
		}
		k.places.Kernel.TypeArgs = append(k.places.Kernel.TypeArgs, element.Type)
		k.typ.Parts = append(k.typ.Parts, gotype.Part{Type: &gotype.Type{Kind: reflect.Slice, Parts: []gotype.Part{element}}})
	}
	k.args = slices.Repeat([]*value{unknown}, k.typ.Len-1)
	var err error
	k.block, err = core.Foresee("", k.typ)
	return err
}

// anySize stands for a size of the range that the source does not fix, and shows in no other way in a message.
const anySize = 12347

// setGrid takes a grid that is not known for one of one dimension, and groups that are not for the default.
func (k *Kernel) setGrid(v *value) error {
	group, known := unknown, true
	if v.Op == opGroup {
		group, known = v.Parts[1], false
	}
	for v.Op == opGroup {
		v = v.Parts[0]
	}
	switch {
	case v.Op == opRange && v.Parts[0].Op == opList:
		k.sizes = v.Parts[0].Parts
	case group.Op == opList:
		k.sizes = slices.Repeat([]*value{unknown}, len(group.Parts))
	default:
		k.sizes, known = []*value{unknown}, false
	}
	extent, fixed := numbers(k.sizes, anySize)
	grid := core.Range(extent)
	k.GroupKnown = known && (fixed || len(extent) == 1) // the default depends on the range
	if sizes, fixed := numbers(group.Parts, 0); group.Op == opList && fixed {
		grid, k.GroupKnown = grid.Group(sizes), true
	}
	if err := grid.Err(); err != nil {
		if _, fixed := numbers(k.sizes, 0); !fixed && strings.Contains(err.Error(), "2^47") {
			return ErrUnknown
		}
		return errors.New(strings.ReplaceAll(err.Error(), fmt.Sprint(anySize), "n"))
	}
	k.rank, _, k.group = grid.Shape()
	return nil
}

// numbers gives the values of a list, with another number for those that are not known, and whether all are.
func numbers(list []*value, otherwise int) (ns []int, fixed bool) {
	fixed = true
	for _, v := range list {
		if v.Op == opInt {
			ns = append(ns, int(v.N))
		} else {
			ns, fixed = append(ns, otherwise), false
		}
	}
	return ns, fixed
}

// ID is the same for kernels that compile to the same code.
func (k *Kernel) ID() string {
	id := fmt.Appendln(nil, k.rank, k.group, k.launch.initialising)
	for _, place := range append([]source.Place{k.places.Kernel}, k.places.Funcs...) {
		id = fmt.Appendln(id, place.Package, place.Name, place.At, place.Bound, place.InGeneric)
		for _, t := range append([]*gotype.Type{place.Receiver}, place.TypeArgs...) {
			if t != nil {
				id = fmt.Appendln(id, t.ID())
			}
		}
	}
	return string(id)
}

// InSmallGroups gives the kernel with groups of one subgroup.
func (k *Kernel) InSmallGroups() *Kernel {
	small := *k
	small.group = [...][3]int{{1, 1, ir.SubgroupSize}, {1, 4, 8}, {2, 4, 4}}[k.rank-1]
	return &small
}

// Compile checks the kernel and plans its launches on a target, which may be nil.
func (k *Kernel) Compile(t target.Target) (*compile.Program, error) {
	return k.session.New(compile.Request{ArgSize: k.block.Size(), Rank: k.rank, Group: k.group, Target: t}, k.places)
}
