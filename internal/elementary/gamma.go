package elementary

import "github.com/gander-gpu/gander/internal/intrinsic"

const (
	stirlingFrom = 7.5     // where Stirling's series takes over from the recurrence
	gammaPole    = 0x1p-60 // below this, Γ(x) is as good as 1/x
)

// Gamma32 returns the gamma function of x.
func Gamma32(x float32) float32 { return float32(Gamma64(float64(x))) }

// Lgamma32 returns log|Γ(x)| and the sign of Γ(x).
func Lgamma32(x float32) (y float32, sign int) {
	wide, sign := Lgamma64(float64(x))
	return float32(wide), sign
}

// Gamma64 returns the gamma function of x.
func Gamma64(x float64) float64 {
	const limit = 200.5 // past overflow and underflow
	log, above, below := gammaSplit(min(max(x, -limit), limit))
	m, n := expSplit(log.hi, log.lo)
	y := scale64(m.mul(above).div(below).round(), n)
	if gammaNegative(x) {
		y = -y
	}
	if x < 0 && isInteger(x) {
		y = nan64()
	}
	if abs64(x) < gammaPole {
		y = 1 / x
	}
	return y
}

// Lgamma64 returns log|Γ(x)| and the sign of Γ(x).
func Lgamma64(x float64) (y float64, sign int) {
	one := pair{1, 0}
	log, above, below := gammaSplit(x)
	if abs64(x) < gammaPole {
		log, above, below = pair{}, one, pair{abs64(x), 0}
	}
	factor, power := above.div(below), 1.0
	if above == one { // next to the zero at 1, even a pair's quotient is too coarse
		factor, power = below, -1
	}
	logFactor := logWide(factor.hi)
	logFactor.lo += factor.lo / factor.hi
	y = log.add(logFactor.scale(power)).round()

	// A finite x gives NaN only by overflow.
	if x <= 0 && isInteger(x) || x > 0 && y != y {
		y = inf64()
	}
	if x == -inf64() {
		y = x
	}
	if gammaNegative(x) {
		return y, -1
	}
	return y, 1
}

// gammaNegative reports whether Γ(x) is negative. At a pole it is not.
func gammaNegative(x float64) bool {
	return x < 0 && !isInteger(x) && isOdd(intrinsic.Floor64(x))
}

// gammaSplit returns |Γ(x)| as exp(log)·above/below. None overflows before log|Γ(x)| does.
func gammaSplit(x float64) (log, above, below pair) {
	a := abs64(x)
	offset := a - intrinsic.RoundEven64(a)
	above, below = pair{1, 0}, pair{1, 0}
	if a < stirlingFrom {
		log = lgammaPolyWide(pair{offset, 0}).times(offset) // of 2 + offset
		above, below = recurrence(a)
	} else {
		log = lgammaStirling(a)
	}
	if x < 0 {
		// Euler's reflection: Γ(-a)·Γ(a) = -π/(a·sin πa).
		sine := sincPolyWide(exactProduct(offset, offset)).times(abs64(offset))
		log, above, below = log.neg(), below, above.mul(sine).times(a)
	}
	return log.normal(), above, below
}

// recurrence returns Γ(a)/Γ(b) as a fraction, where b is within 1/2 of 2 and differs from a by an integer.
func recurrence(a float64) (above, below pair) {
	n := intrinsic.RoundEven64(a)
	above, below = pair{1, 0}, pair{1, 0}
	for i := range 5 {
		if step := float64(i + 1); n-step >= 2 {
			above = above.times(a - step)
		}
	}
	if n == 1 {
		below = pair{a, 0}
	}
	if n == 0 {
		below = orderedSum(1, a).times(a)
	}
	return above, below
}

// lgammaStirling returns (a - 1/2)(log a - 1) + (log 2π - 1)/2 + 1/12a - ….
func lgammaStirling(a float64) pair {
	inverse := 1 / a
	rest := float64(inverse * stirlingPoly(inverse*inverse))
	return logWide(a).plus(-1).mul(orderedSum(a, -0.5)).add(pair{stirling, stirlingRest}).plus(rest)
}
