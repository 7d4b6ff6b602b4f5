package refusaltest

import (
	"slices"
	"testing"

	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/refusaltest/partial"
	"github.com/gander-gpu/gander/internal/refusaltest/unregistered"
)

const (
	allocates = "it allocates; use a fixed-size array or kernel.Shared"
	aMap      = "cannot use a map: it needs Go's runtime; use a slice or an array"
	aChannel  = "cannot use a channel: it needs Go's scheduler; use kernel.Shared and Barrier, or atomics"
	unfixed   = "cannot call kernel.Printf with a format or a list of operands that is not fixed; write them out in the call"
)

func TestLanguage(t *testing.T) {
	checkRefusals(t, []refusal{
		{appends, "«= len(^append(x, 1))»: kernel appends cannot call append: " + allocates},
		{makes, "«make([]int, 2)) }»: kernel makes cannot call make: " + allocates},
		{news, "«new(int)»: kernel news cannot call new: " + allocates},
		{makesMap, "«make(map»: kernel makesMap " + aMap},
		{writesMap, "«map[int]bool{»: kernel writesMap " + aMap},
		{indexesMap, "«(nil)^[1]»: kernel indexesMap " + aMap},
		{measuresMap, "«len^(map[bool]»: kernel measuresMap " + aMap},
		{deletes, "«delete(map»: kernel deletes " + aMap},
		{makesChannel, "«make(chan int)»: kernel makesChannel " + aChannel},
		{receives, "«<-(chan int)»: kernel receives " + aChannel},
		{sends, "«(chan<- int)»: kernel sends " + aChannel},
		{closes, "«close((chan»: kernel closes " + aChannel},
		{selects, "«select {}»: kernel selects " + aChannel},
		{rangesOverChannel, "«range ^numbers»: kernel rangesOverChannel " + aChannel},
		{starts, "«{ ^go clear»: kernel starts cannot start a goroutine: a device has no scheduler; launch more items instead"},
		{defers, "«defer clear»: kernel defers cannot defer: a panic stops an item at once, so the call might not run; call it before each return"},
		{recovers, "«recover()»: kernel recovers cannot call recover: a panic always stops its item; test for the fault beforehand"},
		{prints, "«println(x»: kernel prints cannot call println: it needs Go's runtime; use kernel.Printf"},
		{joins, `«+ "c"»: kernel joins cannot join strings: it allocates; pass the parts to kernel.Printf`},
		{encodes, "«string^(rune»: kernel encodes cannot convert rune to string: it allocates; index the string, or use an array of bytes"},
		{decodes, "«[]byte^(»: kernel decodes cannot convert string to []byte: it allocates; index the string, or use an array of bytes"},
		{addresses, "«uintptr^(»: kernel addresses cannot convert between pointers and integers: a device has several kinds of memory; use unsafe.Add"},
		{sharesSlices, "«[[]int]^(»: kernel sharesSlices cannot keep a []int in shared memory: it holds addresses, which mean nothing to other items; keep indices"},
		{shufflesSlice, "«Shuffle^(»: kernel shufflesSlice cannot shuffle a []int: it holds addresses, which mean nothing to other items; shuffle indices"},
		{choosesFormat, `«kernel.Printf(t, "%d%d"»: kernel choosesFormat ` + unfixed},
		{spreads, `«kernel.Printf(t, "%d",»: kernel spreads ` + unfixed},
		{formatsSlice, `«kernel.Printf(t, "%v"»: kernel formatsSlice cannot format a []int with kernel.Printf; pass its booleans, numbers and strings one by one`},
		{printsByValue, "«:= ^kernel.Printf»: kernel printsByValue cannot use kernel.Printf as a value: its format must be known where it is called; call it by name"},
		{panicsWithSlice, "«panic^(x)»: kernel panicsWithSlice cannot panic with a []int; use a string, a number, a small struct of them, or fmt.Sprintf"},
		{usesMisspelt, "«misspelt(1)»: kernel usesMisspelt cannot call misspelt: unknown directive //gander:fast; there are //gander:fastmath and //gander:unchecked"},
	})
}

