package trial

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/internal/alike"
	"github.com/gander-gpu/gander/internal/interp"
	"github.com/gander-gpu/gander/internal/ir"
)

// raceRounds bounds the search for a race, which takes memory for each place that is accessed.
const raceRounds = 1 << 23

// Judge runs the computation on a device, and compares its outcome with want, that of the reference.
// A difference is no failure where Gander's rules allow it:
//
//   - Where Go itself leaves the rules, by its own math.Exp or by fusing a*b+c, the interpreter takes its place.
//   - After fast math, atomic sums of floats and tensor cores, half of each float's digits may be off.
func (c *Case) Judge(dev *gander.Device, want Outcome) Verdict {
	if want.Panic != nil {
		// Without its checks, the kernel would go on to wreck the process.
		if look := c.Look(dev, Probe{}); errors.Is(look.Stopped, interp.ErrStrays) {
			return verdict(Unsafe, "the kernel panics in Go, and cannot be run on %s: %v", dev.Name(), look.Stopped)
		}
	}
	got, exact := c.Run(dev), Comparison{Got: dev.Name(), Want: Reference, Leeway: alike.Leeway{Tolerance: c.Tolerance}}
	v := exact.Differ(got, want)
	if v.Kind == "" || v.Kind == Failed {
		return v
	}
	look := c.Look(dev, Probe{GoMath: true})
	reason := ""
	if look.GoMathAt != nil && exact.Differ(look.Outcome, want).Kind == "" {
		reason = "calls Go's own math functions, as at " + line(look.GoMathAt)
	} else if look.Product != nil && goFuses() {
		reason = "fuses a*b+c on this processor, as it may at " + line(look.Product)
	}
	if reason != "" {
		if own := c.Look(dev, Probe{}); own.Err == nil {
			want, exact.Want = own.Outcome, "interpreter"
			reason = fmt.Sprintf("the interpreter stands in for %s, which %s", Reference, reason)
			if v = exact.Differ(got, want); v.Kind == "" {
				return verdict("", "%s agrees; %s", dev.Name(), reason)
			}
			reason = "\n" + reason
		}
	}
	if v = look.Allow(exact, got, want); v.Kind == "" {
		return v
	}
	if race := c.Look(dev, Probe{Races: true, Rounds: raceRounds}).Race; race != nil {
		return verdict(Racy, "%s\nthe kernel has a data race: %v; add a barrier or use an atomic operation", v.Text, race)
	}
	if v.Text += reason; look.Ordered != nil {
		v.Text += "\nthe result may depend on the order in which items reach the atomic operation at " + line(look.Ordered)
	}
	return v
}

func line(pos *ir.Pos) string { return fmt.Sprintf("%s:%d", pos.File, pos.Line) }

// Traits are places in a computation's kernels that bear on whether devices must agree.
type Traits struct {
	FastMath, AtomicSum, TensorCores *ir.Pos
	// Ordered is an atomic operation whose result is used.
	Ordered *ir.Pos
	// Product is a multiplication of floats.
	Product *ir.Pos
}

// Allow is [Comparison.Differ] with the room that the traits give.
func (t Traits) Allow(c Comparison, got, want Outcome) Verdict {
	var reason string
	switch {
	case t.FastMath != nil:
		reason, c.Finite = "//gander:fastmath at "+line(t.FastMath), true
	case t.AtomicSum != nil:
		reason = "the atomic sum of floats at " + line(t.AtomicSum)
	case t.TensorCores != nil:
		reason = "a product on tensor cores"
	default:
		return c.Differ(got, want)
	}
	c.Rough = true
	v := c.Differ(got, want)
	if v.Kind == "" {
		return verdict("", "%s agrees with %s only roughly, as %s allows", c.Got, c.Want, reason)
	}
	return verdict(v.Kind, "%s\n%s lets floats differ; if this much is right, pass a Tolerance", v.Text, reason)
}

// note adds the traits of a kernel whose calls have been inlined. It reports whether barriers are all
// that orders the kernel's accesses.
func (t *Traits) note(kernel *ir.Func) (onlyBarriers bool) {
	onlyBarriers = true
	live := kernel.Live()
	for v := range kernel.Body.All() {
		pos := v.Source()
		if !live[v.ID] || pos == nil {
			continue
		}
		switch {
		case v.Flags&ir.Fast != 0:
			t.FastMath = cmp.Or(t.FastMath, pos)
		case v.Op == ir.AtomicAdd && v.Type.IsFloat(), v.Op == ir.AtomicAddF16, v.Op == ir.AtomicAddBF16:
			t.AtomicSum = cmp.Or(t.AtomicSum, pos)
		case v.Op == ir.MultiplyF16, v.Op == ir.MultiplyBF16:
			t.TensorCores = cmp.Or(t.TensorCores, pos)
		case v.Op == ir.FMul && !pos.Library:
			t.Product = cmp.Or(t.Product, pos)
		case v.Op == ir.Fence, v.Op.IsAtomic() && v.Op <= ir.AtomicCAS && v.Flags&ir.Relaxed == 0:
			onlyBarriers = false
		}
		for _, a := range v.Args {
			if a.Op.IsAtomic() && !a.Source().Library {
				t.Ordered = cmp.Or(t.Ordered, a.Source())
			}
		}
	}
	return onlyBarriers
}

// goFuses reports whether this binary rounds a*b+c once.
func goFuses() bool {
	a := math.Nextafter(1, 2)
	return multiplyAdd(a, a, -float64(a*a)) != 0
}

//go:noinline
func multiplyAdd(a, b, c float64) float64 { return a*b + c }
