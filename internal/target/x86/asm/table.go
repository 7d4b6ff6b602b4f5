package asm

// Instructions of the register allocator's, which have no encoding.
var (
	Copy      = &Op{Name: "copy", form: pseudo}                  // Dst = B, of any one class
	Undefined = &Op{Name: "undefined", form: pseudo}             // Dst holds anything
	Yield     = &Op{Name: "yield", form: pseudo, traits: Effect} // other code runs, and uses every register
)

// Operations on general registers. Those that end in I take Imm as their last operand.
var (
	MOV      = define("mov", 0x8B, dstAB, sized)
	MOVI     = define("mov", 0xB8, immediate, sized)
	STORE    = define("mov", 0x89, aB, sized|Effect)
	MOVZXB   = define("movzx", 0x0F_B6, dstAB, sized)
	MOVZXW   = define("movzx", 0x0F_B7, dstAB, sized)
	MOVSXD   = define("movsxd", 0x63, dstAB, w1)
	LEA      = define("lea", 0x8D, dstAB, sized)
	ADD      = define("add", 0x03, dstAB, sized).commuting()
	OR       = define("or", 0x0B, dstAB, sized).commuting()
	AND      = define("and", 0x23, dstAB, sized).commuting()
	SUB      = define("sub", 0x2B, dstAB, sized)
	XOR      = define("xor", 0x33, dstAB, sized).commuting()
	IMUL     = define("imul", 0x0F_AF, dstAB, sized).commuting()
	CMP      = define("cmp", 0x3B, aB, sized|Compares)
	TEST     = define("test", 0x85, aB, sized|Compares).commuting()
	TESTB    = define("test", 0xF6, digitB, imm8|Compares)
	ORI      = define("or", 0x81, digitDst, sized|imm32).slash(1)
	ANDI     = define("and", 0x81, digitDst, sized|imm32).slash(4)
	XORI     = define("xor", 0x81, digitDst, sized|imm32).slash(6)
	CMPI     = define("cmp", 0x81, digitB, sized|imm32|Compares).slash(7)
	IMULI    = define("imul", 0x69, dstAB, sized|imm32)
	SHLI     = define("shl", 0xC1, digitDst, sized|imm8).slash(4)
	SHRI     = define("shr", 0xC1, digitDst, sized|imm8).slash(5)
	SARI     = define("sar", 0xC1, digitDst, sized|imm8).slash(7)
	NEG      = define("neg", 0xF7, digitDst, sized).slash(3)
	CMOV     = define("cmov", 0x0F_40, dstAB, sized|ReadsFlags)
	POPCNT   = define("popcnt", 0xF3_0F_B8, dstAB, sized)
	TZCNT    = define("tzcnt", 0xF3_0F_BC, dstAB, sized)
	LZCNT    = define("lzcnt", 0xF3_0F_BD, dstAB, sized)
	ANDN     = define("andn", 0x38_F2, dstAB, vex|sized)           // ^A & B
	BLSR     = define("blsr", 0x38_F3, digitB, vex|sized).slash(1) // B & (B-1)
	BZHI     = define("bzhi", 0x38_F5, dstAB, vex|sized)           // the low A bits of B
	SHLX     = define("shlx", 0x66_38_F7, dstAB, vex|sized)        // B shifted by A, as are the next two
	SARX     = define("sarx", 0xF3_38_F7, dstAB, vex|sized)
	SHRX     = define("shrx", 0xF2_38_F7, dstAB, vex|sized)
	XCHG     = define("xchg", 0x87, dstAB, sized|Effect)
	XADD     = define("xadd", 0x0F_C1, dstAB, sized|lock|Effect)
	JMP      = define("jmp", 0xFF, digitB, Effect).slash(4)
	RET      = define("ret", 0xC3, bare, Effect)
	SFENCE   = define("sfence", 0x0F_AE, bare, Effect).slash(7)
	PREFETCH = define("prefetcht0", 0x0F_18, digitB, Effect).slash(1)
	VZEROUP  = define("vzeroupper", 0x0F_77, bare, vex|Effect)
)

