package main

import (
	"fmt"
	"io"
	"math"
	"strings"
)

// The measures of the chart, in pixels.
const (
	chartWidth   = 760
	barsLeft     = 290
	barsTop      = 58
	rowHeight    = 26
	doublingStep = 68
)

// chart draws how many times as fast evmap is as each job's fastest peer.
func chart(standings []standing) string {
	const title = "How many times as fast evmap is as the fastest peer"
	bottom := barsTop + rowHeight*len(standings)
	svg := new(strings.Builder)
	fmt.Fprintf(svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d"`, chartWidth, bottom+32)
	fmt.Fprintln(svg, ` font-family="sans-serif" font-size="13" fill="#24292f">`)
	svg.WriteString(`<rect width="100%" height="100%" fill="#ffffff"/>` + "\n")
	fmt.Fprintln(svg, `<text x="16" y="26" font-size="16" font-weight="bold">`+title+`</text>`)
	for ratio := 1.0; chartX(ratio) < chartWidth-20; ratio *= 2 {
		drawGridLine(svg, ratio, bottom)
	}
	for i, s := range standings {
		drawBar(svg, s, barsTop+rowHeight*i)
	}
	fmt.Fprintln(svg, "</svg>")
	return svg.String()
}

// chartX places a ratio. The scale is logarithmic, since the ratios span two powers of ten.
func chartX(ratio float64) float64 { return barsLeft + doublingStep*math.Log2(max(ratio, 1)) }

func drawGridLine(svg io.Writer, ratio float64, bottom int) {
	x := chartX(ratio)
	fmt.Fprintf(svg, `<path d="M%.0f %dV%d" stroke="#d8dee4"/>`, x, barsTop-8, bottom)
	fmt.Fprintf(svg, `<text x="%.0f" y="%d" text-anchor="middle" fill="#57606a">%.0f×</text>`, x, bottom+18, ratio)
	fmt.Fprintln(svg)
}

func drawBar(svg io.Writer, s standing, top int) {
	baseline := top + 13
	end := chartX(s.ratio)
	fmt.Fprintf(svg, `<text x="16" y="%d">%s</text>`, baseline, s.name)
	fmt.Fprintf(svg, `<text x="%d" y="%d" text-anchor="end" fill="#57606a">%s</text>`, barsLeft-10, baseline, s.peer)
	fmt.Fprintf(svg, `<rect x="%d" y="%d" width="%.1f" height="17" fill="#2f6f9f"/>`, barsLeft, top, end-barsLeft)
	fmt.Fprintf(svg, `<text x="%.1f" y="%d" font-weight="bold">%.1f×</text>`, end+6, baseline, s.ratio)
	fmt.Fprintln(svg)
}
