package refusaltest

import (
	"errors"
	"strings"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
)

func TestLimits(t *testing.T) {
	const (
		recursion = "cannot recurse here to a depth that constants do not keep small: only a declared function that is called by its name gets a stack; call it so, or write a loop"
		collects  = "cannot collect addresses, closures or interface values from the rounds of a loop in an array, a chain or a captured variable: " +
			"that allocates; keep copies or indices, or declare the variable before the loop"
		looped = "cannot call kernel.Shared in a loop: a group's memory is set aside once; call it before the loop"
	)
	checkRefusals(t, []refusal{
		{waitsInRecursion, "«t.Barrier^()»: kernel waitsInRecursion cannot wait for other items, or call kernel.Shared, in a recursion whose depth constants do not keep small; " +
			"do that outside it, or write a loop\n\tin meetRepeatedly, called at «meetRepeatedly^(t, x[0])»"},
		{lendsFrame, "«var ^below»: kernel lendsFrame cannot use an array, or the address of a variable, both before and after a recursive call in the function that declares it; " +
			"declare it outside the recursion, or keep plain values\n\tin countBelow, called at «countBelow^(&x[0]»"},
		{recursesByClosure, "«walk^(x[i])»: kernel recursesByClosure " + recursion + "\n\tin recursesByClosure.func1, called at «walk^(0)»"},
		{branchesByClosure, "«count^(n-1)»: kernel branchesByClosure " + recursion + "\n\tin branchesByClosure.func1, called at «count^(x[0])»"},
		{collectsAddresses, "«current :=»: kernel collectsAddresses " + collects},
		{prepends, "«first := link»: kernel prepends " + collects},
		{linksForward, "«last := link»: kernel linksForward " + collects},
		{sharesInLoop, "«(t, 4)»: kernel sharesInLoop " + looped},
		{sharesInGoto, "«(t, 5)»: kernel sharesInGoto " + looped},
		{sharesByData, "«(t, x[2])»: kernel sharesByData cannot size shared memory by a value that is not known at launch; " +
			"compute the length with +, -, *, /, %, shifts, min and max from arguments, lengths and the sizes of the range and the group"},
		{mixesAtomics, "«AtomicAdd^(»: kernel mixesAtomics cannot use an atomic on what may be either an item's own variable or memory that items share; " +
			"choose between them before taking the address"},
		{hoards, "«var hoard»: kernel hoards cannot give each item more than 256 KiB of arrays; pass a slice of device memory, with a part for each item"},
	})
}

// At which call a kernel passes these limits depends on how well it has been simplified.
func TestLimitsOfInlining(t *testing.T) {
	for _, r := range []refusal{
		{nests, "kernel nests cannot nest calls more than 200 deep; call fewer levels of functions"},
		{swells, "kernel swells grows past 200000 instructions, as every call is inlined; make repeated calls in a loop, or split the kernel"},
	} {
		launchEverywhere(t, r.kernel, func(device string, _ *array.Array[int], err error) {
			e, ok := errors.AsType[*gander.CompileError](err)
			if !ok || e.Reason != r.text || e.File != "limit_kernels_test.go" || len(e.Path) == 0 || strings.Count(e.Error(), "\n") > 17 {
				t.Errorf("on %s:\n got %v\nwant %s, with a short path", device, err, r.text)
			}
		})
	}
}

//gander:novet as the errors are wanted
func BenchmarkLimits(b *testing.B) {
	for name, kernel := range map[string]any{
		"recursion": lendsFrame, "closure": recursesByClosure, "branching": branchesByClosure,
		"nesting": nests, "growth": swells,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				dev, _ := gander.Open("go")
				if gander.Launch(dev, gander.Range(1), kernel, array.Zeros[int](dev, 1)) == nil || dev.Close() != nil {
					b.Fatal("not refused, or not closed")
				}
			}
		})
	}
}
