package kernel

import (
	"fmt"
	"math"

	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/keyed"
)

// Amount is an expression in millionths, from 0 to All.
type Amount interface {
	Amounts(x *Exec, f *Frame, out []int64)
}

// Fixed is an amount known at compile time.
type Fixed int64

// All is more than anybody can hold.
const All Fixed = 2 * state.MaxHeld

func (a Fixed) Amounts(_ *Exec, _ *Frame, out []int64) { state.Fill(out, int64(a)) }

func isFixed(a Amount) bool {
	_, fixed := a.(Fixed)
	return fixed
}

// Millionths rounds a number of units, and reports whether it is an amount.
func Millionths(v float64) (int64, bool) {
	if v = nearest(v); inRange(v) {
		return int64(v), true
	}
	return int64(All), v > 0
}

// nearest returns a number whose whole part is the millionths nearest to v.
func nearest(v float64) float64 { return float64(v*state.Unit) + 0.5 }

// inRange reports, in one test, whether v is from 0 to All.
func inRange(v float64) bool { return math.Float64bits(v) <= math.Float64bits(float64(All)) }

// NotAnAmount says why Millionths refused v.
func NotAnAmount(v float64) string {
	return fmt.Sprintf("the amount is %v; it must be 0 or more, as in max(0, …)", v)
}

// Rounded is a number as an amount.
type Rounded struct{ Of Num }

func (r Rounded) Amounts(x *Exec, f *Frame, out []int64) {
	defer x.release(x.mark())
	values := x.eval(r.Of, f)
	if i := round(out, values); i >= 0 {
		x.fail(f.self[i], NotAnAmount(values[i]))
	}
}

// round returns the place of the first value that is not an amount, or −1.
//
//go:noinline
func round(out []int64, values []float64) int {
	for i, v := range values[:len(out)] {
		if out[i] = int64(nearest(v)); !inRange(nearest(v)) {
			var ok bool
			if out[i], ok = Millionths(v); !ok {
				return i
			}
		}
	}
	return -1
}

// Holding is what a row holds of a conserved quantity, as a Num or an Amount.
type Holding struct {
	Realm    state.Realm
	Quantity int
	Of       Ref
}

func (h *Holding) held(x *Exec, f *Frame, out []int64) []int64 {
	rows, dense := x.rows(h.Of, f)
	return gather(out, x.World.Tables[h.Realm].Held[h.Quantity], rows, dense)
}

func (h *Holding) Amounts(x *Exec, f *Frame, out []int64) {
	defer x.release(x.mark())
	copy(out, h.held(x, f, out))
}

func (h *Holding) Eval(x *Exec, f *Frame, out []float64) []float64 {
	defer x.release(x.mark())
	rows, dense := x.rows(h.Of, f)
	held := x.World.Tables[h.Realm].Held[h.Quantity]
	if dense {
		inUnits(out, held[rows[0]:])
	} else {
		inUnitsAt(out, held, rows)
	}
	return out
}

//go:noinline
func inUnits(out []float64, held []int64) {
	for i, v := range held[:len(out)] {
		out[i] = float64(v) / state.Unit
	}
}

//go:noinline
func inUnitsAt(out []float64, held []int64, rows []int32) {
	for i, row := range rows[:len(out)] {
		out[i] = float64(held[uint32(row)]) / state.Unit
	}
}

// compare gives what comparing Eval's numbers with s would, without dividing.
func (h *Holding) compare(x *Exec, f *Frame, relation Relation, s float64, out Mask) {
	if math.IsNaN(s) {
		out.fill(f.N, false)
		return
	}
	// first returns the fewest millionths that stand in a relation to s.
	first := func(r Relation) uint64 {
		if whole := int32(s); float64(whole) == s && whole >= 0 {
			return uint64(whole)*state.Unit + uint64(bit(r == Greater))
		}
		m, _ := Millionths(max(s, 0))
		for m = max(m-1, 0); m < int64(All) && !r.Holds(float64(m)/state.Unit, s); {
			m++
		}
		return uint64(m)
	}
	held := h.held(x, f, x.longs.take(f.N))
	if relation == Less || relation == AtLeast {
		below(out, held, first(AtLeast))
	} else {
		below(out, held, first(Greater))
	}
	if relation > Equal {
		out.invert(f.N)
	} else if relation == Equal && s > 0 {
		less := x.mask(f.N)
		below(less, held, first(AtLeast))
		for i := range out {
			out[i] &^= less[i]
		}
	}
}

