// Package stranger is not registered.
package stranger

func Triple(x int) int { return 3 * x }

func Inlined() func(int) int { return func(x int) int { return x + 71 } }

func Same[T any](x T) T { return x }

type Node struct {
	Next  *Node
	value float32
}

func (n Node) Value() float32 { return n.value }