func TestCallPaths(t *testing.T) {
	checkRefusals(t, []refusal{
		{outermost, "«append(x, x...)»: kernel outermost cannot call append: " + allocates +
			"\n\tin accumulator.middle.func1, called at «+ inner^()»\n\tin accumulator.middle, called at «.middle^(x)»"},
		{callsBack, "«new(b)»: kernel callsBack cannot call new: " + allocates + "\n\tin callsBack.func1, called at «GroupReduce^(»"},
	})
}

func TestSourceOutOfReach(t *testing.T) {
	const (
		here     = "package github.com/gander-gpu/gander/internal/refusaltest/"
		standard = "of the standard library, kernels may use cmp, iter, math, math/bits, math/cmplx, slices, unsafe"
		register = here + "unregistered is not registered; add to it:\n\t//go:embed *.go\n\tvar source embed.FS\n\tfunc init() { gander.Register(source) }" +
			"\n\tor, if it is not yours to edit, run: gander bundle github.com/gander-gpu/gander/internal/refusaltest/unregistered"
		leftOut = "is not in the registered source of " + here + "partial; embed all its files with //go:embed *.go"
	)
	checkRefusals(t, []refusal{
		{usesFmt, "«fmt.Println(x[0])»: kernel usesFmt cannot use fmt.Println: package fmt is not available in kernels; print with kernel.Printf (" + standard + ")"},
		{usesStrconv, "«strconv.Itoa»: kernel usesStrconv cannot use strconv.Itoa: package strconv is not available in kernels; " + standard},
		{usesRand, "«rand.IntN»: kernel usesRand cannot use rand.IntN: package math/rand/v2 is not available in kernels; " +
			"pass a Key of Gander's package random, and draw from key.Stream(t.Index())"},
		{usesAtomic, "«atomic.LoadInt64»: kernel usesAtomic cannot use atomic.LoadInt64: package sync/atomic is not available in kernels; " +
			"use kernel.AtomicAdd and its kin, or t.Barrier"},
		{usesOS, "«len(^os.Args) }»: kernel usesOS cannot use os.Args: package os is not available in kernels; " + standard},
		{usesField, "«var t timed»: kernel usesField cannot use type refusaltest.timed: package time is not available in kernels; " + standard},
		{usesBessel, "«math.J0»: kernel usesBessel cannot use math.J0: it is not available in kernels; write it in Go, or compute it on the host"},
		{usesOutsider, "«unregistered.Double»: kernel usesOutsider cannot use unregistered.Double: " + register},
		{usesPromoted, "«(&located{})»: kernel usesPromoted cannot use (&located{}).Sum: " + register},
		{unregistered.Clear, register},
		{usesLeftOut, "partial.go:19:36: kernel usesLeftOut cannot use double: it " + leftOut + "\n\tin Quadruple, called at «Quadruple^(»"},
		{partial.Clear, "Clear " + leftOut},
		{capturing(1, 2)[0], "«*= ^scale»: capturing.func1 captures the host variable scale; pass it as an argument"},
		{capturing(1, 2)[1], "«scale + offset»: capturing.func2 captures the host variables scale, offset; pass them as arguments"},
		{filler{}.fill, "the method value filler.fill holds its receiver in host memory; use a method expression, and pass the receiver as an argument"},
		{hidesType[int], "«func hidesType»: hidesType uses the type parameter T, which its signature does not reveal; give it a parameter whose type mentions T"},
	})
}

func TestOnlyReachableCodeIsRefused(t *testing.T) {
	for _, kernel := range []any{foldsAway, sharesAroundGoto} {
		launchEverywhere(t, kernel, func(device string, x *array.Array[int], err error) {
			if got, _ := x.Read(); err != nil || !slices.Equal(got, []int{13, 2, 3}) {
				t.Errorf("on %s: got %v, %v", device, got, err)
			}
		})
	}
}
