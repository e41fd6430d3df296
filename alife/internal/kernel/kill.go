package kernel

import (
	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/keyed"
)

// Kill is every verb that ends a life: the loser dies, and all that it holds
// goes to the winner, or to the ground if there is no target. The loser is the
// actor if there is no target; else the target or, with a chance of winning
// in Nums[0], either.
type Kill struct {
	Verb  state.Verb
	Cause int
	Apart bool // each winner is a member, of a type that no loser has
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
		if parts := w.Parts(len(from)); parts > 1 && k.Apart {
			x.shareTransfer(parts, k.Verb, q, from, winners, amounts)
		} else {
			x.transfer(k.Verb, q, entities(from), to, amounts)
		}
		if q == 0 && t.Call.Gives == Moved {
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
