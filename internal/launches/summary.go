package launches

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/gander-gpu/gander/internal/gotype"
)

// use is a launch, or a function given to package array, in terms of the parameters of a function.
type use struct {
	// Call lists the grid, the kernel and the list of arguments. Of a function given to array, it has only
	// the second.
	Call      *value
	Applied   bool
	Tested    bool   // by gandertest.Launch, which takes the host's data and has checks of its own
	Origin    string // tells apart the calls of Launch and of array's functions
	Depth     int    // how many wrappers lie between
	Certainty certainty
	// Branched says that the function launches something else on another path, so that which values
	// lead here cannot be told.
	Branched bool

	pos token.Pos // of the call, in the function
}

const (
	gridPart = iota
	kernelPart
	argsPart
)

// open reports whether the callers of a function may know more of a use.
func (u use) open() bool { return u.Call.needsCaller() || u.Call.find((*value).generic) != nil }

// summary is the fact about a function that its callers need.
type summary struct {
	Uses   []use // that are open
	Result *value
}

func (*summary) AFact() {}

func (*summary) String() string { return "leads to a launch" }

// mostUses bounds the uses that a function passes on to its callers.
const mostUses = 256

// finder follows the values of one package.
type finder struct {
	gotype.Describer
	pass     *analysis.Pass
	silences Silences

	funcs       []*ssa.Function // those that the package declares, its initialiser and its literals
	globalUsers map[ssa.Value][]ssa.Instruction
	captured    map[*ssa.FreeVar]ssa.Value
	literals    map[token.Position]*ssa.Function

	values, contents map[ssa.Value]*value
	uses             map[*ssa.Function][]use
	results          map[*ssa.Function]*value
}

func newFinder(pass *analysis.Pass) *finder {
	f := &finder{
		pass: pass, silences: findSilences(pass),
		globalUsers: map[ssa.Value][]ssa.Instruction{}, captured: map[*ssa.FreeVar]ssa.Value{}, literals: map[token.Position]*ssa.Function{},
		values: map[ssa.Value]*value{}, contents: map[ssa.Value]*value{}, uses: map[*ssa.Function][]use{}, results: map[*ssa.Function]*value{},
	}
	f.Describer = gotype.Describer{Fset: pass.Fset, Holds: elementsOf, InGeneric: f.inGeneric}

	// The analyzer buildssa would do this for every package, those of the standard library too.
	prog := ssa.NewProgram(pass.Fset, 0)
	for _, imported := range pass.Pkg.Imports() {
		prog.CreatePackage(imported, nil, nil, true)
	}
	pkg := prog.CreatePackage(pass.Pkg, pass.Files, pass.TypesInfo, false)
	pkg.Build()
	f.add(pkg.Func("init"))
	for decl := range declaredFuncs(pass) {
		f.add(prog.FuncValue(pass.TypesInfo.Defs[decl.Name].(*types.Func)))
	}
	return f
}

// add indexes a function and the literals in it.
func (f *finder) add(fn *ssa.Function) {
	f.funcs = append(f.funcs, fn)
	for instruction := range instructions(fn) {
		for _, operand := range instruction.Operands(nil) {
			if global, ok := (*operand).(*ssa.Global); ok {
				f.globalUsers[global] = append(f.globalUsers[global], instruction)
			}
		}
		if closure, ok := instruction.(*ssa.MakeClosure); ok && closure.Fn.Parent() != nil {
			for i, free := range closure.Fn.(*ssa.Function).FreeVars {
				f.captured[free] = closure.Bindings[i]
			}
		}
	}
	for _, literal := range fn.AnonFuncs {
		f.add(literal)
	}
}

func (f *finder) inGeneric(pos token.Pos) bool {
	return slices.ContainsFunc(f.funcs, func(fn *ssa.Function) bool {
		return fn.TypeParams().Len() > 0 && fn.Syntax().Pos() <= pos && pos < fn.Syntax().End()
	})
}

