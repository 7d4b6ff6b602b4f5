//go:build !amd64

package core

func copyPastCaches(stage, src []byte) { copy(stage, src) }
