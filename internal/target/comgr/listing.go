package comgr

import (
	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/target"
)

// List gives the LLVM IR of a kernel and, if the library is there, its assembly and its code object.
func (t Target) List(kernel *ir.Func) (target.Listing, error) {
	text := t.Text(kernel)
	l := target.Listing{Files: map[string][]byte{".ll": text}}
	if _, err := load(); err != nil {
		l.Usage = "no code object and no count of registers or spills, as comgr from ROCm 6 or 7 did not load"
		return l, nil
	}
	object, err := t.Emit(kernel)
	if err != nil {
		return l, err
	}
	l.Files[".hsaco"] = object
	if l.Files[".s"], err = Assembly(t.Arch, text); err != nil {
		return l, err
	}
	kernels, err := Describe(object)
	if err == nil {
		l.Usage = kernels[0].String()
	}
	return l, err
}
