#include "textflag.h"

// The runtime keeps the address of the running goroutine's record, which never moves, in thread-local storage.
TEXT ·ID(SB), NOSPLIT, $0-8
	MOVQ (TLS), AX
	MOVQ AX, ret+0(FP)
	RET
