package refusaltest

import "testing"

func TestVariables(t *testing.T) {
	const (
		leaks = " hands on a reference through which it could change, at "
		redo  = "the compiler must redo its initialisation, but the code at "
	)
	refusals := []refusal{
		{readsChanged, "«= ^changed }»: kernel readsChanged cannot use changed: Meddle changes it, at ‹changed = 1›"},
		{counts, "«counted[x»: kernel counts cannot use counted: counts changes it, at ‹counted[x›"},
		{readsLazy, "«lazy[0]»: kernel readsLazy cannot use lazy: fillLazy changes it, at ‹lazy[1] = 1›"},
		{readsStrategy, "«strategy()»: kernel readsStrategy cannot use strategy: Meddle changes it, at ‹strategy = nil›"},
		{readsSorted, "«sorted[0]»: kernel readsSorted cannot use sorted: Meddle" + leaks + "‹sort.Ints›"},
		{readsReversed, "«reversed[0]»: kernel readsReversed cannot use reversed: Meddle" + leaks + "‹slices.Reverse›"},
		{readsReturned, "«returned[0]»: kernel readsReturned cannot use returned: Meddle" + leaks + "‹returned[:]›"},
		{readsBorrowed, "«borrowed[0]»: kernel readsBorrowed cannot use borrowed: Meddle" + leaks + "‹borrowed[1:]›"},
		{readsPointedTo, "«pointedTo[0]»: kernel readsPointedTo cannot use pointedTo: Meddle" + leaks + "‹&pointedTo›"},
		{readsOriginal, "«original[0]»: kernel readsOriginal cannot use original: the initialiser of alias" + leaks + "‹original[1:]›"},
		{readsBumped, "«bumped.n»: kernel readsBumped cannot use bumped: Meddle calls its method bump, which could change it, at ‹bumped.bump›"},
		{readsExported, "«partial.^Limit»: kernel readsExported cannot use Limit: it is exported, so any package could change it"},
		{readsEmbedded, "«len(^embedded)»: kernel readsEmbedded cannot use embedded: it may get its value from //go:embed, which kernels cannot see"},
		{readsNames, "«len(^names)»: kernel readsNames cannot use names: it holds a map"},
		{readsBoxed, "«boxed.(int)»: kernel readsBoxed cannot use boxed: it holds an interface"},
		{readsScattered, "«len(^scattered)»: kernel readsScattered cannot use scattered: it is scattered over more than 512 pieces of memory"},
		{readsFromHost, "«= ^fromHost»: kernel readsFromHost cannot use fromHost: package os is not available in kernels"},
		{readsHooked, "«hooked[1]»: kernel readsHooked cannot use hooked: " + redo + "‹hook = func› cannot use hook: it holds a function"},
		{readsLeaked, "«leaked[0]»: kernel readsLeaked cannot use leaked: " + redo + "‹leaked, leak =› cannot use leak: Meddle changes it, at ‹leak[0]++›"},
		{readsDerived, "«= ^derived»: kernel readsDerived cannot use derived: " + redo + "‹changed + 1› cannot use changed: Meddle changes it, at ‹changed = 1›"},
		{readsConcurrent, "«concurrent[1]»: kernel readsConcurrent cannot use concurrent: " + redo + "‹done := make› cannot use a channel: it needs Go's scheduler"},
		{readsGuarded, "«guarded[1]»: kernel readsGuarded cannot use guarded: " + redo + "‹os.Getpid› cannot use os.Getpid: package os is not available in kernels"},
		{readsSlow, "«= ^slow»: kernel readsSlow cannot use slow: " + redo + "‹range rounds› takes too long"},
	}
	for i := range refusals {
		refusals[i].text += "; pass it as an argument"
	}
	checkRefusals(t, refusals)
}
