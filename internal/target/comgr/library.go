package comgr

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/native"
)

// Libraries gives the places to look for one of ROCm's libraries, given its files' names on Linux and on
// Windows. Installers often leave ROCm's folder out of the system's search.
func Libraries(linux, windows []string) []string {
	names, variable, root, folder := linux, "ROCM_PATH", "/opt/rocm", "lib"
	if runtime.GOOS == "windows" {
		names, variable, root, folder = windows, "HIP_PATH", "", "bin"
	}
	in := func(root string) (paths []string) {
		for _, name := range names {
			path := filepath.Join(root, folder, name)
			if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
				paths = append(paths, path)
			}
		}
		return paths
	}
	return append(append(in(os.Getenv(variable)), names...), in(root)...)
}

// enums are the constants of amd_comgr.h that version 3 renumbered.
type enums struct{ codegen, assembly, link uintptr }

var enumsByVersion = map[uintptr]enums{
	2: {codegen: 6, assembly: 7, link: 9},
	3: {codegen: 4, assembly: 5, link: 7},
}

// The kinds of data, which are the same in both.
const (
	kindSource     = 1
	kindLog        = 5
	kindBitcode    = 6
	kindExecutable = 8
)

// functions lists the entry points, without their prefix. A handle is a struct of one 64-bit word,
// which is passed as that word is.
var functions = []string{
	"get_version", "status_string", "do_action",
	"create_data", "release_data", "set_data", "set_data_name", "get_data",
	"create_data_set", "destroy_data_set", "data_set_add", "action_data_get_data",
	"create_action_info", "destroy_action_info", "action_info_set_isa_name", "action_info_set_option_list", "action_info_set_logging",
	"get_data_metadata", "destroy_metadata", "metadata_lookup", "index_list_metadata", "get_metadata_list_size", "get_metadata_string",
}

type library struct {
	mu           sync.Mutex // it is not safe for concurrent use
	functions    map[string]native.Func
	major, minor uintptr
	enums
}

var load = sync.OnceValues(func() (*library, error) {
	loaded, err := native.Open(Libraries(
		[]string{"libamd_comgr.so.3", "libamd_comgr.so.2"},
		[]string{"amd_comgr_3.dll", "amd_comgr_2.dll"})...)
	if err != nil {
		return nil, fmt.Errorf("ROCm's compiler library comgr did not load; install ROCm 6 or 7, and set ROCM_PATH if it is not in /opt/rocm: %w", err)
	}
	l := &library{functions: map[string]native.Func{}}
	for _, name := range functions {
		if l.functions[name], err = loaded.Func("amd_comgr_" + name); err != nil {
			return nil, err
		}
	}
	l.functions["get_version"].Call(uintptr(unsafe.Pointer(&l.major)), uintptr(unsafe.Pointer(&l.minor)))
	const rocm6 = 6 // the minor version that came with it
	var known bool
	if l.enums, known = enumsByVersion[l.major]; !known || l.major == 2 && l.minor < rocm6 {
		return nil, fmt.Errorf("comgr has version %d.%d; Gander needs 2.%d to 3, which come with ROCm 6 and 7", l.major, l.minor, rocm6)
	}
	return l, nil
})

// session is a run of calls that stops at its first error, and the objects that they have made.
type session struct {
	*library
	err      error
	cleanups []func()
}

// with runs f in a session. LLVM installs signal handlers.
func with(f func(s *session)) error {
	l, err := load()
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	s := &session{library: l}
	native.KeepSignals(func() {
		f(s)
		for _, cleanup := range slices.Backward(s.cleanups) {
			cleanup()
		}
	})
	return s.err
}

//go:uintptrescapes
func (s *session) call(name string, args ...uintptr) {
	if s.err != nil {
		return
	}
	if status := uint32(s.functions[name].CallWith(args)); status != 0 {
		var text *byte
		s.functions["status_string"].Call(uintptr(status), uintptr(unsafe.Pointer(&text)))
		s.err = fmt.Errorf("amd_comgr_%s: %s", name, native.String(text))
	}
}

// create calls a function whose last parameter receives a handle, which the function destroy frees.
//
//go:uintptrescapes
func (s *session) create(name, destroy string, args ...uintptr) uintptr {
	handle := new(uintptr)
	var pin runtime.Pinner
	pin.Pin(handle)
	defer pin.Unpin()
	if s.call(name, append(args, uintptr(unsafe.Pointer(handle)))...); s.err == nil {
		s.cleanups = append(s.cleanups, func() { s.functions[destroy].Call(*handle) })
	}
	return *handle
}

// read calls a function that gives the size of an object's content, and then the content.
func (s *session) read(name string, handle uintptr) []byte {
	var size uintptr
	s.call(name, handle, uintptr(unsafe.Pointer(&size)), 0)
	content := make([]byte, size, size+1)
	s.call(name, handle, uintptr(unsafe.Pointer(&size)), uintptr(unsafe.Pointer(unsafe.SliceData(content))))
	return content
}

func (s *session) data(kind uintptr, name string, content []byte) uintptr {
	data := s.create("create_data", "release_data", kind)
	s.call("set_data", data, uintptr(len(content)), uintptr(unsafe.Pointer(unsafe.SliceData(content))))
	s.call("set_data_name", data, uintptr(unsafe.Pointer(native.Text(name))))
	return data
}
