#include "textflag.h"

// The runtime keeps the address of the running goroutine's record, which never moves, in a register.
TEXT ·ID(SB), NOSPLIT, $0-8
	MOVD g, ret+0(FP)
	RET
