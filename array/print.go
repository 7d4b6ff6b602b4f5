package array

import (
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/gander-gpu/gander/internal/arraytext"
	"github.com/gander-gpu/gander/internal/fuse"
)

// String reads the array and lays it out as NumPy's print does. Of more than 1000 elements it reads and
// shows only the first and last three along each axis. If reading fails, it gives the error's text.
func (a *Array[T]) String() string { return text(fuse.NodeOf(a), "%v") }

// Format prints %v and %s as String does. Any other format, such as %.2f, is applied to each element.
func (a *Array[T]) Format(f fmt.State, verb rune) { format(fuse.NodeOf(a), f, verb) }

func format(n *fuse.Node, f fmt.State, verb rune) {
	if verb == 's' {
		verb = 'v'
	}
	_, _ = io.WriteString(f, text(n, fmt.FormatString(f, verb))) // package fmt keeps the error
}

func text(n *fuse.Node, format string) string {
	shown := new(fuse.Node)
	viewer{shown, n}.change(func(l *layout) error {
		for axis, size := range slices.Backward(n.Shape) {
			if arraytext.Shortens(n.Shape, axis) {
				l.shape[axis] = arraytext.Edge
				l.insert(axis, 2, (size-arraytext.Edge)*l.strides[axis])
			}
		}
		return nil
	})
	var elements reflect.Value
	err := inOrder(shown, func(shown *fuse.Node) error {
		elements = reflect.MakeSlice(reflect.SliceOf(shown.Type()), shown.Len(), shown.Len())
		return readInto(shown, elements.UnsafePointer(), shown.Len())
	})
	if err != nil {
		return "<" + err.Error() + ">"
	}
	return arraytext.Arrange(n.Shape, arraytext.Words(format, elements))
}
