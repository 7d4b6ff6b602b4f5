package fuse

import (
	"fmt"
	"reflect"
	"slices"
)

// SetComponents makes n a view of the array of, with a last axis along the Ts that each of its elements consists of.
func SetComponents[T any](n, of *Node) { n.setComponents(of, elementOf[T]()) }

func (n *Node) setComponents(of *Node, part *element) {
	if of.Err != nil {
		n.Fail(of.Err)
		return
	}
	if part.size == 0 || !consistsOf(of.elem.typ, part.typ) {
		n.Fail(fmt.Errorf("gander: a %v does not consist of %v alone; take its parts with a Map", of.elem.typ, part.typ))
		return
	}
	count := of.elem.size / part.size
	if !n.set(stored, of.dev, part, append(slices.Clone(of.Shape), count)) {
		return
	}
	n.Buffer, n.Offset, n.Reach, n.Partial = of.Buffer, of.Offset, of.Reach*count, of.Partial
	if of.Strides != nil {
		for _, stride := range of.Strides {
			n.Strides = append(n.Strides, stride*count)
		}
		n.Strides = append(n.Strides, 1)
	}
}

// consistsOf reports whether every byte of a whole belongs to one of its parts.
func consistsOf(whole, part reflect.Type) bool {
	switch kind := whole.Kind(); {
	case whole == part:
		return true
	case kind == reflect.Complex64:
		return part.Kind() == reflect.Float32
	case kind == reflect.Complex128:
		return part.Kind() == reflect.Float64
	case kind == reflect.Array:
		return whole.Len() > 0 && consistsOf(whole.Elem(), part)
	case kind == reflect.Struct:
		for field := range whole.Fields() {
			if !consistsOf(field.Type, part) {
				return false
			}
		}
		return whole.NumField() > 0
	}
	return false
}
