package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gander-gpu/gander/internal/bundle/bundler"
)

func init() {
	var dir string
	var check bool
	command := &cobra.Command{
		Use:   "bundle [flags] [PACKAGE...]",
		Short: "Let kernels call a package that is not yours to edit",
		Long: `Bundle copies the source of pure-Go packages, and of what they import, into
the folder _bundle of the current package, with their licences. It also writes
gander_bundle.go, which registers the copy. Commit both.

The packages are added to those that are there. With none, the bundle is renewed.
A kernel is refused if it needs a copy that is not of the source that was built.`,
		Example: "  gander bundle gonum.org/v1/gonum/num/quat\n  gander bundle --check",
		Args: func(_ *cobra.Command, args []string) error {
			if check && len(args) > 0 {
				return errors.New("--check takes no packages")
			}
			return nil
		},
		RunE: func(c *cobra.Command, args []string) error {
			if check {
				return checkBundle(c, dir)
			}
			return makeBundle(c, dir, args)
		},
	}
	command.Flags().StringVar(&dir, "out", ".", "the `DIR` of the package that holds the bundle")
	command.Flags().BoolVar(&check, "check", false, "write nothing, and exit with code 1 if the bundle is out of date")
	root.AddCommand(command)
}

func makeBundle(c *cobra.Command, dir string, patterns []string) error {
	b, err := bundler.Make(dir, patterns)
	if err != nil {
		return err
	}
	if err := b.Write(); err != nil {
		return err
	}
	for _, p := range b.Packages {
		fmt.Printf("%s, from %v\n", p.Path, p.Module)
	}
	for _, note := range b.Notes {
		c.PrintErrln("note:", note)
	}
	return nil
}

func checkBundle(c *cobra.Command, dir string) error {
	copies, err := bundler.Inspect(dir)
	for _, p := range copies {
		if p.Stale != nil {
			c.PrintErrln(p.Stale)
			err = errFound
		}
	}
	return err
}
