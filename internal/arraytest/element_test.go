package arraytest

import (
	"fmt"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/testdevice"
	"github.com/gander-gpu/gander/kernel"
)

type labelled struct {
	weight float32
	parts  [2]struct{ label fmt.Stringer }
}

//gander:novet as the errors are wanted
func TestElementsThatNoDeviceHolds(t *testing.T) {
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		const rule = ": its elements must be numbers, booleans, or structs and arrays of them; "
		for want, err := range map[string]error{
			"gander: a device cannot hold arraytest.labelled, whose field parts.label has the type fmt.Stringer" + rule +
				"store a number for the kind, and let the kernel choose by that": array.From(dev, []labelled{{weight: 1, parts: [2]struct{ label fmt.Stringer }{}}}).Err(),
			"gander: a device cannot hold []int" + rule +
				"use a fixed-size array, another axis, or a start and an end in a second array": array.From(dev, [][]int{{1}}).Err(),
			"gander: argument 1 of kernel arraytest.takesPointers: a device cannot hold *int" + rule +
				"store the value, or an index": gander.Launch(dev, gander.Range(1), takesPointers, array.Zeros[*int](dev, 1)),
		} {
			if err == nil || err.Error() != want {
				t.Errorf("got the error\n%v, want\n%s", err, want)
			}
		}
	})
}

func takesPointers(kernel.Thread, []*int) {}
