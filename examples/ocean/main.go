// Command ocean blows a cold storm over a warm sea, in a column of water at each of many latitudes, and
// draws how deep it mixes them.
//
// Each column has a temperature T and a current w = u + iv, which the Earth's rotation turns:
//
//	∂T/∂t = ∂/∂z(κ ∂T/∂z)        ∂w/∂t + ifw = ∂/∂z(κ ∂w/∂z)
//
// The mixing κ is far too strong for explicit steps, so each step solves two tridiagonal systems a column.
package main

import (
	"cmp"
	"embed"
	"flag"
	"fmt"
	"math"
	"math/cmplx"

	"github.com/gander-gpu/gander"
	"github.com/gander-gpu/gander/array"
	"github.com/gander-gpu/gander/examples/internal/demo"
	"github.com/gander-gpu/gander/kernel"
	"github.com/gander-gpu/gander/linalg"
)

//go:embed *.go
var source embed.FS

func init() { gander.Register(source) }

// All units are SI.
const (
	dt           = 300.0
	day          = 86400
	density      = 1025.0
	heatCapacity = 3990.0
	buoyancy     = 9.81 * 2e-4 // gravity times the expansion for each kelvin
	rotation     = 7.292e-5
	background   = 1e-4 // the mixing of still water
)

// Grid is the levels, from the surface down, of each column. The host holds a Grid of arrays, and a kernel
// gets it as a Grid of slices.
type Grid[S any] struct {
	Levels, Columns  int
	Depth, Thickness S // of each level, whose centre has that depth
	Coriolis         S // f, for each column
}

// Weather acts on the surface.
type Weather struct {
	Stress complex128 // of the wind, eastward and northward
	Heat   float64    // into the sea, for each square metre
}

// Sea is the state of the model. Its arrays have the shape levels × columns.
type Sea struct {
	Grid        Grid[*array.Array[float64]]
	Temperature *array.Array[float64]
	Current     *array.Array[complex128]
}

func latitude(column, columns int) float64 { return 10 + 60*float64(column)/float64(columns) }

// newSea makes a sea at rest that is 200 m deep, with thinner levels near the surface.
func newSea(dev *gander.Device, levels, columns int) *Sea {
	faces := array.Map(array.Linspace[float64](dev, 0, 1, levels+1), func(s float64) float64 { return 50*s + 150*s*s }).Eval()
	top, bottom := faces.Slice(0, 0, levels, 1), faces.Slice(0, 1, levels+1, 1)
	g := Grid[*array.Array[float64]]{
		Levels: levels, Columns: columns,
		Depth:     array.Map2(top, bottom, func(a, b float64) float64 { return (a + b) / 2 }).Eval(),
		Thickness: array.Sub(bottom, top).Eval(),
		Coriolis: array.Map2(array.Indices(dev, columns), array.Scalar(columns), func(column, columns int) float64 {
			return 2 * rotation * math.Sin(latitude(column, columns)*math.Pi/180)
		}).Eval(),
	}
	temperature := array.Map(g.Depth.Unsqueeze(1).Broadcast(levels, columns), func(z float64) float64 { return 20 - 0.04*z })
	return &Sea{g, temperature.Eval(), array.Zeros[complex128](dev, levels, columns)}
}

// mixing gives κ from the squares of the buoyancy frequency and of the shear. Shear stirs the water unless
// its layers are stable, as in Pacanowski and Philander's scheme, and cold water on top sinks at once.
func mixing(stability, shear float64) float64 {
	if stability <= 0 {
		return 0.1
	}
	damping := shear / (shear + 5*stability)
	return background + 0.1*damping*damping
}

