package kernel

import "github.com/picoworld/picoworld/alife/internal/state"

func (x *Exec) transfer(verb state.Verb, quantity int, from, to state.Party, amounts []int64) {
	x.check(x.World.Transfer(verb, quantity, from, to, amounts))
}

// shareTransfer is transfer between entities of whom none is named twice.
func (x *Exec) shareTransfer(parts int, verb state.Verb, quantity int, from, to []int32, amounts []int64) {
	x.share(parts, func(worker *Exec, part int) {
		worker.transfer(verb, quantity, entities(state.PartOf(from, part, parts)), entities(state.PartOf(to, part, parts)), state.PartOf(amounts, part, parts))
	})
}

func entities(rows []int32) state.Party { return state.Party{Realm: state.Entities, Rows: rows} }

// beneath returns the cells that entities are in.
func (x *Exec) beneath(rows []int32) state.Party {
	return state.Party{Realm: state.Ground, Rows: gather(x.ints.take(len(rows)), x.World.Cell, rows, false)}
}

// Pass moves an amount from the actor to the target, or the other way if
// Inward. With no target, the other party is the outside.
type Pass struct {
	Verb     state.Verb
	Quantity int
	Inward   bool
}

func (p *Pass) parties(t *Turn) (from, to state.Party) {
	from, to = t.actors(), state.Outside
	if t.Call.Target != nil {
		to = t.targets()
	}
	if p.Inward {
		return to, from
	}
	return from, to
}

func (p *Pass) Apply(x *Exec, t *Turn) {
	from, to := p.parties(t)
	x.transfer(p.Verb, p.Quantity, from, to, t.Amounts[0])
}

// busy returns the lanes whose giver has, or may yet get, something to give.
func (p *Pass) busy(x *Exec, t *Turn, lanes []int32) []int32 {
	from, to := p.parties(t)
	if from.Realm == to.Realm || from.Realm == state.Globe {
		return lanes
	}
	return stocked(x.ints.take(len(lanes)), x.World.Tables[from.Realm].Held[p.Quantity], from.Rows, lanes)
}

// stocked returns the lanes whose rows hold something.
//
//go:noinline
func stocked(out []int32, held []int64, rows, lanes []int32) []int32 {
	var has [block]int64
	n := 0
	for ; len(lanes) > 0; lanes = lanes[min(len(lanes), block):] {
		for i, v := range fetchVia(has[:min(len(lanes), block)], held, rows, lanes) {
			out[n] = lanes[i]
			n += int(uint64(-v) >> 63)
		}
	}
	return out[:n]
}

// Flee makes the actor and the target each drop an amount.
type Flee struct{}

func (Flee) Apply(x *Exec, t *Turn) {
	n := len(t.Actors)
	rows, amounts := x.ints.take(2*n), x.longs.take(2*n)
	for i, cost := range t.Amounts[0] {
		if t.Actors[i] == t.Targets[i] {
			cost = 0
		}
		rows[2*i], rows[2*i+1], amounts[2*i], amounts[2*i+1] = t.Actors[i], t.Targets[i], cost, cost
	}
	x.transfer(state.Flee, 0, entities(rows), x.beneath(rows), amounts)
	for i := range t.Amounts[0] {
		t.Amounts[0][i] = amounts[2*i] + amounts[2*i+1]
	}
}