// Operations that read and write RAX and RDX.
var (
	MUL      = define("mul", 0xF7, digitB, sized|Effect).slash(4)
	IMULWIDE = define("imul", 0xF7, digitB, sized|Effect).slash(5)
	DIV      = define("div", 0xF7, digitB, sized|Effect).slash(6)
	IDIV     = define("idiv", 0xF7, digitB, sized|Effect).slash(7)
	CDQ      = define("cdq", 0x99, bare, sized|Effect)
	CMPXCHG  = define("cmpxchg", 0x0F_B1, aB, sized|lock|Effect)
)

// Operations between general registers and the first lane of a vector. Size is that of the integer.
var (
	VMOVD     = define("vmovd", 0x66_0F_6E, dstAB, both|sized|element)
	VMOVDOUT  = define("vmovd", 0x66_0F_7E, aDst, both|sized|element)
	VCVTSI2S  = Pair{scalar("vcvtsi2ss", 0xF3_0F_2A), scalar("vcvtsi2sd", 0xF2_0F_2A)}
	VCVTTS2SI = Pair{scalar("vcvttss2si", 0xF3_0F_2C), scalar("vcvttsd2si", 0xF2_0F_2C)}
)

func scalar(name string, code uint32) *Op { return define(name, code, dstAB, both|sized|NoMemory) }

// Vector operations of both instruction sets.
var (
	VMOVUPS    = define("vmovups", 0x0F_10, dstAB, both)
	VSTORE     = define("vmovups", 0x0F_11, aB, both|Effect)
	VMOVNT     = define("vmovntps", 0x0F_2B, aB, both|Effect)
	VBROADCAST = Pair{
		define("vpbroadcastd", 0x66_38_58, dstAB, both|element),
		define("vpbroadcastq", 0x66_38_59, dstAB, both|evexW1|element),
	}

	VADD   = floats("vadd", 0x0F_58, both).commuting()
	VMUL   = floats("vmul", 0x0F_59, both).commuting()
	VSUB   = floats("vsub", 0x0F_5C, both)
	VMIN   = floats("vmin", 0x0F_5D, both) // B unless A < B
	VDIV   = floats("vdiv", 0x0F_5E, both)
	VMAX   = floats("vmax", 0x0F_5F, both) // B unless A > B
	VSQRT  = floats("vsqrt", 0x0F_51, both)
	VCMP   = floats("vcmp", 0x0F_C2, both|imm8)
	VROUND = Pair{
		define("vroundps", 0x66_3A_08, dstAB, both|imm8),
		define("vroundpd", 0x66_3A_09, dstAB, both|evexW1|imm8),
	}
	VFMADD  = fused("vfmadd", 0x66_38_B8)
	VFMSUB  = fused("vfmsub", 0x66_38_BA)
	VFNMADD = fused("vfnmadd", 0x66_38_BC)
	VFNMSUB = fused("vfnmsub", 0x66_38_BE)

	VPAND    = define("vpand", 0x66_0F_DB, dstAB, both).commuting()
	VPANDN   = define("vpandn", 0x66_0F_DF, dstAB, both) // ^A & B
	VPOR     = define("vpor", 0x66_0F_EB, dstAB, both).commuting()
	VPXOR    = define("vpxor", 0x66_0F_EF, dstAB, both).commuting()
	VPADD    = ints("vpadd", 0x66_0F_FE, 0x66_0F_D4, both).commuting()
	VPSUB    = ints("vpsub", 0x66_0F_FA, 0x66_0F_FB, both)
	VPMULUDQ = define("vpmuludq", 0x66_0F_F4, dstAB, both|evexW1).commuting()
	VPMULDQ  = define("vpmuldq", 0x66_38_28, dstAB, both|evexW1).commuting()
	VPSLLV   = byW("vpsllvd", "vpsllvq", 0x66_38_47, dstAB, both)
	VPSRLV   = byW("vpsrlvd", "vpsrlvq", 0x66_38_45, dstAB, both)
	VPSLLI   = Pair{shift("vpslld", 0x72, 6, both), shift("vpsllq", 0x73, 6, both|evexW1)}
	VPSRLI   = Pair{shift("vpsrld", 0x72, 2, both), shift("vpsrlq", 0x73, 2, both|evexW1)}
	VPSHUFB  = define("vpshufb", 0x66_38_00, dstAB, both) // the bytes of A that B names
	VSHUFPS  = define("vshufps", 0x0F_C6, dstAB, both|imm8)
	VPSADBW  = define("vpsadbw", 0x66_0F_F6, dstAB, both)
	VPERMD   = define("vpermd", 0x66_38_36, dstAB, both) // the lanes of B that A names

	VPMOVZXBD  = define("vpmovzxbd", 0x66_38_31, dstAB, both|quarter)
	VPMOVZXWD  = define("vpmovzxwd", 0x66_38_33, dstAB, both|half)
	VPMOVZXDQ  = define("vpmovzxdq", 0x66_38_35, dstAB, both|half)
	VPMOVSXDQ  = define("vpmovsxdq", 0x66_38_25, dstAB, both|half)
	VCVTDQ2PS  = define("vcvtdq2ps", 0x0F_5B, dstAB, both)
	VCVTTPS2DQ = define("vcvttps2dq", 0xF3_0F_5B, dstAB, both)
	VCVTDQ2PD  = define("vcvtdq2pd", 0xF3_0F_E6, dstAB, both|half)
	VCVTTPD2DQ = define("vcvttpd2dq", 0x66_0F_E6, dstAB, both|evexW1)
	VCVTPS2PD  = define("vcvtps2pd", 0x0F_5A, dstAB, both|half)
	VCVTPD2PS  = define("vcvtpd2ps", 0x66_0F_5A, dstAB, both|evexW1)
	VCVTPH2PS  = define("vcvtph2ps", 0x66_38_13, dstAB, both|half)
	VCVTPS2PH  = define("vcvtps2ph", 0x66_3A_1D, aDst, both|imm8)
)

