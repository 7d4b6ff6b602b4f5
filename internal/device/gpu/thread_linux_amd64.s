#include "textflag.h"

// The first word of a thread's control block points to that block.
TEXT ·currentThread(SB), NOSPLIT, $0-8
	MOVQ 0(FS), AX
	MOVQ AX, ret+0(FP)
	RET
