package comgr

import (
	"bytes"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"unsafe"

	"github.com/gander-gpu/gander/internal/ir"
	"github.com/gander-gpu/gander/internal/native"
	"github.com/gander-gpu/gander/internal/target/llvm"
)

// Target is the back end for an AMD processor. Only Emit needs the library.
type Target struct{ llvm.Arch }

// Name gives the processor's name, and the version of the library if there is one.
func (t Target) Name() string {
	if version, err := Version(); err == nil {
		return string(t.Arch) + "-comgr" + version
	}
	return string(t.Arch)
}

// Emit builds a code object that holds one kernel.
func (t Target) Emit(kernel *ir.Func) ([]byte, error) {
	object, err := Build(t.Arch, t.Text(kernel))
	if err != nil && strings.Contains(err.Error(), "stack frame size") {
		reason := "has more arrays of its own than an item of " + string(t.Arch) + " has room for; make them smaller, or pass scratch memory as an argument"
		return nil, &ir.Error{Pos: kernel.Pos, Reason: ir.Refusal(reason)}
	}
	return object, err
}

// Version gives the library's version, as "2.8", or says why it cannot be used.
func Version() (string, error) {
	l, err := load()
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%d.%d", l.major, l.minor), nil
}

// options run the code generator alone, and let it fuse only what is marked for that.
func (l *library) options() []string {
	options := []string{"-O2", "-Xclang", "-disable-llvm-passes", "-ffp-contract=off"}
	if l.major >= 3 { // it may hold LLVM 22, whose scalar passes all but hang on a chain of 2,000 additions
		options = append(options, "-mllvm", "-amdgpu-scalar-ir-passes=0")
	}
	return options
}

// Build compiles and links a module of LLVM IR.
func Build(arch llvm.Arch, text []byte) ([]byte, error) {
	return translate(arch, text, func(s *session, input uintptr) []byte {
		return s.first(s.act(s.link, arch, s.act(s.codegen, arch, input, s.options()), nil), kindExecutable)
	})
}

// Assembly gives the instructions that [Build] makes of a module, as text.
func Assembly(arch llvm.Arch, text []byte) ([]byte, error) {
	return translate(arch, text, func(s *session, input uintptr) []byte {
		return s.first(s.act(s.assembly, arch, input, s.options()), kindSource)
	})
}

func translate(arch llvm.Arch, text []byte, steps func(s *session, input uintptr) []byte) (result []byte, err error) {
	err = with(func(s *session) {
		input := s.create("create_data_set", "destroy_data_set")
		s.call("data_set_add", input, s.data(kindBitcode, "kernel.bc", text))
		result = steps(s, input)
	})
	if err != nil {
		return nil, fmt.Errorf("building for %s: %w", arch, err)
	}
	return result, nil
}

// act performs an action on a set of data, and gives the set of its results.
func (s *session) act(action uintptr, arch llvm.Arch, input uintptr, options []string) uintptr {
	info := s.create("create_action_info", "destroy_action_info")
	s.call("action_info_set_isa_name", info, uintptr(unsafe.Pointer(native.Text("amdgcn-amd-amdhsa--"+string(arch)))))
	s.call("action_info_set_logging", info, 1)
	list := make([]*byte, len(options)+1)
	var pin runtime.Pinner
	defer pin.Unpin()
	for i, option := range options {
		list[i] = native.Text(option)
		pin.Pin(list[i])
	}
	s.call("action_info_set_option_list", info, uintptr(unsafe.Pointer(&list[0])), uintptr(len(options)))
	output := s.create("create_data_set", "destroy_data_set")
	if s.err != nil {
		return 0
	}
	s.call("do_action", action, info, input, output)
	if failure := s.err; failure != nil {
		s.err = nil
		s.err = fmt.Errorf("%w\n%s", failure, bytes.TrimSpace(s.first(output, kindLog)))
	}
	return output
}

func (s *session) first(set, kind uintptr) []byte {
	return s.read("get_data", s.create("action_data_get_data", "release_data", set, kind, 0))
}

// Kernel is what a code object says of one of its kernels.
type Kernel struct {
	Name string
	// VectorRegisters are each thread's, and ScalarRegisters each wave's.
	VectorRegisters, ScalarRegisters int
	// VectorSpills go to memory, or to the matrix registers. ScalarSpills go to lanes of a vector register.
	VectorSpills, ScalarSpills int
	// Shared is the bytes of LDS that the code has for itself, beside those of the launch, and Private
	// the bytes of each thread's scratch memory.
	Shared, Private int
}

func (k Kernel) String() string {
	return fmt.Sprintf("%d vector and %d scalar registers, %d and %d spilled, %d bytes of scratch, %d of static LDS",
		k.VectorRegisters, k.ScalarRegisters, k.VectorSpills, k.ScalarSpills, k.Private, k.Shared)
}

// Describe reads the kernels of a code object, which need not be linked.
func Describe(object []byte) (kernels []Kernel, err error) {
	err = with(func(s *session) {
		lookup := func(node uintptr, key string) uintptr {
			return s.create("metadata_lookup", "destroy_metadata", node, uintptr(unsafe.Pointer(native.Text(key))))
		}
		root := s.create("get_data_metadata", "destroy_metadata", s.data(kindExecutable, "kernel.so", object))
		list := lookup(root, "amdhsa.kernels")
		var count uintptr
		s.call("get_metadata_list_size", list, uintptr(unsafe.Pointer(&count)))
		for i := range count {
			node := s.create("index_list_metadata", "destroy_metadata", list, i)
			text := func(key string) string {
				return string(bytes.TrimRight(s.read("get_metadata_string", lookup(node, key)), "\x00"))
			}
			k := Kernel{Name: text(".name")}
			for key, field := range map[string]*int{
				".vgpr_count": &k.VectorRegisters, ".sgpr_count": &k.ScalarRegisters,
				".vgpr_spill_count": &k.VectorSpills, ".sgpr_spill_count": &k.ScalarSpills,
				".group_segment_fixed_size": &k.Shared, ".private_segment_fixed_size": &k.Private,
			} {
				if number := text(key); s.err == nil {
					*field, s.err = strconv.Atoi(number)
				}
			}
			kernels = append(kernels, k)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("reading a code object: %w", err)
	}
	return kernels, nil
}
