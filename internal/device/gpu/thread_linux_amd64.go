package gpu

// currentThread tells the running thread from all others, with no system call.
func currentThread() uintptr
