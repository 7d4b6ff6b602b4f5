package core

// copyPastCaches fills a stage. A card reads what still lies in a core's cache at half the speed.
func copyPastCaches(stage, src []byte) {
	const line = 64
	whole := 0
	if len(src) >= smallStage {
		whole = len(src) &^ (line - 1)
		streamLines(&stage[0], &src[0], whole)
	}
	copy(stage[whole:], src[whole:])
}

// streamLines copies n bytes, a positive multiple of 64, to a multiple of 64.
//
//go:noescape
func streamLines(dst, src *byte, n int)
