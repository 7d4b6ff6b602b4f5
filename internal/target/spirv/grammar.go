package spirv

// opcode is the number of an instruction. All numbers in this file are those of the SPIR-V specification.
type opcode uint16

const (
	opString                 opcode = 7
	opLine                   opcode = 8
	opExtInstImport          opcode = 11
	opExtInst                opcode = 12
	opMemoryModel            opcode = 14
	opEntryPoint             opcode = 15
	opExecutionMode          opcode = 16
	opCapability             opcode = 17
	opTypeVoid               opcode = 19
	opTypeBool               opcode = 20
	opTypeInt                opcode = 21
	opTypeFloat              opcode = 22
	opTypeVector             opcode = 23
	opTypeArray              opcode = 28
	opTypeStruct             opcode = 30
	opTypePointer            opcode = 32
	opTypeFunction           opcode = 33
	opConstantTrue           opcode = 41
	opConstantFalse          opcode = 42
	opConstant               opcode = 43
	opConstantNull           opcode = 46
	opFunction               opcode = 54
	opFunctionParameter      opcode = 55
	opFunctionEnd            opcode = 56
	opVariable               opcode = 59
	opLoad                   opcode = 61
	opStore                  opcode = 62
	opPtrAccessChain         opcode = 67
	opDecorate               opcode = 71
	opCompositeConstruct     opcode = 80
	opCompositeExtract       opcode = 81
	opConvertFToS            opcode = 110
	opConvertSToF            opcode = 111
	opConvertUToF            opcode = 112
	opUConvert               opcode = 113
	opSConvert               opcode = 114
	opFConvert               opcode = 115
	opConvertPtrToU          opcode = 117
	opConvertUToPtr          opcode = 120
	opPtrCastToGeneric       opcode = 121
	opGenericCastToPtr       opcode = 122
	opBitcast                opcode = 124
	opIAdd                   opcode = 128
	opFAdd                   opcode = 129
	opISub                   opcode = 130
	opFSub                   opcode = 131
	opIMul                   opcode = 132
	opFMul                   opcode = 133
	opUDiv                   opcode = 134
	opSDiv                   opcode = 135
	opFDiv                   opcode = 136
	opUMod                   opcode = 137
	opSRem                   opcode = 138
	opLogicalNotEqual        opcode = 165
	opLogicalOr              opcode = 166
	opLogicalAnd             opcode = 167
	opLogicalNot             opcode = 168
	opSelect                 opcode = 169
	opIEqual                 opcode = 170
	opINotEqual              opcode = 171
	opULessThan              opcode = 176
	opSLessThan              opcode = 177
	opULessThanEqual         opcode = 178
	opSLessThanEqual         opcode = 179
	opFOrdEqual              opcode = 180
	opFUnordNotEqual         opcode = 183
	opFOrdLessThan           opcode = 184
	opFOrdLessThanEqual      opcode = 188
	opShiftRightLogical      opcode = 194
	opShiftRightArithmetic   opcode = 195
	opShiftLeftLogical       opcode = 196
	opBitwiseOr              opcode = 197
	opBitwiseXor             opcode = 198
	opBitwiseAnd             opcode = 199
	opBitCount               opcode = 205
	opControlBarrier         opcode = 224
	opMemoryBarrier          opcode = 225
	opAtomicLoad             opcode = 227
	opAtomicStore            opcode = 228
	opAtomicExchange         opcode = 229
	opAtomicCompareExchange  opcode = 230
	opAtomicIAdd             opcode = 234
	opAtomicSMin             opcode = 236
	opAtomicUMin             opcode = 237
	opAtomicSMax             opcode = 238
	opAtomicUMax             opcode = 239
	opAtomicAnd              opcode = 240
	opAtomicOr               opcode = 241
	opAtomicXor              opcode = 242
	opPhi                    opcode = 245
	opLabel                  opcode = 248
	opBranch                 opcode = 249
	opBranchConditional      opcode = 250
	opReturn                 opcode = 253
	opGroupNonUniformBallot  opcode = 339
	opGroupNonUniformShuffle opcode = 345
)

