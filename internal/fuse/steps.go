package fuse

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/core"
)

// These are the functions that a plan's composites call, besides those of the expression. They have no
// checks, as a view is valid by construction and a kernel keeps to the lengths of the bands.

//gander:unchecked
func quotient(i, n int) int { return i / n }

//gander:unchecked
func remainder(i, n int) int { return i % n }

func mirror(i, n int) int { return n - 1 - i }

func product(i, n int) int { return i * n }

func sum(i, j int) int { return i + j }

var (
	quotientStep  = core.FuncOf(quotient)
	remainderStep = core.FuncOf(remainder)
	mirrorStep    = core.FuncOf(mirror)
	productStep   = core.FuncOf(product)
	sumStep       = core.FuncOf(sum)
)

//gander:unchecked
func load[T any](data []T, i int) T { return data[i] }

//gander:unchecked
func store[T any](data []T, i int, v T) { data[i] = v }

// cell finds an element in the part of a tile's memory that begins at base.
//
//gander:unchecked
func cell[T any](memory []byte, base, i int) *T {
	var v T
	return (*T)(unsafe.Pointer(&memory[base+i*int(unsafe.Sizeof(v))]))
}

//gander:unchecked
func loadCell[T any](memory []byte, base, i int) T { return *cell[T](memory, base, i) }

//gander:unchecked
func storeCell[T any](memory []byte, base, i int, v T) { *cell[T](memory, base, i) = v }

// element is what code without type parameters needs to know of an element type.
type element struct {
	typ                              reflect.Type
	size                             int
	err                              error // why a device cannot hold it
	load, store, loadCell, storeCell core.Func
}

var elements sync.Map // from reflect.Type to *element

func elementOf[T any]() *element {
	t := reflect.TypeFor[T]()
	e, ok := elements.Load(t)
	if !ok {
		e, _ = elements.LoadOrStore(t, &element{
			typ:       t,
			size:      int(t.Size()),
			err:       core.CheckElement[T](),
			load:      core.FuncOf(load[T]),
			store:     core.FuncOf(store[T]),
			loadCell:  core.FuncOf(loadCell[T]),
			storeCell: core.FuncOf(storeCell[T]),
		})
	}
	return e.(*element)
}

// Type is the type of the elements of a node that has not failed.
func (n *Node) Type() reflect.Type { return n.elem.typ }
