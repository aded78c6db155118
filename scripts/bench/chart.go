package main

import (
	"fmt"
	"math"
	"strings"
)

// chart draws how many times as fast evmap is as each job's fastest peer. The
// scale is logarithmic, since the ratios span two powers of ten.
func chart(standings []standing) string {
	const width, left, top, row, doubling = 760, 290, 58, 26, 68
	x := func(ratio float64) float64 { return left + doubling*math.Log2(max(ratio, 1)) }
	bottom := top + row*len(standings)
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#24292f">
<rect width="100%%" height="100%%" fill="#ffffff"/>
<text x="16" y="26" font-size="16" font-weight="bold">How many times as fast evmap is as the fastest peer</text>
`, width, bottom+32)
	for ratio := 1.0; x(ratio) < width-20; ratio *= 2 {
		fmt.Fprintf(&svg, `<path d="M%.0f %dV%d" stroke="#d8dee4"/><text x="%.0[1]f" y="%[4]d" text-anchor="middle" fill="#57606a">%.0f×</text>`+"\n",
			x(ratio), top-8, bottom, bottom+18, ratio)
	}
	for i, s := range standings {
		y := top + row*i
		fmt.Fprintf(&svg, `<text x="16" y="%d">%s</text><text x="%d" y="%[1]d" text-anchor="end" fill="#57606a">%[4]s</text>`, y+13, s.name, left-10, s.peer)
		fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%.1f" height="17" fill="#2f6f9f"/><text x="%.1f" y="%d" font-weight="bold">%.1f×</text>`+"\n",
			left, y, x(s.ratio)-left, x(s.ratio)+6, y+13, s.ratio)
	}
	return svg.String() + "</svg>\n"
}
