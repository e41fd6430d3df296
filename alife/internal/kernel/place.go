package kernel

import "github.com/picoworld/picoworld/alife/internal/state"

// ClaimVacant is a Claim of cells by new entities, which passes over the cells
// that are blocked or hold any other entity.
type ClaimVacant struct{ Claim }

func (c *ClaimVacant) Run(x *Exec, sel []int32) {
	w, taken, asking := x.World, x.marked(state.Ground), x.marked(state.Entities)
	spread(asking, 1, sel, false)
	occupy := func(row int32) {
		if w.Dead[row]|asking[row] == 0 {
			taken[w.Cell[row]] = 1
		}
	}
	for row := range w.Living {
		occupy(row)
	}
	for row := w.Nursery; row < w.Rows; row++ {
		occupy(row)
	}
	spread(asking, 0, sel, false)
	for cell := 0; len(x.Plan.Barriers) > 0 && cell < len(taken); cell++ {
		taken[cell] |= bit(x.blocked(int32(cell)))
	}
	c.Claim.Run(x, sel)
	clear(taken)
}