// elementsOf knows an array on a device as a launch does, by the method that core.Elements gives its first field.
func elementsOf(t *types.Pointer) types.Type {
	s, ok := t.Elem().Underlying().(*types.Struct)
	if !ok || s.NumFields() == 0 {
		return nil
	}
	if _, ok := s.Field(0).Type().Underlying().(*types.Struct); !ok {
		return nil
	}
	method, _, _ := types.LookupFieldOrMethod(s.Field(0).Type(), false, corePackage, "elem")
	if method, ok := method.(*types.Func); ok {
		return method.Signature().Recv().Type().(*types.Named).TypeArgs().At(0)
	}
	return nil
}

var corePackage = types.NewPackage(module+"/internal/core", "core")

// callee gives the function that a call is sure to call, or nil.
func (f *finder) callee(call *ssa.CallCommon) *ssa.Function {
	if fn := call.StaticCallee(); fn != nil || call.IsInvoke() {
		return fn
	}
	// A literal in a variable has type parameters in common only with the function that it is in.
	if v := f.follow(call.Value); v.Op == opFunc && v.Place.Package == f.pass.Pkg.Path() {
		if fn := f.literals[v.Place.At]; fn != nil && (fn.TypeParams().Len() == 0 || outermost(fn) == outermost(call.Value.Parent())) {
			return fn
		}
	}
	return nil
}

func outermost(fn *ssa.Function) *ssa.Function {
	for fn != nil && fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn
}

// declaration gives the function as it is written: generic, if fn is an instance. It is nil for the
// wrappers that stand for methods, whose parameters are not the method's.
func declaration(fn *ssa.Function) *ssa.Function {
	switch {
	case fn == nil, strings.HasSuffix(fn.Name(), "$bound"), strings.HasSuffix(fn.Name(), "$thunk"):
		return nil
	case fn.Parent() == nil && fn.Origin() != nil:
		return fn.Origin()
	}
	return fn
}

func fullName(fn *ssa.Function) string {
	if fn = declaration(fn); fn == nil || fn.Object() == nil {
		return ""
	}
	return fn.Object().(*types.Func).FullName()
}

// imported gives the summary of a function of another package, and false for one of this package.
func (f *finder) imported(fn *ssa.Function) (s summary, foreign bool) {
	obj := fn.Object()
	if foreign = obj != nil && obj.Pkg() != f.pass.Pkg; foreign && obj.Pkg() != nil {
		f.pass.ImportObjectFact(obj, &s)
	}
	return s, foreign
}

// bind puts a call's arguments into a value that is in terms of its callee's parameters.
func (f *finder) bind(v *value, callee *ssa.Function, args []ssa.Value) *value {
	id := declaration(callee).String()
	return v.rewrite(f.typeArgs(callee), func(v *value) *value {
		if v.Op == opParam && v.ID == id {
			return f.follow(args[v.N])
		}
		return nil
	}).bounded()
}

// resultOf gives what a function returns, or nil.
func (f *finder) resultOf(fn *ssa.Function) *value {
	if fn = declaration(fn); fn == nil {
		return nil
	} else if s, foreign := f.imported(fn); foreign {
		return s.Result
	} else if known, begun := f.results[fn]; begun {
		return known
	}
	f.results[fn] = nil
	var alternatives []*value
	level := sure
	for instruction := range instructions(fn) {
		if ret, ok := instruction.(*ssa.Return); ok && ret.Block() != fn.Recover {
			result := listOf(f.followAll(ret.Results)...)
			if len(ret.Results) == 1 {
				result = result.Parts[0]
			}
			if alternatives = append(alternatives, result); len(alternatives) > 1 {
				level = max(level, mixed)
			}
			level = max(level, reached(ret.Block()))
		}
	}
	f.results[fn] = build(value{Op: opChoice, ID: fn.String() + " result", N: int64(level)}, alternatives...)
	return f.results[fn]
}

