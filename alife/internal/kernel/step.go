package kernel

import (
	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/source"
)

// Step is a statement, or a part of one, for a selection: the rows that have
// reached it, at least one, alive and in rising order. Whoever runs a step
// takes back the scratch that it borrows.
type Step interface {
	Run(x *Exec, sel []int32)
}

// Statement is a step and where it was written.
type Statement struct {
	Step
	At source.Pos
}

// unfussy is a step that may do without the sifting out of those who have just
// died, which would leave gaps in its selection.
type unfussy interface {
	// runAmong is Run for the living in sel, or reports that it cannot be.
	runAmong(x *Exec, sel []int32) bool
}

// Block is statements in order. Each finishes for the whole selection before
// the next starts, and the dead drop out.
type Block []Statement

// Run implements Step, for a selection that may be empty.
func (b Block) Run(x *Exec, sel []int32) {
	if len(b) == 1 && len(sel) > 0 {
		b[0].Run(x.reach(&b[0]), sel)
		return
	}
	w, m := x.World, x.mark()
	fallen, losses := len(w.Fallen), x.losses()
	for i := 0; i < len(b) && len(sel) > 0; i++ {
		s := &b[i]
		if len(w.Fallen) != fallen {
			if now := x.losses(); now != losses {
				if step, ok := s.Step.(unfussy); ok && step.runAmong(x.reach(s), sel) {
					x.release(m)
					continue
				}
				if sel, losses = x.living(sel), now; len(sel) == 0 {
					break
				}
				m = x.mark()
			}
			fallen = len(w.Fallen)
		}
		s.Run(x.reach(s), sel)
		x.release(m)
	}
}

// reach makes s the statement at hand.
func (x *Exec) reach(s *Statement) *Exec {
	x.at = &s.At
	x.epoch++
	return x
}

// losses returns a number that changes whenever a member of the routine may have died.
func (x *Exec) losses() int32 {
	switch {
	case x.realm != state.Entities || len(x.World.Fallen) == 0:
		return 0
	case x.depth > 1 || x.World.Tick == 0: // its members may be newborn or founders, who are in no herd yet
		return int32(len(x.World.Fallen))
	}
	return x.fallen(x.herds)
}

func (x *Exec) living(sel []int32) []int32 {
	if len(sel) == 0 || x.realm != state.Entities {
		return sel
	}
	dense := consecutive(sel)
	m := x.alive(sel, dense)
	return x.sift(m, m.count(), sel, dense)
}

// alive returns which of some entities are alive.
func (x *Exec) alive(rows []int32, dense bool) Mask {
	m := x.mask(len(rows))
	m.pack(gather(x.bytes.take(len(rows)), x.World.Dead, rows, dense))
	m.invert(len(rows))
	return m
}

// If splits the selection, and runs the first branch to its end before the second.
type If struct {
	Cond       Cond
	Then, Else Block
	Harmless   bool // Then kills nobody but its own members
	Eager      bool // Cond is cheap and cannot fail, so it may be tested for the dead too
}

func (s *If) Run(x *Exec, sel []int32) {
	then, rest := x.split(s.Cond, sel, len(s.Then) > 0, len(s.Else) > 0)
	switch {
	case len(rest) == 0:
		if len(then) > 0 {
			s.Then.Run(x, then)
		}
	case len(then) == 0:
		s.Else.Run(x, rest)
	default:
		m, losses := x.mark(), x.losses()
		s.Then.Run(x, then)
		if x.release(m); !s.Harmless && x.losses() != losses {
			rest = x.living(rest)
		}
		s.Else.Run(x, rest)
	}
}

func (s *If) runAmong(x *Exec, sel []int32) bool {
	if !s.Eager || len(s.Else) > 0 {
		return false
	}
	s.Then.Run(x, x.holding((*livingAnd)(s), sel))
	return true
}

// livingAnd is an If's condition, for members who are alive.
type livingAnd If

func (c *livingAnd) Test(x *Exec, f *Frame, out Mask) {
	c.Cond.Test(x, f, out)
	for i, alive := range x.alive(f.self, f.dense) {
		out[i] &= alive
	}
}

// SetNum stores a number in a local.
type SetNum struct {
	Local int
	Value Num
}

func (s *SetNum) Run(x *Exec, sel []int32) { x.each(sel, s, nil, true) }

func (s *SetNum) do(x *Exec, f *Frame, _ int, _ *Turn) {
	scatter(x.locals.nums[s.Local], x.eval(s.Value, f), f.self, f.dense)
}

// SetRef stores a reference in a local.
type SetRef struct {
	Local int
	Value Ref
}

func (s *SetRef) Run(x *Exec, sel []int32) { x.each(sel, s, nil, true) }

func (s *SetRef) do(x *Exec, f *Frame, _ int, _ *Turn) {
	rows, _ := x.rows(s.Value, f)
	scatter(x.locals.refs[s.Local], rows, f.self, f.dense)
}

// SetOwn stores a number in the member's own column. Value reads that column
// of no other row.
type SetOwn struct {
	Column int
	Value  Num
}

func (s *SetOwn) Run(x *Exec, sel []int32) { x.each(sel, s, nil, true) }

func (s *SetOwn) do(x *Exec, f *Frame, _ int, _ *Turn) {
	scatter(x.World.Tables[x.realm].Nums[s.Column], x.eval(s.Value, f), f.self, f.dense)
}

// Write stores a number in a column of others, after evaluating it for everyone.
// Of several writers to one row, one wins at random; if Combine, all their
// values are combined into it by Op.
type Write struct {
	Site
	Realm   state.Realm
	Column  int
	Target  Ref
	Value   Num
	Combine bool
	Op      Op
	Agreed  bool // writers to one row write the same value
}

func (s *Write) Run(x *Exec, sel []int32) {
	out := x.turns.take()
	out.Targets, out.Nums[0] = x.ints.take(len(sel)), x.floats.take(len(sel))
	x.each(sel, s, out, true)
	column, rows, values := x.World.Tables[s.Realm].Nums[s.Column], out.Targets, out.Nums[0]
	switch parts := x.World.Parts(len(sel)); {
	case s.Combine:
		for i, row := range rows {
			if s.Op == Add {
				column[row] += values[i]
			} else {
				column[row] = s.Op.Apply(column[row], values[i])
			}
			if !finite(column[row]) {
				x.fail(sel[i], overflowed(column[row]))
			}
		}
	case s.Agreed && parts > 1:
		x.shareByRow(parts, rows, len(column), func(_ *Exec, lanes []int32) {
			for _, lane := range lanes {
				column[rows[lane]] = values[lane]
			}
		})
	case s.Agreed:
		scatter(column, values, rows, false)
	default:
		for _, lane := range s.inOrder(x, sel, x.counting(len(sel)), s.Realm, rows, nil) {
			column[rows[lane]] = values[lane]
		}
	}
}

func (s *Write) do(x *Exec, f *Frame, from int, out *Turn) {
	x.rowsInto(out.Targets[from:from+f.N], s.Target, f)
	values := out.Nums[0][from : from+f.N]
	copy(values, s.Value.Eval(x, f, values))
}

// Refuse fails the run.
type Refuse string

func (r Refuse) Run(x *Exec, sel []int32) { x.fail(sel[0], string(r)) }
