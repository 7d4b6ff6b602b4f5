package bits

import "github.com/gander-gpu/gander/internal/intrinsic"

// RotateLeft rotates x left by k bits, or right if k is negative.
func RotateLeft(x uint, k int) uint { return uint(RotateLeft64(uint64(x), k)) }

// RotateLeft8 rotates x left by k bits, or right if k is negative.
func RotateLeft8(x uint8, k int) uint8 { return x<<(k&7) | x>>(-k&7) }

// RotateLeft16 rotates x left by k bits, or right if k is negative.
func RotateLeft16(x uint16, k int) uint16 { return x<<(k&15) | x>>(-k&15) }

// RotateLeft32 rotates x left by k bits, or right if k is negative.
func RotateLeft32(x uint32, k int) uint32 { return x<<(k&31) | x>>(-k&31) }

// RotateLeft64 rotates x left by k bits, or right if k is negative.
func RotateLeft64(x uint64, k int) uint64 { return x<<(k&63) | x>>(-k&63) }

// Reverse returns the bits of x in the opposite order.
func Reverse(x uint) uint { return uint(Reverse64(uint64(x))) }

// Reverse8 returns the bits of x in the opposite order.
func Reverse8(x uint8) uint8 { return uint8(Reverse32(uint32(x)) >> 24) }

// Reverse16 returns the bits of x in the opposite order.
func Reverse16(x uint16) uint16 { return uint16(Reverse32(uint32(x)) >> 16) }

// Reverse32 returns the bits of x in the opposite order.
func Reverse32(x uint32) uint32 { return intrinsic.Reverse32(x) }

// Reverse64 returns the bits of x in the opposite order.
func Reverse64(x uint64) uint64 { return intrinsic.Reverse64(x) }

// ReverseBytes returns the bytes of x in the opposite order.
func ReverseBytes(x uint) uint { return uint(ReverseBytes64(uint64(x))) }

// ReverseBytes16 returns the bytes of x in the opposite order.
func ReverseBytes16(x uint16) uint16 { return RotateLeft16(x, 8) }

// ReverseBytes32 returns the bytes of x in the opposite order.
func ReverseBytes32(x uint32) uint32 {
	return RotateLeft32(x, 8)&0x00ff00ff | RotateLeft32(x, -8)&0xff00ff00
}

// ReverseBytes64 returns the bytes of x in the opposite order.
func ReverseBytes64(x uint64) uint64 {
	return uint64(ReverseBytes32(uint32(x)))<<32 | uint64(ReverseBytes32(uint32(x>>32)))
}