func (x *Exec) transfer(verb state.Verb, quantity int, from, to state.Party, amounts []int64) {
	x.check(x.World.Transfer(verb, quantity, from, to, amounts))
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

//go:noinline
func stocked(out []int32, held []int64, rows, lanes []int32) []int32 {
	n := 0
	for _, lane := range lanes {
		out[n] = lane
		n += int(bit(held[uint32(rows[uint32(lane)])] != 0))
	}
	return out[:n]
}

// Kill is every verb that ends a life: the loser dies, and all that it holds
// goes to the winner, or to the ground if there is no target. The loser is the
// actor if there is no target; else the target or, with a chance of winning
// in Nums[0], either.
type Kill struct {
	Verb  state.Verb
	Cause int
}

func (k *Kill) Apply(x *Exec, t *Turn) {
	w, n := x.World, len(t.Actors)
	lanes, winners, losers := x.counting(n), []int32(nil), t.Actors
	if t.Call.Target == nil && t.Call.Actor == nil {
		w.Fell(losers...) // the members are alive, and each is one lane
	} else {
		lanes, winners, losers = k.decide(x, t)
	}
	for q := len(w.Quantities) - 1; q >= 0; q-- {
		from, to := losers, entities(winners)
		if t.Call.Target == nil && t.Call.Gives == Nothing { // the starved leave nothing, so their cells need not be fetched
			rich := stocked(x.ints.take(n), w.Tables[state.Entities].Held[q], losers, x.counting(len(losers)))
			from = fetch(rich, losers, rich)
		}
		if t.Call.Target == nil {
			to = x.beneath(from)
		}
		amounts := filled(x.longs.take(len(from)), int64(All))
		if x.transfer(k.Verb, q, entities(from), to, amounts); q == 0 && t.Call.Gives == Moved {
			t.Amounts[0] = filled(x.longs.take(n), 0)
			scatter(t.Amounts[0], amounts, lanes, false)
		}
	}
	x.mourn(losers, winners, k.Cause)
}

// decide fells the losers in turn, and returns the lanes that had one.
func (k *Kill) decide(x *Exec, t *Turn) (lanes, winners, losers []int32) {
	dead, n := x.World.Dead, len(t.Actors)
	lanes, winners, losers = x.ints.take(n), x.ints.take(n), x.ints.take(n)
	var draws []uint64
	if len(t.Call.Nums) > 0 {
		draws = t.Draws(x, forOutcome)
	}
	n = 0
	for i, loser := range t.Actors {
		winner := int32(-1)
		if x.realm == state.Entities && t.Members[i] != loser {
			winner = t.Members[i] // it gets nothing from die, but is on record as the cause
		}
		if t.Call.Target != nil {
			if winner, loser = loser, t.Targets[i]; winner == loser || dead[winner] != 0 {
				continue
			}
		}
		if dead[loser] != 0 {
			continue
		}
		if draws != nil && keyed.Unit(draws[i]) >= t.Nums[0][i] {
			winner, loser = loser, winner
		}
		dead[loser], lanes[n], winners[n], losers[n] = 1, int32(i), winner, loser
		n++
	}
	x.World.Fell(losers[:n]...)
	return lanes[:n], winners[:n], losers[:n]
}

// mourn records and announces deaths.
func (x *Exec) mourn(dead, killers []int32, cause int) {
	w := x.World
	w.Died += int64(len(dead))
	if w.Deaths {
		for _, row := range dead {
			w.Toll[int(w.Type[row])*len(w.Causes)+cause]++
		}
	}
	if w.Tree != nil {
		for _, row := range dead {
			x.miscarry(row)
			w.Tree.Death(x.handle(state.Lineage, row), int64(w.Tick))
		}
	}
	x.note(state.Destroyed, dead, killers, cause)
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
