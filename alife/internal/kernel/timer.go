package kernel

import (
	"time"

	"github.com/picoworld/picoworld/internal/source"
)

// Timer names a statement whose time is measured.
type Timer struct {
	Rule string
	At   source.Pos
}

// Timed adds the time that a step takes, less that of timed steps inside it,
// to one of Exec.Spent.
type Timed struct {
	Step
	Timer int
}

func (t *Timed) Run(x *Exec, sel []int32) {
	outer, start := x.timed, time.Now()
	x.timed = 0
	t.Step.Run(x, sel)
	took := time.Since(start)
	x.Spent[t.Timer] += took - x.timed
	x.timed = outer + took
}

// TimedNum adds the time that a measure takes to one of Exec.Spent.
type TimedNum struct {
	Num
	Timer int
}

func (t *TimedNum) Eval(x *Exec, f *Frame, out []float64) []float64 {
	start := time.Now()
	values := t.Num.Eval(x, f, out)
	x.Spent[t.Timer] += time.Since(start)
	return values
}
