package interval

import "encoding/binary"

// Ref names a node of a program.
type Ref int32

// Node is one step of a program.
type Node struct {
	Op    Op
	X, Y  Ref
	Value Interval
}

// Program is a list of nodes, each of which uses only earlier ones.
type Program []Node

// Run works out every node for a block of arguments. It appends the results to values[:0].
func (p Program) Run(args []byte, values []Interval) []Interval {
	values = values[:0]
	for i := range p {
		n := &p[i]
		x := n.Value
		switch n.Op {
		case Const:
		case Arg32:
			x = Exactly(int64(int32(binary.LittleEndian.Uint32(args[x.Lo:]))))
		case Arg64:
			x = Exactly(int64(binary.LittleEndian.Uint64(args[x.Lo:])))
		default:
			x = n.Op.apply(values[n.X], values[n.Y])
		}
		values = append(values, x)
	}
	return values
}

// Inputs lists the offsets of the 8-byte words of the arguments that p reads.
func (p Program) Inputs() []int {
	var offsets []int
	for _, n := range p {
		if n.Op == Arg32 || n.Op == Arg64 {
			offsets = append(offsets, int(n.Value.Lo)&^7)
		}
	}
	return offsets
}

// Builder makes a program. It works out at once what does not depend on the arguments.
type Builder struct {
	nodes Program
	known map[Node]Ref
}

func (b *Builder) add(n Node) Ref {
	ref, ok := b.known[n]
	if !ok {
		if b.known == nil {
			b.known = map[Node]Ref{}
		}
		ref = Ref(len(b.nodes))
		b.nodes, b.known[n] = append(b.nodes, n), ref
	}
	return ref
}

// Const adds a fixed interval.
func (b *Builder) Const(x Interval) Ref { return b.add(Node{Value: x}) }

// Int adds a fixed number.
func (b *Builder) Int(n int64) Ref { return b.Const(Exactly(n)) }

// Arg adds an argument; op is Arg32 or Arg64.
func (b *Builder) Arg(op Op, offset int64) Ref { return b.add(Node{Op: op, Value: Exactly(offset)}) }

// Fixed gives the value of a node that does not depend on the arguments.
func (b *Builder) Fixed(r Ref) (Interval, bool) { return b.nodes[r].Value, b.nodes[r].Op == Const }

// Is reports whether a node is always x.
func (b *Builder) Is(r Ref, x Interval) bool { return b.nodes[r] == Node{Value: x} }

// Op adds an operation. One with a single operand takes it twice.
func (b *Builder) Op(op Op, x, y Ref) Ref {
	p, fixedX := b.Fixed(x)
	q, fixedY := b.Fixed(y)
	switch {
	case fixedX && fixedY:
		return b.Const(op.apply(p, q))
	case (op == Add || op == Sub || op == Union) && (b.Is(x, Any64) || b.Is(y, Any64)):
		return b.Const(Any64)
	case x == y && (op == Union || op == Min || op == Max), (op == Add || op == Sub) && b.Is(y, False):
		return x
	}
	return b.add(Node{Op: op, X: x, Y: y})
}

// Not negates a boolean.
func (b *Builder) Not(x Ref) Ref {
	if n := b.nodes[x]; n.Op == Sub && b.Is(n.X, True) {
		return n.Y
	}
	return b.Op(Sub, b.Const(True), x)
}

// All adds a boolean that is True if all the given ones are.
func (b *Builder) All(conditions ...Ref) Ref {
	all := b.Const(True)
	for _, c := range conditions {
		switch _, fixed := b.Fixed(c); {
		case b.Is(c, True):
		case fixed:
			return b.Const(Either)
		case b.Is(all, True):
			all = c
		default:
			all = b.Op(Min, all, c)
		}
	}
	return all
}

// Finish gives the program that computes the outputs and nothing else, and their names in it.
func (b *Builder) Finish(outputs []Ref) (Program, []Ref) {
	var p Program
	names := map[Ref]Ref{}
	var keep func(r Ref) Ref
	keep = func(r Ref) Ref {
		name, ok := names[r]
		if !ok {
			n := b.nodes[r]
			if n.Op > Arg64 {
				n.X, n.Y = keep(n.X), keep(n.Y)
			}
			name = Ref(len(p))
			p, names[r] = append(p, n), name
		}
		return name
	}
	renamed := make([]Ref, len(outputs))
	for i, r := range outputs {
		renamed[i] = keep(r)
	}
	return p, renamed
}
