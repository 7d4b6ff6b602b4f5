package nccl

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"sync"
	"unsafe"

	"github.com/gander-gpu/gander/internal/native"
)

// Type is an ncclDataType_t.
type Type uintptr

// The types of nccl.h that are used.
const (
	bytes    Type = 1
	Float16  Type = 6
	Float32  Type = 7
	Float64  Type = 8
	BFloat16 Type = 9
)

const sum = 0 // ncclSum

// ID is an ncclUniqueId, by which the ranks of a communicator find each other.
type ID [128]byte

// Card is the UUID of a physical GPU, which all its partitions share.
type Card [16]byte

var (
	getErrorString, getLastError, getUniqueID, commInit, commDestroy  native.Func
	groupStart, groupEnd, send, recv, broadcast, allGather, allReduce native.Func
	contextDevice, deviceUUID                                         native.Func
)

var functions = map[string]*native.Func{
	"ncclGetErrorString": &getErrorString, "ncclGetLastError": &getLastError, "ncclGetUniqueId": &getUniqueID,
	// It came with NCCL 2.23, and unlike ncclCommInitRank takes no struct by value.
	"ncclCommInitRankScalable": &commInit, "ncclCommDestroy": &commDestroy,
	"ncclGroupStart": &groupStart, "ncclGroupEnd": &groupEnd, "ncclSend": &send, "ncclRecv": &recv,
	"ncclBroadcast": &broadcast, "ncclAllGather": &allGather, "ncclAllReduce": &allReduce,
}

var driverFunctions = map[string]*native.Func{"cuCtxGetDevice": &contextDevice, "cuDeviceGetUuid": &deviceUUID}

// ErrAbsent is what Load wraps if NCCL is turned off, or was not named and is missing or too old.
var ErrAbsent = errors.New("NCCL is not in use")

// Load loads $GANDER_NCCL, or else the NCCL that the system finds.
var Load = sync.OnceValue(func() error {
	named := os.Getenv("GANDER_NCCL")
	if named == "off" {
		return ErrAbsent
	}
	err := bind(cmp.Or(named, "libnccl.so.2"), functions)
	switch {
	case err == nil:
		return bind("libcuda.so.1", driverFunctions)
	case named == "":
		return fmt.Errorf("%w: %w", ErrAbsent, err)
	}
	return fmt.Errorf("GANDER_NCCL must be off, or the path of NCCL 2.23 or later: %w", err)
})

func bind(file string, functions map[string]*native.Func) (err error) {
	var library native.Library
	native.KeepSignals(func() { library, err = native.Open(file) })
	for name, f := range functions {
		if err == nil {
			*f, err = library.Func(name)
		}
	}
	return err
}

// check turns an ncclResult_t into an error.
func check(result uintptr) error {
	if int32(result) == 0 {
		return nil
	}
	text := func(address uintptr) string { return native.String(native.Pointer[byte](address)) }
	return fmt.Errorf("NCCL: %s: %s", text(getErrorString.Call(result)), text(getLastError.Call(0)))
}

// NewID makes the ID of a communicator, for its first rank to give to the others.
func NewID() (id ID, err error) {
	native.KeepSignals(func() { err = check(getUniqueID.Call(uintptr(unsafe.Pointer(&id)))) })
	return id, err
}

// CurrentCard identifies the card of the thread's context.
func CurrentCard() (card Card, err error) {
	var device int32
	code := int32(contextDevice.Call(uintptr(unsafe.Pointer(&device))))
	if code == 0 {
		code = int32(deviceUUID.Call(uintptr(unsafe.Pointer(&card)), uintptr(device)))
	}
	if code != 0 {
		return card, fmt.Errorf("asking for the card's UUID: CUDA error %d", code)
	}
	return card, nil
}
