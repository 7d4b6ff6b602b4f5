package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/gander-gpu/gander/internal/target"
	"github.com/gander-gpu/gander/internal/target/comgr"
	"github.com/gander-gpu/gander/internal/target/llvm"
	"github.com/gander-gpu/gander/internal/target/ptx"
	"github.com/gander-gpu/gander/internal/target/spirv"
	"github.com/gander-gpu/gander/internal/target/x86"
)

const targetNames = "sm_75 and later, gfx90a and later, spirv, avx2, avx512"

// targetFlag is a flag that names a back end.
type targetFlag struct{ target.Target }

func (*targetFlag) Type() string { return "T" }

func (f *targetFlag) String() string {
	if f.Target == nil {
		return ""
	}
	return f.Name()
}

func (f *targetFlag) Set(name string) error {
	candidates := []target.Target{x86.AVX2, x86.AVX512, spirv.Generic}
	if n, err := strconv.Atoi(strings.TrimPrefix(name, "sm_")); err == nil && ptx.Target(n) >= ptx.Oldest {
		candidates = append(candidates, ptx.Target(n))
	}
	if arch, err := llvm.ParseArch(name); err == nil {
		f.Target = comgr.Target{Arch: arch}
		return nil
	}
	for _, f.Target = range candidates {
		if f.Name() == name {
			return nil
		}
	}
	return errors.New("the targets are " + targetNames)
}