// forms gives each instruction's name and operands: t for the result's type, r for the result, i for an
// id, n for a number and s for a string. The last of them may repeat.
var forms = map[opcode]struct{ name, operands string }{
	opString:                 {"String", "rs"},
	opLine:                   {"Line", "in"},
	opExtInstImport:          {"ExtInstImport", "rs"},
	opExtInst:                {"ExtInst", "trini"},
	opMemoryModel:            {"MemoryModel", "n"},
	opEntryPoint:             {"EntryPoint", "nisi"},
	opExecutionMode:          {"ExecutionMode", "in"},
	opCapability:             {"Capability", "n"},
	opTypeVoid:               {"TypeVoid", "r"},
	opTypeBool:               {"TypeBool", "r"},
	opTypeInt:                {"TypeInt", "rn"},
	opTypeFloat:              {"TypeFloat", "rn"},
	opTypeVector:             {"TypeVector", "rin"},
	opTypeArray:              {"TypeArray", "ri"},
	opTypeStruct:             {"TypeStruct", "ri"},
	opTypePointer:            {"TypePointer", "rni"},
	opTypeFunction:           {"TypeFunction", "ri"},
	opConstantTrue:           {"ConstantTrue", "tr"},
	opConstantFalse:          {"ConstantFalse", "tr"},
	opConstant:               {"Constant", "trn"},
	opConstantNull:           {"ConstantNull", "tr"},
	opFunction:               {"Function", "trni"},
	opFunctionParameter:      {"FunctionParameter", "tr"},
	opFunctionEnd:            {"FunctionEnd", ""},
	opVariable:               {"Variable", "trni"},
	opLoad:                   {"Load", "trin"},
	opStore:                  {"Store", "iin"},
	opPtrAccessChain:         {"PtrAccessChain", "tri"},
	opDecorate:               {"Decorate", "in"},
	opCompositeConstruct:     {"CompositeConstruct", "tri"},
	opCompositeExtract:       {"CompositeExtract", "trin"},
	opConvertFToS:            {"ConvertFToS", "tri"},
	opConvertSToF:            {"ConvertSToF", "tri"},
	opConvertUToF:            {"ConvertUToF", "tri"},
	opUConvert:               {"UConvert", "tri"},
	opSConvert:               {"SConvert", "tri"},
	opFConvert:               {"FConvert", "tri"},
	opConvertPtrToU:          {"ConvertPtrToU", "tri"},
	opConvertUToPtr:          {"ConvertUToPtr", "tri"},
	opPtrCastToGeneric:       {"PtrCastToGeneric", "tri"},
	opGenericCastToPtr:       {"GenericCastToPtr", "tri"},
	opBitcast:                {"Bitcast", "tri"},
	opIAdd:                   {"IAdd", "tri"},
	opFAdd:                   {"FAdd", "tri"},
	opISub:                   {"ISub", "tri"},
	opFSub:                   {"FSub", "tri"},
	opIMul:                   {"IMul", "tri"},
	opFMul:                   {"FMul", "tri"},
	opUDiv:                   {"UDiv", "tri"},
	opSDiv:                   {"SDiv", "tri"},
	opFDiv:                   {"FDiv", "tri"},
	opUMod:                   {"UMod", "tri"},
	opSRem:                   {"SRem", "tri"},
	opLogicalNotEqual:        {"LogicalNotEqual", "tri"},
	opLogicalOr:              {"LogicalOr", "tri"},
	opLogicalAnd:             {"LogicalAnd", "tri"},
	opLogicalNot:             {"LogicalNot", "tri"},
	opSelect:                 {"Select", "tri"},
	opIEqual:                 {"IEqual", "tri"},
	opINotEqual:              {"INotEqual", "tri"},
	opULessThan:              {"ULessThan", "tri"},
	opSLessThan:              {"SLessThan", "tri"},
	opULessThanEqual:         {"ULessThanEqual", "tri"},
	opSLessThanEqual:         {"SLessThanEqual", "tri"},
	opFOrdEqual:              {"FOrdEqual", "tri"},
	opFUnordNotEqual:         {"FUnordNotEqual", "tri"},
	opFOrdLessThan:           {"FOrdLessThan", "tri"},
	opFOrdLessThanEqual:      {"FOrdLessThanEqual", "tri"},
	opShiftRightLogical:      {"ShiftRightLogical", "tri"},
	opShiftRightArithmetic:   {"ShiftRightArithmetic", "tri"},
	opShiftLeftLogical:       {"ShiftLeftLogical", "tri"},
	opBitwiseOr:              {"BitwiseOr", "tri"},
	opBitwiseXor:             {"BitwiseXor", "tri"},
	opBitwiseAnd:             {"BitwiseAnd", "tri"},
	opBitCount:               {"BitCount", "tri"},
	opControlBarrier:         {"ControlBarrier", "i"},
	opMemoryBarrier:          {"MemoryBarrier", "i"},
	opAtomicLoad:             {"AtomicLoad", "tri"},
	opAtomicStore:            {"AtomicStore", "i"},
	opAtomicExchange:         {"AtomicExchange", "tri"},
	opAtomicCompareExchange:  {"AtomicCompareExchange", "tri"},
	opAtomicIAdd:             {"AtomicIAdd", "tri"},
	opAtomicSMin:             {"AtomicSMin", "tri"},
	opAtomicUMin:             {"AtomicUMin", "tri"},
	opAtomicSMax:             {"AtomicSMax", "tri"},
	opAtomicUMax:             {"AtomicUMax", "tri"},
	opAtomicAnd:              {"AtomicAnd", "tri"},
	opAtomicOr:               {"AtomicOr", "tri"},
	opAtomicXor:              {"AtomicXor", "tri"},
	opPhi:                    {"Phi", "tri"},
	opLabel:                  {"Label", "r"},
	opBranch:                 {"Branch", "i"},
	opBranchConditional:      {"BranchConditional", "iiin"},
	opReturn:                 {"Return", ""},
	opGroupNonUniformBallot:  {"GroupNonUniformBallot", "tri"},
	opGroupNonUniformShuffle: {"GroupNonUniformShuffle", "tri"},
}