// couple finds how strongly each cell is tied to those above and below it in one step.
func couple(t kernel.Thread, g Grid[[]float64], temperature []float64, current []complex128, above, below []float64) {
	level, _ := t.Index2()
	i := t.Index()
	tie := func(direction int) float64 {
		if level+direction < 0 || level+direction >= g.Levels {
			return 0
		}
		j, dz := i+direction*g.Columns, g.Depth[level+direction]-g.Depth[level]
		dw := current[i] - current[j]
		kappa := mixing(buoyancy*(temperature[i]-temperature[j])/dz, (real(dw)*real(dw)+imag(dw)*imag(dw))/(dz*dz))
		return dt * kappa / (math.Abs(dz) * g.Thickness[level])
	}
	above[i], below[i] = tie(-1), tie(1)
}

// force gives the surface what the weather brings in one step, and turns every current by the step's angle.
// Half of the turn comes before the wind and half after, which is exact to the second order.
func force(t kernel.Thread, g Grid[[]float64], w Weather, temperature []float64, current []complex128) {
	level, column := t.Index2()
	i, turn := t.Index(), cmplx.Rect(1, -g.Coriolis[column]*dt/2)
	current[i] *= turn
	if level == 0 {
		mass := density * g.Thickness[0]
		temperature[i] += dt * w.Heat / (mass * heatCapacity)
		current[i] += w.Stress * complex(dt/mass, 0)
	}
	current[i] *= turn
}

// step advances the sea by dt.
func (s *Sea) step(dev *gander.Device, w Weather) error {
	g := s.Grid
	cells := gander.Range(g.Levels, g.Columns)
	above, below := array.Zeros[float64](dev, g.Levels, g.Columns), array.Zeros[float64](dev, g.Levels, g.Columns)
	if err := gander.Launch(dev, cells, couple, g, s.Temperature, s.Current, above, below); err != nil {
		return err
	}
	if err := gander.Launch(dev, cells, force, g, w, s.Temperature, s.Current); err != nil {
		return err
	}
	lower, upper := array.Neg(above), array.Neg(below)
	diagonal := array.Map2(above, below, func(a, b float64) float64 { return 1 + a + b })
	if err := array.Assign(s.Temperature, linalg.SolveTridiagonal(lower, diagonal, upper, s.Temperature, 0)); err != nil {
		return err
	}
	return array.Assign(s.Current, linalg.SolveTridiagonal(lift(lower), lift(diagonal), lift(upper), s.Current, 0))
}

func lift(x array.Expr[float64]) array.Expr[complex128] {
	return array.Map(x, func(v float64) complex128 { return complex(v, 0) })
}

func (s *Sea) advance(dev *gander.Device, w Weather, steps int) error {
	for range demo.Steps("step", steps) {
		if err := dev.Scope(func() error { return s.step(dev, w) }); err != nil { // it frees the step's temporaries
			return err
		}
	}
	return nil
}

func run(dev *gander.Device, path string, columns, days int) error {
	sea := newSea(dev, 64, columns)
	before := sea.Temperature.Index(1, 0).Eval()
	if err := sea.advance(dev, Weather{Stress: 0.4, Heat: -200}, days*day/dt); err != nil {
		return err
	}

	heights, err := array.Neg(sea.Grid.Depth).Read()
	chart := demo.Chart{Title: fmt.Sprintf("After %d days of storm", days), XLabel: "temperature (°C)", YLabel: "height (m)"}
	draw := func(name string, profile *array.Array[float64]) {
		temperatures, failure := profile.Read()
		chart.Curves, err = append(chart.Curves, demo.Curve{Name: name, X: temperatures, Y: heights}), cmp.Or(err, failure)
		fmt.Printf("%6s: the surface has %.2f °C\n", name, profile.Index(0, 0))
	}
	draw("before", before)
	for _, column := range []int{0, columns / 3, columns - 1} {
		draw(fmt.Sprintf("%.0f° N", latitude(column, columns)), sea.Temperature.Index(1, column))
	}
	if err != nil {
		return err
	}
	return chart.Save(path)
}

func main() {
	path := flag.String("o", "ocean.svg", "the SVG `file` to write")
	columns := demo.Count("columns", 512, "the `number` of latitudes")
	days := demo.Count("days", 4, "the `number` of days")
	demo.Main(func(dev *gander.Device) error { return run(dev, *path, *columns, *days) })
}
