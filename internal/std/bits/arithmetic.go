package bits

import "github.com/gander-gpu/gander/internal/intrinsic"

type word interface{ uint | uint32 | uint64 }

// Add returns x + y + carry and the carry out. The carry in must be 0 or 1.
func Add(x, y, carry uint) (sum, carryOut uint) { return add(x, y, carry) }

// Add32 returns x + y + carry and the carry out. The carry in must be 0 or 1.
func Add32(x, y, carry uint32) (sum, carryOut uint32) { return add(x, y, carry) }

// Add64 returns x + y + carry and the carry out. The carry in must be 0 or 1.
func Add64(x, y, carry uint64) (sum, carryOut uint64) { return add(x, y, carry) }

func add[W word](x, y, carry W) (sum, carryOut W) {
	partial := x + y
	sum = partial + carry
	if partial < x || sum < partial {
		carryOut = 1
	}
	return sum, carryOut
}

// Sub returns x - y - borrow and the borrow out. The borrow in must be 0 or 1.
func Sub(x, y, borrow uint) (diff, borrowOut uint) { return sub(x, y, borrow) }

// Sub32 returns x - y - borrow and the borrow out. The borrow in must be 0 or 1.
func Sub32(x, y, borrow uint32) (diff, borrowOut uint32) { return sub(x, y, borrow) }

// Sub64 returns x - y - borrow and the borrow out. The borrow in must be 0 or 1.
func Sub64(x, y, borrow uint64) (diff, borrowOut uint64) { return sub(x, y, borrow) }

func sub[W word](x, y, borrow W) (diff, borrowOut W) {
	partial := x - y
	if x < y || partial < borrow {
		borrowOut = 1
	}
	return partial - borrow, borrowOut
}

// Mul returns both halves of the product of x and y.
func Mul(x, y uint) (hi, lo uint) { return uint(intrinsic.MulHi64(uint64(x), uint64(y))), x * y }

// Mul32 returns both halves of the product of x and y.
func Mul32(x, y uint32) (hi, lo uint32) { return intrinsic.MulHi32(x, y), x * y }

// Mul64 returns both halves of the product of x and y.
func Mul64(x, y uint64) (hi, lo uint64) { return intrinsic.MulHi64(x, y), x * y }

// Div divides the double word (hi, lo) by y. It panics if y is 0 or the quotient does not fit.
func Div(hi, lo, y uint) (quo, rem uint) {
	q, r := Div64(uint64(hi), uint64(lo), uint64(y))
	return uint(q), uint(r)
}

// Div32 divides the double word (hi, lo) by y. It panics if y is 0 or the quotient does not fit.
func Div32(hi, lo, y uint32) (quo, rem uint32) {
	checkQuotient(hi, y)
	quo = uint32((uint64(hi)<<32 | uint64(lo)) / uint64(y))
	return quo, lo - quo*y
}

// Div64 divides the double word (hi, lo) by y. It panics if y is 0 or the quotient does not fit.
func Div64(hi, lo, y uint64) (quo, rem uint64) {
	checkQuotient(hi, y)
	if hi == 0 || y == 0 {
		quo = lo / y
	} else {
		shift := intrinsic.LeadingZeros64(y)
		divisor, low := y<<shift, lo<<shift
		upper, rest := divideDigit(hi<<shift|lo>>(64-shift), low>>32, divisor)
		lower, _ := divideDigit(rest, low&digitMask, divisor)
		quo = upper<<32 | lower
	}
	return quo, lo - quo*y
}

// checkQuotient leaves a zero divisor to the division itself.
func checkQuotient[W word](hi, y W) {
	if y != 0 && hi >= y {
		panic("runtime error: integer overflow")
	}
}

const digitMask = 1<<32 - 1

// divideDigit is one step of long division in base 2^32 (Knuth, volume 2, algorithm 4.3.1 D): it
// divides rest*2^32 + digit by a divisor whose top bit is set and that exceeds rest.
func divideDigit(rest, digit, divisor uint64) (quo, rem uint64) {
	quo = rest / (divisor >> 32) // too large by at most 2
	rem, borrow := Sub64(rest<<32|digit, quo*divisor, 0)
	deficit := intrinsic.MulHi64(quo, divisor) + borrow - rest>>32
	for range 2 {
		if deficit != 0 {
			var carry uint64
			rem, carry = Add64(rem, divisor, 0)
			quo, deficit = quo-1, deficit-carry
		}
	}
	return quo, rem
}

// Rem returns the double word (hi, lo) modulo y. It panics if y is 0.
func Rem(hi, lo, y uint) uint { return uint(Rem64(uint64(hi), uint64(lo), uint64(y))) }

// Rem32 returns the double word (hi, lo) modulo y. It panics if y is 0.
func Rem32(hi, lo, y uint32) uint32 { return uint32((uint64(hi)<<32 | uint64(lo)) % uint64(y)) }

// Rem64 returns the double word (hi, lo) modulo y. It panics if y is 0.
func Rem64(hi, lo, y uint64) uint64 {
	_, rem := Div64(hi%y, lo, y)
	return rem
}
