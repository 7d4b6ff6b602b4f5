package main

import (
	"errors"
	"fmt"
	"go/token"

	"github.com/spf13/cobra"

	"github.com/gander-gpu/gander/internal/dump"
	"github.com/gander-gpu/gander/internal/launches"
)

// dumper writes out the kernels of some packages.
type dumper struct {
	loader
	target          targetFlag
	checks, general bool
	folder          dump.Folder

	command *cobra.Command
	done    map[string]error // by the kernel's ID
	failed  bool
}

func init() {
	d := &dumper{done: map[string]error{}}
	d.command = &cobra.Command{
		Use:   "dump --target T --out DIR [flags] [PACKAGE...]",
		Short: "Write the IR, text and binary of each kernel that a package launches",
		Long: `Dump compiles each kernel that the packages launch, for a device that need not
be present, and prints the registers, spills and shared memory that it uses.
For a kernel K it writes K.stages/*.ir, the IR after each pass; K.ir, the last
of them; the target's text and binary; and K.txt, the report.

The code is that of an ordinary launch: a large one, whose arrays are aligned
and apart, and whose sizes fit each other. For the code of a real launch, run the
program with GANDER_DUMP=DIR.

Targets: ` + targetNames + ".",
		Example: "  gander dump --target sm_90 --out /tmp/kernels --checks .",
		Args: func(c *cobra.Command, _ []string) error {
			if c.Flags().Changed("out") && d.folder.Dir == "" {
				return errors.New("--out needs a directory")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, patterns []string) error { return d.run(patterns) },
	}
	flags := d.command.Flags()
	flags.Var(&d.target, "target", "the processor to compile for")
	flags.StringVar(&d.folder.Dir, "out", "", "the `DIR` for the files")
	flags.BoolVar(&d.checks, "checks", false, "list the checks that remain in loops")
	flags.BoolVar(&d.general, "general", false, "write the code that fits any launch, and so keeps every check")
	d.addFlags(d.command, false)
	cobra.CheckErr(errors.Join(d.command.MarkFlagRequired("target"), d.command.MarkFlagRequired("out")))
	root.AddCommand(d.command)
}

func (d *dumper) run(patterns []string) error {
	graph, err := d.analyze(launches.Analyzer, patterns)
	if err != nil {
		return err
	}
	var unwritten error
	written := 0
	d.folder.Failed = func(err error) {
		if unwritten == nil {
			unwritten = err
		}
	}
	d.folder.Finished = func(r dump.Report) {
		if written++; unwritten == nil && d.checks {
			fmt.Print(r.Summary(), r.CheckList())
		} else if unwritten == nil {
			fmt.Print(r.Summary())
		}
	}
	for _, action := range graph.Roots {
		if pkg := action.Result.(*launches.Package); pkg != nil && unwritten == nil {
			pkg.Dumps = &d.folder
			d.dumpAll(action.Package.Fset, pkg.Launches)
		}
	}
	switch {
	case unwritten != nil:
		return unwritten
	case d.failed:
		return errFound
	case written == 0:
		return errors.New("the source shows no launch of a kernel; run the program with GANDER_DUMP=DIR to get those that it makes")
	}
	return nil
}

// dumpAll leaves out a launch in a wrapper if one of the wrapper's callers tells more of it.
func (d *dumper) dumpAll(fset *token.FileSet, all []launches.Launch) {
	told := map[string]bool{}
	for _, l := range all {
		told[l.Origin()] = told[l.Origin()] || !l.Open()
	}
	said := map[string]bool{}
	for _, l := range all {
		if l.Open() && told[l.Origin()] {
			continue
		}
		err := d.dump(l)
		if err == nil || l.Doubtful() {
			continue
		}
		if errors.Is(err, launches.ErrUnknown) {
			err = errors.New("skipped: only the running program knows this kernel; use GANDER_DUMP")
		} else {
			d.failed = true
		}
		if text := shorten(fmt.Sprintf("%v: %v", fset.Position(l.Pos), err)); !said[text] {
			said[text] = true
			d.command.PrintErrln(text)
		}
	}
}

func (d *dumper) dump(l launches.Launch) error {
	k, err := l.Kernel()
	if err != nil {
		return err
	}
	if err, done := d.done[k.ID()]; done {
		return err
	}
	p, err := k.Compile(d.target.Target)
	if err == nil && d.general {
		err = p.Dump(make([]bool, len(p.Facts)))
	} else if err == nil {
		err = p.Dump(k.OrdinaryFacts(p))
	}
	d.done[k.ID()] = err
	return err
}
