package random

import (
	"math"
	"unsafe"

	"github.com/gander-gpu/gander/internal/elementary"
	"github.com/gander-gpu/gander/num"
)

func sizeOf[T any]() int {
	var x T
	return int(unsafe.Sizeof(x))
}

// fraction turns as many bits as T has into a number in [0, 1). It keeps only as many as T's
// significand holds, so nothing is rounded, and all results are equally likely.
func fraction[T num.AnyFloat](bits uint64) (x T) {
	digits := 24
	switch any(x).(type) {
	case num.Float16:
		digits = 11
	case num.BFloat16:
		digits = 8
	case num.Float8E4M3, num.Float8E4M3FN:
		digits = 4
	case num.Float8E5M2:
		digits = 3
	}
	if sizeOf[T]() == 8 {
		return num.Convert[T](float64(int64(bits>>11)) * 0x1p-53)
	}
	return num.Convert[T](float32(int32(uint32(bits)>>(8*sizeOf[T]()-digits))) * (1 / float32(int32(1)<<digits)))
}

// normalPair32 is the transform of Box and Muller: a point with a uniform direction and the radius
// sqrt(-2 log u) has two independent normal coordinates. As u is never 0, the radius is below 6.8.
func normalPair32(length, direction uint32) [2]float32 {
	radius := num.Sqrt(-2 * elementary.LogNormal32(num.FMA(float32(length), 0x1p-32, 0x1p-33)))
	// Within π/4 of 0, Taylor's series need few terms and no reduction of the angle.
	angle := float32(int32(direction|3)) * (math.Pi / 4 * 0x1p-31)
	square := angle * angle
	sin := num.FMA(angle*square, polynomial(square, -1.0/6, 1.0/120, -1.0/5040, 1.0/362880), angle)
	cos := polynomial(square, 1, -1.0/2, 1.0/24, -1.0/720, 1.0/40320)
	return inQuarter(direction, radius*cos, radius*sin)
}

// normalPair64 has a radius below 9.5.
func normalPair64(length, direction uint64) [2]float64 {
	radius := num.Sqrt(-2 * num.Log(num.FMA(float64(length), 0x1p-64, 0x1p-65)))
	sin, cos := num.Sincos(float64(int64(direction|3)) * (math.Pi / 4 * 0x1p-63))
	return inQuarter(uint32(direction), radius*cos, radius*sin)
}

// inQuarter reflects a point in the quarter of the plane around the positive x axis into the quarter that two bits pick.
func inQuarter[F float32 | float64](bits uint32, x, y F) [2]F {
	if bits&1 != 0 {
		x = -x
	}
	if bits&2 != 0 {
		x, y = y, x
	}
	return [2]F{x, y}
}

// polynomial takes its coefficients from the constant up.
func polynomial(x float32, coefficients ...float32) float32 {
	last := len(coefficients) - 1
	y := coefficients[last]
	for i := range last {
		y = num.FMA(y, x, coefficients[last-1-i])
	}
	return y
}
