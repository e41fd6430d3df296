package space

import (
	"math"
	"slices"
)

// Polygon is a closed ring of corners. Edge i leads from corner i to the next.
type Polygon [][2]float64

// Cells returns the cells of the top layer whose centres lie inside. A centre
// on an edge that two polygons share belongs to exactly one of them.
func (p Polygon) Cells(g *Grid) []int32 {
	var cells []int32
	var crossings []float64
	for y := range g.Height {
		centre := float64(y) + 0.5
		crossings = crossings[:0]
		for i := range p {
			a, b := p.edge(i)
			if a[1] > b[1] {
				a, b = b, a
			}
			if a[1] <= centre && centre < b[1] {
				crossings = append(crossings, a[0]+float64((centre-a[1])*(b[0]-a[0]))/(b[1]-a[1]))
			}
		}
		slices.Sort(crossings)
		column := func(x float64) int32 { return int32(min(max(math.Ceil(x-0.5), 0), float64(g.Width))) }
		for i := 0; i+1 < len(crossings); i += 2 {
			for x := column(crossings[i]); x < column(crossings[i+1]); x++ {
				cells = append(cells, g.Cell(x, y, 0))
			}
		}
	}
	return cells
}

func (p Polygon) edge(i int) (from, to [2]float64) { return p[i], p[(i+1)%len(p)] }

// Borders reports whether edge i runs along an edge of other for some length.
func (p Polygon) Borders(i int, other Polygon) bool {
	const tolerance = 1e-9
	a, b := p.edge(i)
	dx, dy := b[0]-a[0], b[1]-a[1]
	length := float64(dx*dx) + float64(dy*dy)
	project := func(c [2]float64) (along, aside float64) {
		x, y := c[0]-a[0], c[1]-a[1]
		return (float64(x*dx) + float64(y*dy)) / length, math.Abs(float64(x*dy)-float64(y*dx)) / length
	}
	for j := range other {
		c, d := other.edge(j)
		from, offFrom := project(c)
		to, offTo := project(d)
		if max(offFrom, offTo) < tolerance && min(max(from, to), 1)-max(min(from, to), 0) > tolerance {
			return true
		}
	}
	return false
}
