package spirv

import "github.com/gander-gpu/gander/internal/ir"

// join is the block after a construct.
type join struct {
	label id
	edges [][]id // for each result, the value and the block of each Break
}

func (p *printer) begin(label id) {
	p.block = label
	p.body.add(opLabel, label)
}

// region prints blocks in the order of the text, in which each comes after those that dominate it.
// OpenCL's dialect asks for no more structure than that.
func (p *printer) region(body ir.Region) {
	for _, v := range body {
		if v.Pos != nil {
			p.pos = v.Source()
			p.markLine()
		}
		switch {
		case v.Op.IsConstruct():
			if p.construct(v); len(v.Breaks) == 0 {
				return
			}
		case v.Op == ir.Break:
			j := p.joins[v.Target]
			for i, result := range v.Target.Results {
				j.edges[i] = append(j.edges[i], p.as(v.Args[i], result), p.block)
			}
			p.body.add(opBranch, j.label)
		case v.Op == ir.Exit, v.Op == ir.Unreachable:
			p.body.add(opReturn)
		default:
			p.ids[v.ID] = p.instruction(v)
		}
	}
}

func (p *printer) construct(v *ir.Value) {
	j := &join{label: p.fresh(), edges: make([][]id, len(v.Results))}
	p.joins[v] = j
	switch v.Op {
	case ir.If:
		then, otherwise := p.fresh(), p.fresh()
		p.body.add(opBranchConditional, p.value(v.Args[0]), then, otherwise)
		p.begin(then)
		p.region(v.Body)
		p.begin(otherwise)
		p.region(v.Else)
	case ir.Loop:
		p.loop(v)
	default:
		p.region(v.Body)
	}
	if len(v.Breaks) > 0 {
		p.begin(j.label)
		for i, result := range v.Results {
			p.ids[result.ID] = p.compute(opPhi, p.typeOf(result), j.edges[i]...)
		}
	}
}

func (p *printer) loop(v *ir.Value) {
	first := make([]id, len(v.Params))
	for i, param := range v.Params {
		first[i] = p.as(v.Args[i], param)
	}
	end := v.Body.Last()
	if end.Op != ir.Continue {
		for i, param := range v.Params {
			p.ids[param.ID] = first[i]
		}
		p.region(v.Body)
		return
	}
	before, top := p.block, p.fresh()
	p.body.add(opBranch, top)
	p.begin(top)
	blanks := make([]int, len(v.Params)) // where each phi awaits the next round's value
	for i, param := range v.Params {
		p.ids[param.ID] = p.compute(opPhi, p.typeOf(param), first[i], before, 0, 0)
		blanks[i] = len(p.body) - 2
	}
	p.region(v.Body[:len(v.Body)-1])
	for i, param := range v.Params {
		next := p.as(end.Args[i], param)
		p.body[blanks[i]], p.body[blanks[i]+1] = next, p.block
	}
	p.body.add(opBranch, top)
}
