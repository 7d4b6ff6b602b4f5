package cuda

import "github.com/ebitengine/purego"

func bind(functions []*function) error {
	library, err := purego.Dlopen("libcuda.so.1", purego.RTLD_NOW|purego.RTLD_LOCAL)
	for i := 0; err == nil && i < len(functions); i++ {
		functions[i].address, err = purego.Dlsym(library, functions[i].name)
	}
	return err
}

func invoke(address uintptr, args []uintptr) uint32 {
	code, _, _ := purego.SyscallN(address, args...)
	return uint32(code)
}
