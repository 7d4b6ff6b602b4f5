package opt

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/gander-gpu/gander/internal/ir"
)

// maxTabulated bounds the instructions of one computation that are run 256 times at compile time.
const maxTabulated = 600

// byteFunction is all that a kernel computes from one loaded byte and nothing else.
type byteFunction struct {
	steps   ir.Region
	outputs []*ir.Value // those of its values that the rest of the kernel uses
}

// tabulate replaces each long computation on a single byte, such as arithmetic on an 8-bit float or a
// curve on a pixel, by a look-up among its 256 results. It pays above lookupCost instructions a result.
func tabulate(f *ir.Func, lookupCost int) *ir.Func {
	type lookup struct {
		input *ir.Value
		table *ir.Table
	}
	lookups := map[*ir.Value]lookup{}
	inputs, functions := findByteFunctions(f)
	for _, input := range inputs {
		fn := functions[input]
		if size := fn.steps.Size(); size <= lookupCost*len(fn.outputs) || size > maxTabulated {
			continue
		}
		for i, table := range fn.tables(f, input) {
			table.Number = 1<<32 + uint64(fn.outputs[i].ID)
			lookups[fn.outputs[i]] = lookup{input, table}
		}
	}
	if len(lookups) == 0 {
		return f
	}
	return ir.Rewrite(ir.Rewrite(f, func(r *ir.Rewriter, v *ir.Value) bool {
		r.Copy(v)
		for _, x := range append([]*ir.Value{v}, v.Results...) {
			if l, ok := lookups[x]; ok && !r.Dead() {
				size := int64(len(l.table.Data) / 256)
				r.Set(x, r.Load(x.Type, size, 0, r.Index(r.Global(l.table), r.Map(l.input), size)))
			}
		}
		return true
	}), nil)
}

func findByteFunctions(f *ir.Func) (inputs []*ir.Value, functions map[*ir.Value]*byteFunction) {
	functions = map[*ir.Value]*byteFunction{}
	inputOf, live := map[*ir.Value]*ir.Value{}, f.Live()
	var walk func(body ir.Region)
	walk = func(body ir.Region) {
		for _, v := range body {
			if !live[v.ID] {
				continue
			}
			if input := soleInput(v, inputOf); input != nil {
				functions[input].steps = append(functions[input].steps, v)
				for _, x := range append([]*ir.Value{v}, v.Results...) {
					inputOf[x] = input
				}
				continue
			}
			for _, a := range v.Args {
				if fn := functions[inputOf[a]]; fn != nil && a != inputOf[a] && !slices.Contains(fn.outputs, a) {
					fn.outputs = append(fn.outputs, a)
				}
			}
			if v.Op == ir.Load && v.Imm == 1 && v.Type == ir.I32 {
				inputs, inputOf[v], functions[v] = append(inputs, v), v, &byteFunction{}
			}
			walk(v.Body)
			walk(v.Else)
		}
	}
	walk(f.Body)
	return inputs, functions
}

// soleInput gives the byte on which alone an instruction depends, if it has no effect and always ends.
func soleInput(v *ir.Value, inputOf map[*ir.Value]*ir.Value) *ir.Value {
	var input *ir.Value
	var inside map[*ir.Value]bool
	if v.Op == ir.If || v.Op == ir.Block {
		inside = map[*ir.Value]bool{}
	}
	for w := range (ir.Region{v}).All() {
		constant := w.Op == ir.Load && w.Args[0].Object().Op == ir.Global
		if !w.Op.IsArithmetic() && !constant && w.Op != ir.If && w.Op != ir.Block && (w.Op != ir.Break || !inside[w.Target]) {
			return nil
		}
		for _, a := range w.Args {
			switch {
			case a.Op == ir.Const, a.Op == ir.Global, inside[a], a.Op == ir.Result && inside[a.Target]:
			case inputOf[a] == nil, input != nil && inputOf[a] != input:
				return nil
			default:
				input = inputOf[a]
			}
		}
		if inside != nil {
			inside[w] = true
		}
	}
	return input
}

// tables gives a table for each output, or none if they are not all numbers. The builder's folding
// does the arithmetic.
func (fn *byteFunction) tables(f *ir.Func, input *ir.Value) []*ir.Table {
	results := make([][256]uint64, len(fn.outputs))
	r := ir.NewRewriter(ir.NewBuilder(f.Name, f.Group), f)
	for _, v := range f.Body {
		if v.Op == ir.Global {
			r.Copy(v)
		}
	}
	for b := range 256 {
		r.Set(input, r.Int(ir.I32, int64(b)))
		r.Region(fn.steps)
		for i, output := range fn.outputs {
			x := r.Map(output)
			if x.Op != ir.Const || x.Type == ir.Ptr {
				return nil
			}
			results[i][b] = x.Imm
		}
	}
	tables := make([]*ir.Table, len(results))
	for i, values := range results {
		size := int(fn.outputs[i].Type.Size())
		if width := bits.Len64(slices.Max(values[:])); fn.outputs[i].Type == ir.I32 && width <= 16 {
			size = max(1, (width+7)/8)
		}
		tables[i] = &ir.Table{Name: "results"}
		for _, x := range values {
			tables[i].Data = append(tables[i].Data, binary.LittleEndian.AppendUint64(nil, x)[:size]...)
		}
	}
	return tables
}