func shift(name string, opcode uint32, digit uint8, traits Trait) *Op {
	return define(name, 0x66_0F_00|opcode, digitB, traits|imm8|NoMemory).slash(digit)
}

// Vector operations whose form for 8-byte lanes needs AVX-512.
var (
	VPMULL = newer("vpmull", 0x66_38_40).commuting()
	VPMINS = newer("vpmins", 0x66_38_39).commuting()
	VPMINU = newer("vpminu", 0x66_38_3B).commuting()
	VPMAXS = newer("vpmaxs", 0x66_38_3D).commuting()
	VPMAXU = newer("vpmaxu", 0x66_38_3F).commuting()
	VPSRAV = newer("vpsrav", 0x66_38_46)
	VPSRAI = Pair{shift("vpsrad", 0x72, 4, both), shift("vpsraq", 0x72, 4, evex|w1)}
)

func newer(name string, code uint32) Pair {
	return Pair{define(name+"d", code, dstAB, both), define(name+"q", code, dstAB, evex|w1)}
}

// Operations of AVX2 alone. A gather clears its Mask.
var (
	VPCMPEQ = ints("vpcmpeq", 0x66_0F_76, 0x66_38_29, vex).commuting()
	VPCMPGT = ints("vpcmpgt", 0x66_0F_66, 0x66_38_37, vex)
	VBLENDV = Pair{
		define("vblendvps", 0x66_3A_4A, dstAB, vex|maskLast),
		define("vblendvpd", 0x66_3A_4B, dstAB, vex|maskLast),
	}
	VPBLENDD     = define("vpblendd", 0x66_3A_02, dstAB, vex|imm8)
	VMOVMSK      = floats("vmovmsk", 0x0F_50, vex|NoMemory)
	VPERMQ       = define("vpermq", 0x66_3A_00, dstAB, vex|w1|imm8)
	VINSERTI128  = define("vinserti128", 0x66_3A_38, dstAB, vex|imm8)
	VEXTRACTI128 = define("vextracti128", 0x66_3A_39, aDst, vex|imm8)
	VSTOREI128   = define("vextracti128", 0x66_3A_39, aB, vex|imm8|Effect)
	VSTOREQ      = define("vmovq", 0x66_0F_D6, aB, vex|Effect)
	VMASKLOAD    = byW("vpmaskmovd", "vpmaskmovq", 0x66_38_8C, dstMaskMem, vex)
	VMASKSTORE   = byW("vpmaskmovd", "vpmaskmovq", 0x66_38_8E, aMaskMem, vex|Effect)
	VGATHERD     = byW("vpgatherdd", "vpgatherdq", 0x66_38_90, dstMaskMem, vex)
	VGATHERQ     = byW("vpgatherqd", "vpgatherqq", 0x66_38_91, dstMaskMem, vex)
)

