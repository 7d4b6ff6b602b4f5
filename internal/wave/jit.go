package wave

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/native"
)

// jit is LLVM's C interface.
type jit struct {
	sync.Mutex
	functions     map[string]native.Func
	resume, start native.Func
}

var loadJIT = sync.OnceValues(func() (*jit, error) {
	if runtime.GOARCH != "amd64" || runtime.GOOS != "linux" {
		return nil, errors.New("it needs linux/amd64")
	}
	library, err := native.Open("libLLVM.so.22.1", "libLLVM.so.19.1")
	if err != nil {
		return nil, err
	}
	j := &jit{functions: map[string]native.Func{}}
	setUp := []string{"InitializeX86TargetInfo", "InitializeX86Target", "InitializeX86TargetMC", "InitializeX86AsmPrinter", "InitializeX86AsmParser"}
	for _, name := range append(setUp, "ContextCreate", "ContextDispose", "CreateMemoryBufferWithMemoryRangeCopy", "ParseIRInContext",
		"VerifyModule", "CreateJITCompilerForModule", "GetFunctionAddress", "RemoveModule") {
		if j.functions[name], err = library.Func("LLVM" + name); err != nil {
			return nil, err
		}
	}
	for _, name := range setUp {
		j.functions[name].Call()
	}
	entries, err := j.compile(fibers+"\ndefine void @any() { ret void }", "any", "resume", "start") // only a function of IR sets LLVM to work
	if err != nil {
		return nil, err
	}
	j.resume, j.start = entries[1], entries[2]
	return j, nil
})

// compile gives the addresses of a module's functions, which stay for the life of the process.
func (j *jit) compile(text string, names ...string) ([]native.Func, error) {
	j.Lock()
	defer j.Unlock()
	var module, engine uintptr
	var message *byte
	const returnStatus, unoptimised = 2, 0
	f := j.functions
	context := f["ContextCreate"].Call()
	defer f["ContextDispose"].Call(context)
	buffer := f["CreateMemoryBufferWithMemoryRangeCopy"].Call(uintptr(unsafe.Pointer(unsafe.StringData(text))), uintptr(len(text)), uintptr(unsafe.Pointer(native.Text("kernel"))))
	if int32(f["ParseIRInContext"].Call(context, buffer, uintptr(unsafe.Pointer(&module)), uintptr(unsafe.Pointer(&message)))) != 0 ||
		int32(f["VerifyModule"].Call(module, returnStatus, uintptr(unsafe.Pointer(&message)))) != 0 ||
		int32(f["CreateJITCompilerForModule"].Call(uintptr(unsafe.Pointer(&engine)), module, unoptimised, uintptr(unsafe.Pointer(&message)))) != 0 {
		return nil, fmt.Errorf("LLVM: %s", native.String(message))
	}
	var entries []native.Func
	for _, name := range names {
		entries = append(entries, native.Func(f["GetFunctionAddress"].Call(engine, uintptr(unsafe.Pointer(native.Text(name))))))
	}
	f["RemoveModule"].Call(engine, module, uintptr(unsafe.Pointer(&module)), uintptr(unsafe.Pointer(&message)))
	return entries, nil
}
