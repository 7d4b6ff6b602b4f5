package vet

import (
	"errors"
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/gander-gpu/gander/internal/barrier"
	"github.com/gander-gpu/gander/internal/compile"
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/launches"
)

// Analyzer compiles each kernel that a package launches, and each function that it gives to package array,
// with the compiler and the checks of gander.Launch. It says nothing where the source does not tell
// which function or types a launch has.
//
// Each diagnostic has the category "compile", "launch", "register", "barrier" or "compare". The comment
// //gander:novet silences the reports in, and the launches from, the line that it ends or the function that it documents.
var Analyzer = &analysis.Analyzer{
	Name: "gander",
	Doc: `find what Gander would refuse or get wrong

It reports kernels, and functions given to package array, that do not compile;
launches whose arguments or grid do not fit; source that is not registered and
bundles that are out of date; barriers that only some of a group's live items
reach; and == on small floats, which compares their encodings.`,
	URL:      "https://pkg.go.dev/github.com/gander-gpu/gander/vet",
	Requires: []*analysis.Analyzer{launches.Analyzer},
	Run:      run,
}

// checker checks one package.
type checker struct {
	*reporter
	programs map[string]compiled       // by the kernel's ID
	splits   map[string]*barrier.Split // by that and the arguments
}

type compiled struct {
	*compile.Program
	err error
}

func run(pass *analysis.Pass) (any, error) {
	pkg := pass.ResultOf[launches.Analyzer].(*launches.Package)
	if pkg == nil {
		return nil, nil
	}
	c := checker{&reporter{pass: pass, pkg: pkg, seen: map[[2]string]bool{}}, map[string]compiled{}, map[string]*barrier.Split{}}
	c.checkComparisons()
	for _, err := range pkg.Stale {
		c.report(pkg.Bundled, "register", err)
	}
	if err := pkg.CheckRegistration(); err != nil {
		c.report(pkg.Registered, "register", err)
	}
	for _, l := range pkg.Launches {
		if !l.Doubtful() {
			c.checkLaunch(l)
		}
	}
	c.flush()
	return nil, nil
}

func (c checker) checkLaunch(l launches.Launch) {
	k, err := l.Kernel()
	category := "launch"
	if _, refused := errors.AsType[*compile.Error](err); refused || err == nil {
		category = "compile"
	}
	if err == nil {
		err = c.compile(k).err
	}
	if err == nil {
		category, err = "barrier", c.checkBarriers(k)
	}
	if err != nil && !errors.Is(err, launches.ErrUnknown) {
		c.reportLaunch(l, category, err)
	}
}

func (c checker) compile(k *launches.Kernel) compiled {
	result, known := c.programs[k.ID()]
	if !known {
		result.Program, result.err = k.Compile(nil)
		c.programs[k.ID()] = result
	}
	return result
}

// checkBarriers needs a split in small groups too, if it has had to assume their shape.
func (c checker) checkBarriers(k *launches.Kernel) error {
	split := c.findSplit(k)
	if split != nil && !k.GroupKnown {
		split = c.findSplit(k.InSmallGroups())
	}
	if split == nil {
		return nil
	}
	return c.compile(k).Refusal(&ir.Error{Pos: split.Pos, Reason: ir.Refusal(fmt.Sprintf(
		"has a barrier that only some of a group's live items reach: item %d can wait here while item %d goes on; "+
			"move it out of the branch or loop, or let the other items return", split.Waits, split.Passes))})
}

func (c checker) findSplit(k *launches.Kernel) *barrier.Split {
	// Sizes that are not known are all taken to be equal, and to leave the last group partly empty.
	p, args := c.compile(k), k.Arguments(launches.Guess{Size: 1000})
	key := k.ID() + string(args)
	if _, known := c.splits[key]; !known && p.err == nil {
		c.splits[key] = barrier.Find(p.Flat(), args)
	}
	return c.splits[key]
}