// Capabilities.
const (
	canAddresses              = 4
	canKernel                 = 6
	canFloat64                = 10
	canInt64                  = 11
	canInt64Atomics           = 12
	canInt16                  = 22
	canGenericPointer         = 38
	canInt8                   = 39
	canSubgroupDispatch       = 58
	canGroupNonUniform        = 61
	canGroupNonUniformBallot  = 64
	canGroupNonUniformShuffle = 65
)

// class is a storage class.
type class uint32

// Storage classes.
const (
	classInput          class = 1
	classWorkgroup      class = 4
	classCrossWorkgroup class = 5
	classFunction       class = 7
	classGeneric        class = 8
)

// Built-in variables.
const (
	builtinWorkgroupID               = 26
	builtinLocalInvocationID         = 27
	builtinGlobalInvocationID        = 28
	builtinGlobalOffset              = 33
	builtinSubgroupID                = 40
	builtinSubgroupLocalInvocationID = 41
)

// Execution modes.
const (
	modeLocalSize      = 17
	modeLocalSizeHint  = 18
	modeVecTypeHint    = 30
	modeContractionOff = 31
	modeSubgroupSize   = 35
)

// Decorations.
const (
	decorationBuiltIn       = 11
	decorationConstant      = 22
	decorationFuncParamAttr = 38
	decorationAlignment     = 44
)

// Scopes.
const (
	scopeDevice    = 1
	scopeWorkgroup = 2
	scopeSubgroup  = 3
)

// Memory semantics.
const (
	orderAcquire              = 0x0002
	orderRelease              = 0x0004
	orderAcquireRelease       = 0x0008
	orderWorkgroupMemory      = 0x0100
	orderCrossWorkgroupMemory = 0x0200
)

// Other enumerants.
const (
	magic                = 0x07230203
	addressingPhysical64 = 2
	memoryModelOpenCL    = 2
	executionModelKernel = 6
	parameterByVal       = 2
	hintFloat4           = 4<<16 | 5
	accessAligned        = 0x2
)

// Instructions of the set OpenCL.std.
const (
	stdCeil   = 12
	stdFloor  = 25
	stdFma    = 26
	stdFmax   = 27
	stdFmin   = 28
	stdRint   = 53
	stdSqrt   = 61
	stdTrunc  = 66
	stdClz    = 151
	stdCtz    = 152
	stdSMulHi = 160
	stdUMulHi = 203
)
