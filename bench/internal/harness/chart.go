package harness

import (
	"bytes"
	"fmt"
	"html"
	"math"
)

// chart draws a bar for each ratio, from 1 and on a logarithmic axis, as SVG. The rows are sorted.
func chart(title string, rows []row) []byte {
	const labels, plot, margin, top, pitch = 400, 460, 50, 56, 14
	low, high := math.Floor(math.Log2(min(rows[0].ratio, 1))), math.Ceil(math.Log2(max(rows[len(rows)-1].ratio, 2)))
	x := func(ratio float64) float64 { return labels + plot*(math.Log2(ratio)-low)/(high-low) }
	bottom := top + pitch*len(rows)

	var w bytes.Buffer
	fmt.Fprintf(&w, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="11">`+"\n", labels+plot+margin, bottom+10)
	fmt.Fprintf(&w, `<rect width="100%%" height="100%%" fill="white"/><text x="10" y="22" font-size="14" font-weight="bold">%s</text>`+"\n", html.EscapeString(title))
	for power := low; power <= high; power++ {
		ratio := math.Exp2(power)
		fmt.Fprintf(&w, `<path d="M%.1f %dV%d" stroke="#ccc"/><text x="%.1f" y="%d" text-anchor="middle">%g×</text>`+"\n", x(ratio), top-4, bottom, x(ratio), top-8, ratio)
	}
	for i, r := range rows {
		y, colour := top+pitch*i, "#2a7ab0"
		if r.ratio < 1 {
			colour = "#c8553d"
		}
		from, to := x(min(r.ratio, 1)), x(max(r.ratio, 1))
		fmt.Fprintf(&w, `<text x="%d" y="%d" text-anchor="end">%s</text>`, labels-8, y+10, html.EscapeString(r.Name))
		fmt.Fprintf(&w, `<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`, from, y+1, max(to-from, 1), pitch-3, colour)
		fmt.Fprintf(&w, `<text x="%.1f" y="%d">%.2f</text>`+"\n", to+4, y+10, r.ratio)
	}
	w.WriteString("</svg>\n")
	return w.Bytes()
}
