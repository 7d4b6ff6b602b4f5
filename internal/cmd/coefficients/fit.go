package main

import (
	"slices"

	"github.com/gander-gpu/gander/internal/bigmath"
)

const (
	gridSize     = 240 // even, so that no node falls on the middle of an interval
	lawsonRounds = 16
)

// A target gives the value wanted of a polynomial at x, and the factor that
// turns the polynomial's error there into the error that matters.
type target func(x number) (want, weight number)

// A node is a target's answer at one point.
type node struct{ x, want, weight number }

// sample evaluates t at the Chebyshev nodes of [lo, hi].
func sample(t target, lo, hi float64) []node {
	middle, radius := num(hi).Add(num(lo)).Scale(-1), num(hi).Sub(num(lo)).Scale(-1)
	nodes := make([]node, gridSize)
	for i := range nodes {
		angle := bigmath.Pi().Mul(num(float64(2*i + 1))).Div(num(2 * gridSize))
		x := middle.Add(radius.Mul(bigmath.Cos(angle))).Round(53)
		want, weight := t(x)
		nodes[i] = node{x, want, weight.Abs()}
	}
	return nodes
}

// fit returns near-minimax coefficients, lowest first, where coefficient i has
// bits[i] significant bits. It rounds one coefficient at a time and fits the
// rest again, so that they make up for the rounding.
func fit(nodes []node, bits []uint) []number {
	nodes = slices.Clone(nodes)
	var coefficients []number
	for i, b := range bits {
		c := minimax(nodes, len(bits)-i)[0].Round(b)
		coefficients = append(coefficients, c)
		for j, n := range nodes {
			nodes[j] = node{n.x, n.want.Sub(c).Div(n.x), n.weight.Mul(n.x).Abs()}
		}
	}
	return coefficients
}

// minimax is Lawson's algorithm: least squares, repeated with each node's
// emphasis multiplied by its last error. Unlike Remez's exchange, it does not
// mind weights that vanish inside the interval.
func minimax(nodes []node, terms int) []number {
	emphasis := make([]number, len(nodes))
	for i, n := range nodes {
		emphasis[i] = n.weight.Mul(n.weight)
	}
	var c []number
	for range lawsonRounds {
		c = leastSquares(nodes, emphasis, terms)
		for i, n := range nodes {
			emphasis[i] = emphasis[i].Mul(n.miss(c))
		}
	}
	return c
}

// leastSquares solves the normal equations of a weighted polynomial fit.
func leastSquares(nodes []node, emphasis []number, terms int) []number {
	moments := slices.Repeat([]number{num(0)}, 2*terms-1)
	right := slices.Repeat([]number{num(0)}, terms)
	for i, n := range nodes {
		power := emphasis[i]
		for j := range moments {
			moments[j] = moments[j].Add(power)
			if j < terms {
				right[j] = right[j].Add(power.Mul(n.want))
			}
			power = power.Mul(n.x)
		}
	}
	matrix := make([][]number, terms)
	for i := range matrix {
		matrix[i] = slices.Clone(moments[i : i+terms])
	}
	return solve(matrix, right)
}

// solve returns the x for which a·x = b, overwriting both. As a is positive
// definite, elimination needs no pivoting.
func solve(a [][]number, b []number) []number {
	for i := range a {
		for j := i + 1; j < len(a); j++ {
			factor := a[j][i].Div(a[i][i])
			for k := i + 1; k < len(a); k++ {
				a[j][k] = a[j][k].Sub(factor.Mul(a[i][k]))
			}
			b[j] = b[j].Sub(factor.Mul(b[i]))
		}
	}
	for i := range slices.Backward(a) {
		for k := i + 1; k < len(a); k++ {
			b[i] = b[i].Sub(a[i][k].Mul(b[k]))
		}
		b[i] = b[i].Div(a[i][i])
	}
	return b
}

func evaluate(c []number, x number) number {
	sum := num(0)
	for _, ci := range slices.Backward(c) {
		sum = sum.Mul(x).Add(ci)
	}
	return sum
}

// miss returns the weighted error of the polynomial c at n.
func (n node) miss(c []number) number { return evaluate(c, n.x).Sub(n.want).Abs().Mul(n.weight) }

// worstMiss returns the largest weighted error of the polynomial c.
func worstMiss(nodes []node, c []number) float64 {
	worst := 0.0
	for _, n := range nodes {
		worst = max(worst, n.miss(c).Float64())
	}
	return worst
}
