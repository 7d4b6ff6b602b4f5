package main

import (
	"encoding/xml"
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"testing"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/internal/filetest"
	"github.com/gander-gpu/gander/internal/testdevice"
)

// However a column mixes, its heat changes by the surface's flux, and its transport M obeys Ekman's
// equation dM/dt + ifM = τ/ρ.
func TestHeatAndTransport(t *testing.T) {
	const columns, steps, time = 3, 30, 30 * dt
	storm := Weather{Stress: 0.3 + 0.2i, Heat: -300}
	testdevice.Each(t, func(t *testing.T, dev *gander.Device) {
		sea := newSea(dev, 16, columns)
		thickness := sea.Grid.Thickness.Unsqueeze(1)
		before := array.Dot(sea.Temperature, thickness, 0)
		filetest.Check(t, sea.advance(dev, storm, steps))
		warming := filetest.Must(array.Sub(array.Dot(sea.Temperature, thickness, 0), before).Read())(t)
		transport := filetest.Must(array.Dot(sea.Current, lift(thickness), 0).Read())(t)
		for column := range columns {
			if got, want := warming[column]*density*heatCapacity, storm.Heat*time; !(math.Abs(got/want-1) < 1e-9) {
				t.Errorf("column %d gained %v J/m², want %v", column, got, want)
			}
			spin := complex(0, 2*rotation*math.Sin(latitude(column, columns)*math.Pi/180))
			if want := storm.Stress / density / spin * (1 - cmplx.Exp(-spin*time)); !(cmplx.Abs(transport[column]/want-1) < 1e-4) {
				t.Errorf("column %d carries %v m²/s, want %v", column, transport[column], want)
			}
		}
	})
}

// With no wind, sunshine is conducted downwards as in a solid.
func TestCalmSeaWarmsAsASolidDoes(t *testing.T) {
	const time, heat = day, 200
	dev := filetest.Device(t, "")
	sea := newSea(dev, 128, 1)
	before := sea.Temperature.Eval()
	filetest.Check(t, sea.advance(dev, Weather{Heat: heat}, time/dt))
	warming := filetest.Must(array.Sub(sea.Temperature, before).Read())(t)
	// The surface supplies, besides its own warming, what the gradient that was there carries away.
	length, gradient := 2*math.Sqrt(background*time), heat/(density*heatCapacity*background)-0.04
	for level, z := range filetest.Must(sea.Grid.Depth.Read())(t)[:64] {
		s := z / length
		if want := gradient * length * (math.Exp(-s*s)/math.SqrtPi - s*math.Erfc(s)); !(math.Abs(warming[level]-want) < 0.01) {
			t.Fatalf("at %.1f m the sea warmed by %v K, want %v", z, warming[level], want)
		}
	}
}

func TestChart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ocean.svg")
	filetest.Check(t, run(filetest.Device(t, ""), path, 3, 1))
	var chart struct {
		Curves []struct{} `xml:"polyline"`
	}
	if filetest.Check(t, xml.Unmarshal(filetest.Must(os.ReadFile(path))(t), &chart)); len(chart.Curves) != 4 {
		t.Errorf("the chart has %d curves", len(chart.Curves))
	}
}
