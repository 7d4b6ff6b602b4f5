package asm

import "slices"

// A signature lists operands as a disassembler prints them. Each is a field and a kind.
//
// The fields are D, A and B, of which B may be memory; M, which must be; V, a Mask that is a vector; and I.
// The kinds are r, a general register of the instruction's size, and b, w, d and q, one of a fixed size;
// v, a vector of the instruction's size, h, half of that, and x, an XMM register; and k, an opmask.
// For M the kind is that of the index. A mark at the end says that an opmask may follow (?) or must (!).
type signature struct {
	operands string
	sizes    []uint8
	ops      []*Op
}

var signatures = []signature{
	{"Dr Br", words, []*Op{MOV, ADD, OR, AND, SUB, XOR, IMUL, CMOV, POPCNT, TZCNT, LZCNT, BLSR}},
	{"Dr Ir", words, []*Op{MOVI}},
	{"Mq Ar", []uint8{1, 2, 4, 8}, []*Op{STORE, CMPXCHG}},
	{"Mq Dr", words, []*Op{XCHG, XADD}},
	{"Dr Bb", words, []*Op{MOVZXB}},
	{"Dr Bw", words, []*Op{MOVZXW}},
	{"Dq Bd", wide, []*Op{MOVSXD}},
	{"Dr Mq", words, []*Op{LEA}},
	{"Ar Br", words, []*Op{CMP}},
	{"Br Ar", words, []*Op{TEST}},
	{"Bb Ib", []uint8{1}, []*Op{TESTB}},
	{"Dr Id", words, []*Op{ORI, ANDI, XORI}},
	{"Br Id", words, []*Op{CMPI}},
	{"Dr Br Id", words, []*Op{IMULI}},
	{"Dr Ib", words, []*Op{SHLI, SHRI, SARI}},
	{"Dr", words, []*Op{NEG}},
	{"Br", words, []*Op{MUL, IMULWIDE, DIV, IDIV}},
	{"Dr Ar Br", words, []*Op{ANDN}},
	{"Dr Br Ar", words, []*Op{BZHI, SHLX, SARX, SHRX}},
	{"Mq", none, []*Op{JMP, PREFETCH}},
	{"", none, []*Op{RET, SFENCE, VZEROUP}},
	{"", words, []*Op{CDQ}},

	{"Dx Br", words, []*Op{VMOVD}},
	{"Dr Ax", words, []*Op{VMOVDOUT}},
	{"Dx Ax Br", words, VCVTSI2S[:]},
	{"Dr Bx", words, VCVTTS2SI[:]},
	{"Dv Bv", vectors, append(of(VSQRT), VCVTDQ2PS, VCVTTPS2DQ)},
	{"Dv Bv", []uint8{16, 32, 64}, []*Op{VMOVUPS}},
	{"Dv Av Bv Ib", vectors, []*Op{VSHUFPS}},
	{"Mq Av", []uint8{16, 32, 64}, []*Op{VSTORE, VMOVNT}},
	{"Dv Bx", vectors, VBROADCAST[:]},
	{"Dv Av Bv", vectors, slices.Concat(
		of(VADD, VMUL, VSUB, VMIN, VDIV, VMAX, VPADD, VPSUB, VPSLLV, VPSRLV, VPMULL, VPMINS, VPMINU, VPMAXS, VPMAXU, VPSRAV),
		withSwapped(of(VFMADD, VFMSUB, VFNMADD, VFNMSUB)),
		[]*Op{VPAND, VPANDN, VPOR, VPXOR, VPMULUDQ, VPMULDQ, VPSHUFB, VPSADBW, VPERMD, VPERMI2D},
		of(VPCMPEQ, VPCMPGT),
	)},
	{"Dv Bv Ib", vectors, append(of(VROUND, VPSLLI, VPSRLI, VPSRAI), VPERMQ)},
	{"Dv? Bx", vectors, []*Op{VPMOVZXBD}},
	{"Dv? Bh", vectors, []*Op{VPMOVZXWD, VPMOVZXDQ, VPMOVSXDQ, VCVTDQ2PD, VCVTPS2PD, VCVTPH2PS, VCVTTPS2QQ}},
	{"Dh Bv", vectors, []*Op{VCVTTPD2DQ, VCVTPD2PS, VCVTQQ2PS}},
	{"Dh Av Ib", vectors, []*Op{VCVTPS2PH, VEXTRACTI128}},

	{"Dv Av Bv Ib", ymm, append(of(VCMP), VPBLENDD)},
	{"Dv Av Bv Vv", ymm, VBLENDV[:]},
	{"Dd Bv", ymm, VMOVMSK[:]},
	{"Dv Av Bh Ib", ymm, []*Op{VINSERTI128}},
	{"Mq Av Ib", ymm, []*Op{VSTOREI128}},
	{"Mq Ax", []uint8{16}, []*Op{VSTOREQ}},
	{"Dv Vv Mq", ymm, VMASKLOAD[:]},
	{"Mq Vv Av", ymm, VMASKSTORE[:]},
	{"Dv Mv Vv", ymm, []*Op{VGATHERD[0], VGATHERQ[1]}},
	{"Dv Mh Vv", ymm, []*Op{VGATHERD[1]}},
	{"Dh Mv Vh", ymm, []*Op{VGATHERQ[0]}},

	{"Dk Av Bv Ib", zmm, of(VCMP, VPCMP, VPCMPU)},
	{"Dk Av Bv", zmm, of(VPTESTM, VPTESTNM)},
	{"Dv! Av Bv", zmm, VPBLENDM[:]},
	{"Dv Bd", zmm, VPBROADCASTR[:1]},
	{"Dv Bq", zmm, VPBROADCASTR[1:]},
	{"Dv? Bv", zmm, append(of(VPLZCNT, VMOVDQU), VCVTQQ2PD, VCVTTPD2QQ)},
	{"Dv Av Bh Ib", zmm, []*Op{VINSERTI64X4}},
	{"Dv Av Bx Ib", zmm, []*Op{VINSERTI32X4}},
	{"Mq Av Ib", zmm, []*Op{VSTOREI32X4}},
	{"Dv? Av", zmm, VPCOMPRESS[:]},
	{"Dh Av Ib", zmm, []*Op{VEXTRACTI64X4}},
	{"Mq? Av", zmm, append(of(VMOVDQUSTORE), VPMOVDB, VPMOVDW)},
	{"Dv! Mv", zmm, []*Op{VPGATHERD[0], VPGATHERQ[1]}},
	{"Dv! Mh", zmm, []*Op{VPGATHERD[1]}},
	{"Dh! Mv", zmm, []*Op{VPGATHERQ[0]}},
	{"Mv! Av", zmm, []*Op{VPSCATTERD[0], VPSCATTERQ[1]}},
	{"Mh! Av", zmm, []*Op{VPSCATTERD[1]}},
	{"Mv! Ah", zmm, []*Op{VPSCATTERQ[0]}},
	{"Dk Bk", none, []*Op{KMOV, KNOT}},
	{"Mq Ak", none, []*Op{KSTORE}},
	{"Dk Bd", none, []*Op{KMOVIN}},
	{"Dd Bk", none, []*Op{KMOVOUT}},
	{"Dk Ak Bk", none, []*Op{KAND, KOR, KXOR, KUNPCKBW, KUNPCKWD}},
	{"Dk Bk Ib", none, []*Op{KSHIFTR}},
}

var none, words, wide, ymm, zmm, vectors = []uint8{0}, []uint8{4, 8}, []uint8{8}, []uint8{32}, []uint8{64}, []uint8{32, 64}

func of(pairs ...Pair) (all []*Op) {
	for _, p := range pairs {
		all = append(all, p[:]...)
	}
	return all
}

func withSwapped(ops []*Op) []*Op {
	for _, op := range ops {
		ops = append(ops, op.Swapped)
	}
	return ops
}