// Operations of AVX-512 alone. A gather or scatter clears its Mask.
var (
	VPCMP         = byW("vpcmpd", "vpcmpq", 0x66_3A_1F, dstAB, evex|imm8)
	VPCMPU        = byW("vpcmpud", "vpcmpuq", 0x66_3A_1E, dstAB, evex|imm8)
	VPTESTM       = byW("vptestmd", "vptestmq", 0x66_38_27, dstAB, evex) // whether A & B is not zero
	VPTESTNM      = byW("vptestnmd", "vptestnmq", 0xF3_38_27, dstAB, evex)
	VPBLENDM      = byW("vpblendmd", "vpblendmq", 0x66_38_64, dstAB, evex)
	VPBROADCASTR  = byW("vpbroadcastd", "vpbroadcastq", 0x66_38_7C, dstAB, evex|NoMemory)
	VPLZCNT       = byW("vplzcntd", "vplzcntq", 0x66_38_44, dstAB, evex)
	VPCOMPRESS    = byW("vpcompressd", "vpcompressq", 0x66_38_8B, aDst, evex)
	VPERMI2D      = define("vpermi2d", 0x66_38_76, dstAB, evex) // the lanes of A and B that Tied names
	VINSERTI64X4  = define("vinserti64x4", 0x66_3A_3A, dstAB, evex|w1|imm8|half)
	VEXTRACTI64X4 = define("vextracti64x4", 0x66_3A_3B, aDst, evex|w1|imm8)
	VINSERTI32X4  = define("vinserti32x4", 0x66_3A_38, dstAB, evex|imm8|quarter)
	VSTOREI32X4   = define("vextracti32x4", 0x66_3A_39, aB, evex|imm8|quarter|Effect)
	VMOVDQU       = byW("vmovdqu32", "vmovdqu64", 0xF3_0F_6F, dstAB, evex)
	VMOVDQUSTORE  = byW("vmovdqu32", "vmovdqu64", 0xF3_0F_7F, aB, evex|Effect)
	VPMOVDB       = define("vpmovdb", 0xF3_38_31, aB, evex|quarter|Effect)
	VPMOVDW       = define("vpmovdw", 0xF3_38_33, aB, evex|half|Effect)
	VCVTQQ2PD     = define("vcvtqq2pd", 0xF3_0F_E6, dstAB, evex|w1)
	VCVTQQ2PS     = define("vcvtqq2ps", 0x0F_5B, dstAB, evex|w1)
	VCVTTPD2QQ    = define("vcvttpd2qq", 0x66_0F_7A, dstAB, evex|w1)
	VCVTTPS2QQ    = define("vcvttps2qq", 0x66_0F_7A, dstAB, evex|half)
	VPGATHERD     = byW("vpgatherdd", "vpgatherdq", 0x66_38_90, dstAB, evex|element)
	VPGATHERQ     = byW("vpgatherqd", "vpgatherqq", 0x66_38_91, dstAB, evex|element)
	VPSCATTERD    = byW("vpscatterdd", "vpscatterdq", 0x66_38_A0, aB, evex|element|Effect)
	VPSCATTERQ    = byW("vpscatterqd", "vpscatterqq", 0x66_38_A1, aB, evex|element|Effect)

	KMOV     = define("kmovd", 0x66_0F_90, dstAB, vex|w1)
	KSTORE   = define("kmovd", 0x66_0F_91, aB, vex|w1|Effect)
	KMOVIN   = define("kmovd", 0xF2_0F_92, dstAB, vex|NoMemory)
	KMOVOUT  = define("kmovd", 0xF2_0F_93, dstAB, vex|NoMemory)
	KAND     = define("kandw", 0x0F_41, dstAB, vex|long|NoMemory)
	KOR      = define("korw", 0x0F_45, dstAB, vex|long|NoMemory)
	KXOR     = define("kxorw", 0x0F_47, dstAB, vex|long|NoMemory)
	KNOT     = define("knotw", 0x0F_44, dstAB, vex|NoMemory)
	KSHIFTR  = define("kshiftrd", 0x66_3A_31, dstAB, vex|imm8|NoMemory)
	KUNPCKBW = define("kunpckbw", 0x66_0F_4B, dstAB, vex|long|NoMemory) // A above B, as is the next
	KUNPCKWD = define("kunpckwd", 0x0F_4B, dstAB, vex|long|NoMemory)
)
