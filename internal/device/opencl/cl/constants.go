package cl

// What to ask about a platform, a device, a program, a kernel and an event.
const (
	PlatformName                     = 0x0902
	DeviceType                       = 0x1000
	DeviceName                       = 0x102B
	DeviceVersion                    = 0x102F
	DriverVersion                    = 0x102D
	DeviceExtensions                 = 0x1030
	DeviceILVersion                  = 0x105B
	DeviceAddressBits                = 0x100D
	DeviceEndianLittle               = 0x1026
	DeviceHostUnifiedMemory          = 0x1035
	DeviceGlobalMemSize              = 0x101F
	DeviceMaxMemAllocSize            = 0x1010
	DeviceLocalMemSize               = 0x1023
	DeviceSingleFPConfig             = 0x101B
	DeviceDoubleFPConfig             = 0x1032
	DeviceSVMCapabilities            = 0x1053
	DeviceAtomicMemoryCapabilities   = 0x1063
	DeviceAtomicFenceCapabilities    = 0x1064
	DeviceGenericAddressSpaceSupport = 0x1069
	DeviceSubGroupSizesIntel         = 0x4108
	DeviceHostMemCapabilitiesIntel   = 0x4190
	DeviceDeviceMemCapabilitiesIntel = 0x4191
	ProgramBuildLog                  = 0x1183
	KernelWorkGroupSize              = 0x11B0
	EventCommandExecutionStatus      = 0x11D3
	ProfilingCommandEnd              = 0x1283
)

// The bits and values of the answers.
const (
	DeviceTypeCPU                        = 1 << 1
	DeviceTypeAll                        = 0xFFFFFFFF
	FPDenorm                             = 1 << 0
	FPInfNaN                             = 1 << 1
	FPRoundToNearest                     = 1 << 2
	FPCorrectlyRoundedDivideSqrt         = 1 << 7
	DeviceSVMFineGrainBuffer             = 1 << 1
	DeviceAtomicOrderAcqRel              = 1 << 1
	DeviceAtomicScopeDevice              = 1 << 5
	UnifiedSharedMemoryAccessIntel       = 1 << 0
	UnifiedSharedMemoryAtomicAccessIntel = 1 << 1
	Complete                             = 0x0
)

// Options.
const (
	QueueProperties                         = 0x1093
	QueueProfilingEnable                    = 1 << 1
	MemReadWrite                            = 1 << 0
	MemCopyHostPtr                          = 1 << 5
	MemSVMFineGrainBuffer                   = 1 << 10
	KernelExecInfoSVMPtrs                   = 0x11B6
	KernelExecInfoIndirectHostAccessIntel   = 0x4200
	KernelExecInfoIndirectDeviceAccessIntel = 0x4201
)

// The failures that callers tell apart.
const (
	ErrDeviceNotFound   Status = -1
	ErrPlatformNotFound Status = -1001
)

var statusNames = map[Status]string{
	-1:    "CL_DEVICE_NOT_FOUND",
	-2:    "CL_DEVICE_NOT_AVAILABLE",
	-3:    "CL_COMPILER_NOT_AVAILABLE",
	-4:    "CL_MEM_OBJECT_ALLOCATION_FAILURE",
	-5:    "CL_OUT_OF_RESOURCES",
	-6:    "CL_OUT_OF_HOST_MEMORY",
	-11:   "CL_BUILD_PROGRAM_FAILURE",
	-14:   "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
	-30:   "CL_INVALID_VALUE",
	-33:   "CL_INVALID_DEVICE",
	-34:   "CL_INVALID_CONTEXT",
	-36:   "CL_INVALID_COMMAND_QUEUE",
	-42:   "CL_INVALID_BINARY",
	-43:   "CL_INVALID_BUILD_OPTIONS",
	-46:   "CL_INVALID_KERNEL_NAME",
	-50:   "CL_INVALID_ARG_VALUE",
	-51:   "CL_INVALID_ARG_SIZE",
	-52:   "CL_INVALID_KERNEL_ARGS",
	-54:   "CL_INVALID_WORK_GROUP_SIZE",
	-55:   "CL_INVALID_WORK_ITEM_SIZE",
	-59:   "CL_INVALID_OPERATION",
	-61:   "CL_INVALID_BUFFER_SIZE",
	-63:   "CL_INVALID_GLOBAL_WORK_SIZE",
	-1001: "CL_PLATFORM_NOT_FOUND_KHR",
}
