package datafile

import (
	"fmt"
	"math"
	"slices"

	"github.com/gander-gpu/gander/internal/fuse"
)

// MaxRank is the most axes that an array in a file may have. It is NumPy's limit.
const MaxRank = 64

// Layout is how an array lies in a file.
type Layout struct {
	Type    Type
	Shape   []int
	Fortran bool // the first axis varies fastest
}

// Info describes an array in a file.
type Info struct {
	Name  string
	Type  string
	Shape []int
}

// Info describes the layout to a user.
func (l Layout) Info(name string) Info {
	return Info{Name: name, Type: l.Type.String(), Shape: append([]int{}, l.Shape...)}
}

// Size gives the number of bytes of the elements.
func (l Layout) Size() (int, error) {
	switch {
	case len(l.Shape) > MaxRank:
		return 0, fmt.Errorf("the shape has %d axes, and at most %d are allowed", len(l.Shape), MaxRank)
	case slices.ContainsFunc(l.Shape, func(n int) bool { return n < 0 }):
		return 0, fmt.Errorf("the shape %v has a negative size", l.Shape)
	case slices.Contains(l.Shape, 0):
		return 0, nil
	}
	size := l.Type.Size
	for _, n := range l.Shape {
		if size > math.MaxInt/n {
			return 0, fmt.Errorf("the header promises more than any file holds: the shape %v is too large", l.Shape)
		}
		size *= n
	}
	return size, nil
}

func count(shape []int) int { return fuse.Count(shape) }