// usesIn lists the uses of the calls in a function, and not in its literals.
func (f *finder) usesIn(fn *ssa.Function) []use {
	if known, begun := f.uses[fn]; begun {
		return known
	}
	f.uses[fn] = nil
	var uses []use
	var blocks []*ssa.BasicBlock // of each use
	for instruction := range instructions(fn) {
		if call, ok := instruction.(ssa.CallInstruction); ok {
			for _, u := range f.usesAt(call.Common()) {
				u.pos, u.Certainty = call.Common().Pos(), max(u.Certainty, reached(call.Block()))
				if f.silences.Cover(u.pos) {
					u.Certainty = doubtful
				}
				uses, blocks = append(uses, u), append(blocks, call.Block())
			}
		}
	}
	for i, b := range blocks {
		apart := func(other *ssa.BasicBlock) bool { return !b.Dominates(other) && !other.Dominates(b) }
		uses[i].Branched = uses[i].Branched || slices.ContainsFunc(blocks, apart)
	}
	f.uses[fn] = uses
	return uses
}

func (f *finder) usesAt(call *ssa.CallCommon) []use {
	callee := f.callee(call)
	if declaration(callee) == nil {
		return nil
	}
	origin := f.pass.Pkg.Path() + " " + gotype.Position(f.Fset, call.Pos()).String()
	if name := fullName(callee); name == module+".Launch" || name == module+"/gandertest.Launch" {
		return []use{{Call: listOf(f.followAll(call.Args[1:])...), Origin: origin, Tested: name != module+".Launch"}}
	}
	var uses []use
	if obj := callee.Object(); obj != nil && obj.Exported() && obj.Pkg() != nil && obj.Pkg().Path() == module+"/array" {
		for _, arg := range call.Args {
			if t := f.Describe(arg.Type()); isApplied(t) {
				uses = append(uses, use{Call: listOf(unknown, box(t, f.follow(arg)), unknown), Applied: true, Origin: origin})
			}
		}
		return uses
	}
	for _, u := range f.passedOn(declaration(callee)) {
		u.Depth++
		if u.Call = f.bind(u.Call, callee, call.Args); u.Branched {
			u.Certainty = max(u.Certainty, mixed)
		}
		if u.Call.Op == opList {
			uses = append(uses, u)
		}
	}
	return uses
}

// passedOn lists the uses, in a function and in its literals, of which a caller may know more.
func (f *finder) passedOn(fn *ssa.Function) []use {
	if s, foreign := f.imported(fn); foreign {
		return s.Uses
	}
	uses := slices.Clone(f.usesIn(fn))
	for _, literal := range fn.AnonFuncs {
		for _, u := range f.passedOn(literal) {
			u.Call = u.Call.rewrite(nil, func(v *value) *value {
				if v.Op == opParam && v.ID == literal.String() {
					return unknown
				}
				return nil
			})
			uses = append(uses, u)
		}
	}
	uses = slices.DeleteFunc(uses, func(u use) bool { return !u.open() })
	return uses[:min(len(uses), mostUses)]
}

// export records what other packages need to know of this one's functions. Gander's own kernels are
// not a user's concern, so its packages tell only of the functions that are given to them.
func (f *finder) export() {
	own := strings.HasPrefix(f.pass.Pkg.Path(), module+"/")
	for _, fn := range f.funcs {
		if fn.Object() == nil || !fn.Object().Exported() {
			continue
		}
		s := summary{Uses: slices.DeleteFunc(f.passedOn(fn), func(u use) bool {
			return own && !u.Call.Parts[kernelPart].needsCaller() && !u.Call.Parts[argsPart].needsCaller()
		})}
		if mayLead(fn.Signature.Results()) && f.resultOf(fn).Op != opUnknown {
			s.Result = f.resultOf(fn)
		}
		if len(s.Uses) > 0 || s.Result != nil {
			f.pass.ExportObjectFact(fn.Object(), &s)
		}
	}
}
