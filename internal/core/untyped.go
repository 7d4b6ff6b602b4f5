package core

import "reflect"

// untypedArray is the type of an argument that stands for a slice or a view of any elements.
// Whoever passes one has checked them against the parameter.
var untypedArray = reflect.TypeFor[*Span]()

// ViewElem gives the element type of a parameter type that is a view, or nil.
func ViewElem(t reflect.Type) reflect.Type { return reflectOf(viewElem(reflected{t})) }

// IsPlain reports whether a type is made of numbers and booleans only.
func IsPlain(t reflect.Type) bool { return isPlain(reflected{t}) }

// Sizes gives what a valid grid was made from. The group is nil if it is the default.
func (g Grid) Sizes() (extent, group []int) {
	if g.group != defaultGroup(g.extent) {
		group = g.group[3-g.rank:]
	}
	return g.extent[3-g.rank:], group
}
