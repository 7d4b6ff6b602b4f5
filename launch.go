package gander

import (
	"embed"

	"github.com/gander-gpu/gander/internal/core"
	"github.com/gander-gpu/gander/internal/registry"
)

// Register lets kernels be made of, and call, the functions of the package that calls it.
// The source must be all of that package's files, embedded by `//go:embed *.go`. Call it from an init function.
//
//go:noinline
func Register(source embed.FS) { registry.Add(registry.Caller(1), source) }

// A Grid is a range of work items, divided into groups. The items of a group can share memory and wait
// for each other. If a grid is not valid, [Launch] says why.
type Grid core.Grid

// Range makes a grid of exactly the given 1, 2 or 3 sizes, with the last one innermost, and at most
// 2^47 items. Its groups have 256 items, in a shape that depends on the sizes and not on the device.
func Range(sizes ...int) Grid { return Grid(core.Range(sizes)) }

// Group gives the grid with groups of the given shape, which has as many sizes as the range and at most
// 1024 items. It need not divide the range: items past the end do not run.
func (g Grid) Group(sizes ...int) Grid { return Grid(core.Grid(g).Group(sizes)) }

// Launch runs kernel once for each item of grid. It may return before the items have run.
//
// The kernel is a function of a registered package that takes a [kernel.Thread] and then args, returns
// nothing, and captures no variables. Each argument has its parameter's type, except that:
//
//   - a slice parameter takes an [array.Array] of its element type;
//   - a struct or array parameter that holds slices takes one with the same field names or length, which
//     holds such arrays in their place.
//
// A function argument must meet the same conditions as the kernel, and is compiled into it.
// Together the arguments may take 16 KiB.
//
// Code that no device can run gives a [*CompileError], before anything runs. A panic in an item is not
// returned by Launch, but as a [*PanicError] by [Device.Sync] and by reading an array that the launch could write.
func Launch(dev *Device, grid Grid, kernel any, args ...any) error {
	return dev.core().Launch(core.Grid(grid), kernel, args)
}
