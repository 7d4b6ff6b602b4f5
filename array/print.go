package array

import (
	"fmt"
	"io"
	"slices"

	"github.com/gander-gpu/gander/internal/arraytext"
	"github.com/gander-gpu/gander/internal/fuse"
)

// String reads the array and lays it out as NumPy's print does. Of more than 1000 elements it reads and
// shows only the first and last three along each axis. If reading fails, it gives the error's text.
func (a *Array[T]) String() string { return a.text("%v") }

// Format prints %v and %s as String does. Any other format, such as %.2f, is applied to each element.
func (a *Array[T]) Format(f fmt.State, verb rune) {
	if verb == 's' {
		verb = 'v'
	}
	_, _ = io.WriteString(f, a.text(fmt.FormatString(f, verb))) // package fmt keeps the error
}

func (a *Array[T]) text(format string) string {
	shape := fuse.NodeOf(a).Shape
	shown, err := a.view(func(l *layout) error {
		for axis, size := range slices.Backward(shape) {
			if arraytext.Shortens(shape, axis) {
				l.shape[axis] = arraytext.Edge
				l.insert(axis, 2, (size-arraytext.Edge)*l.strides[axis])
			}
		}
		return nil
	}).Read()
	if err != nil {
		return "<" + err.Error() + ">"
	}
	return arraytext.Arrange(shape, arraytext.Words(format, shown))
}
