package demo

import (
	"fmt"
	"html"
	"io"
	"math"
	"strings"
)

// A Chart is curves on two axes.
type Chart struct {
	Title, XLabel, YLabel string
	Curves                []Curve
}

// A Curve joins points.
type Curve struct {
	Name string
	X, Y []float64
}

// Save writes the chart as an SVG file.
func (c Chart) Save(path string) error {
	const left, right, top, bottom = 70, 690, 50, 420
	var svg strings.Builder
	put := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	label := func(x, y float64, attributes, text string) {
		put(`<text x="%.1f" y="%.1f" %s>%s</text>`, x, y, attributes, html.EscapeString(text))
	}
	var xs, ys []float64
	for _, curve := range c.Curves {
		xs, ys = append(xs, curve.X...), append(ys, curve.Y...)
	}
	xTicks, placeX := axis(xs, left, right)
	yTicks, placeY := axis(ys, bottom, top)

	put(`<svg xmlns="http://www.w3.org/2000/svg" width="830" height="480" font-family="sans-serif" font-size="14" text-anchor="middle">`)
	put(`<rect width="830" height="480" fill="white"/>`)
	label((left+right)/2, top-20, `font-size="18"`, c.Title)
	label((left+right)/2, bottom+45, "", c.XLabel)
	label(-(top+bottom)/2, 20, `transform="rotate(-90)"`, c.YLabel)
	for _, x := range xTicks {
		put(`<path d="M%.1f %dV%d" stroke="#ddd"/>`, placeX(x), top, bottom)
		label(placeX(x), bottom+20, "", fmt.Sprintf("%.6g", x))
	}
	for _, y := range yTicks {
		put(`<path d="M%d %.1fH%d" stroke="#ddd"/>`, left, placeY(y), right)
		label(left-8, placeY(y)+5, `text-anchor="end"`, fmt.Sprintf("%.6g", y))
	}
	colours := []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7"}
	for i, curve := range c.Curves {
		colour := colours[i%len(colours)]
		put(`<polyline fill="none" stroke-width="2" stroke="%s" points="`, colour)
		for j, x := range curve.X {
			put("%.1f,%.1f", placeX(x), placeY(curve.Y[j]))
		}
		put(`"/>`)
		label(right+15, float64(top+15+22*i), `text-anchor="start" fill="`+colour+`"`, curve.Name)
	}
	put("</svg>")
	return save(path, func(w io.Writer) error {
		_, err := io.WriteString(w, svg.String())
		return err
	})
}

// axis gives round numbers that span the finite values, and the place of a number between two ends.
func axis(values []float64, from, to float64) (ticks []float64, place func(float64) float64) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			low, high = min(low, v), max(high, v)
		}
	}
	if high-low <= 1e-9*math.Abs(high) { // none, or all alike
		low, high = min(low, 0), max(high, 1)
	}
	step := math.Pow(10, math.Floor(math.Log10(high-low))-1)
	for _, factor := range []float64{2, 2.5, 2} {
		if high-low > 10*step {
			step *= factor
		}
	}
	for i := math.Floor(low / step); i <= math.Ceil(high/step); i++ {
		ticks = append(ticks, i*step)
	}
	low, high = ticks[0], ticks[len(ticks)-1]
	return ticks, func(v float64) float64 { return from + (to-from)*(v-low)/(high-low) }
}
