package bits

import "github.com/gander-gpu/gander/internal/intrinsic"

// UintSize is the number of bits in a kernel's uint.
const UintSize = 64

// LeadingZeros counts the zero bits above the highest one bit of x.
func LeadingZeros(x uint) int { return LeadingZeros64(uint64(x)) }

// LeadingZeros8 counts the zero bits above the highest one bit of x.
func LeadingZeros8(x uint8) int { return LeadingZeros32(uint32(x)) - 24 }

// LeadingZeros16 counts the zero bits above the highest one bit of x.
func LeadingZeros16(x uint16) int { return LeadingZeros32(uint32(x)) - 16 }

// LeadingZeros32 counts the zero bits above the highest one bit of x.
func LeadingZeros32(x uint32) int { return int(intrinsic.LeadingZeros32(x)) }

// LeadingZeros64 counts the zero bits above the highest one bit of x.
func LeadingZeros64(x uint64) int { return int(intrinsic.LeadingZeros64(x)) }

// Len returns the number of bits that x needs.
func Len(x uint) int { return Len64(uint64(x)) }

// Len8 returns the number of bits that x needs.
func Len8(x uint8) int { return Len32(uint32(x)) }

// Len16 returns the number of bits that x needs.
func Len16(x uint16) int { return Len32(uint32(x)) }

// Len32 returns the number of bits that x needs.
func Len32(x uint32) int { return int(32 - intrinsic.LeadingZeros32(x)) }

// Len64 returns the number of bits that x needs.
func Len64(x uint64) int { return int(64 - intrinsic.LeadingZeros64(x)) }

// TrailingZeros counts the zero bits below the lowest one bit of x.
func TrailingZeros(x uint) int { return TrailingZeros64(uint64(x)) }

// TrailingZeros8 counts the zero bits below the lowest one bit of x.
func TrailingZeros8(x uint8) int { return TrailingZeros32(uint32(x) | 1<<8) }

// TrailingZeros16 counts the zero bits below the lowest one bit of x.
func TrailingZeros16(x uint16) int { return TrailingZeros32(uint32(x) | 1<<16) }

// TrailingZeros32 counts the zero bits below the lowest one bit of x.
func TrailingZeros32(x uint32) int { return int(intrinsic.TrailingZeros32(x)) }

// TrailingZeros64 counts the zero bits below the lowest one bit of x.
func TrailingZeros64(x uint64) int { return int(intrinsic.TrailingZeros64(x)) }

// OnesCount counts the one bits of x.
func OnesCount(x uint) int { return OnesCount64(uint64(x)) }

// OnesCount8 counts the one bits of x.
func OnesCount8(x uint8) int { return OnesCount32(uint32(x)) }

// OnesCount16 counts the one bits of x.
func OnesCount16(x uint16) int { return OnesCount32(uint32(x)) }

// OnesCount32 counts the one bits of x.
func OnesCount32(x uint32) int { return int(intrinsic.OnesCount32(x)) }

// OnesCount64 counts the one bits of x.
func OnesCount64(x uint64) int { return int(intrinsic.OnesCount64(x)) }
