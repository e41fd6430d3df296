package kernel

import "github.com/picoworld/picoworld/alife/internal/state"

// Tap is a fountain, if Inward, or else a sink, of one amount for every member.
// It does the work of Call without arguments and results by lane, unless flows are recorded.
type Tap struct {
	Call     *Call
	Quantity int
	Inward   bool
	Amount   Fixed
}

func (t *Tap) Run(x *Exec, sel []int32) {
	switch {
	case x.World.NotesFlows(t.Quantity):
		t.Call.Run(x, sel)
	case x.World.Parts(len(sel)) > 1:
		x.each(sel, t, nil, true)
	default:
		t.flow(x, sel)
	}
}

// runAmong lets a sink take from the dead too, who hold nothing.
func (t *Tap) runAmong(x *Exec, sel []int32) bool {
	if !t.Inward {
		t.Run(x, sel)
	}
	return !t.Inward
}

func (t *Tap) do(x *Exec, f *Frame, _ int, _ *Turn) { t.flow(x, f.self) }

func (t *Tap) flow(x *Exec, rows []int32) {
	x.check(x.World.Tap(t.Quantity, state.Party{Realm: x.realm, Rows: rows}, consecutive(rows), t.Inward, int64(t.Amount)))
}
