package compile

import (
	"github.com/picoworld/picoworld/alife/internal/kernel"
	"github.com/picoworld/picoworld/alife/internal/state"
)

// action is what a verb's table entry asks for.
type action struct {
	verb    kernel.Verb
	target  value // nothing if there is none
	nums    []value
	amounts []value // nothing stands for all
	gives   kernel.Gives
	made    state.TypeSet // the types of what it gives, if an entity
	// contest is among different actors. Lanes with one actor always take turns.
	contest kernel.Contest
	// own says that it changes nothing that another lane's verb reads; shareable,
	// that it writes only the rows of the actor and of a contested target.
	own, shareable bool
	moves          bool
	idleAtZero     bool // it does nothing if its amount is zero
}

// there returns a verb's actor or target, and narrows the guard to the lanes
// in which it is not None nor, if living is set, dead.
func (c *call) there(v value, living bool) value {
	if v.kind != reference || v.isMember() {
		return v
	}
	if v.maybeNone || v.realm == state.Entities {
		v = c.handy(v)
		c.guard = c.and(c.guard, c.exists(v, living))
		v.maybeNone, v.risky = false, true
	}
	return v
}

// target returns an argument that is a living entity, or in another of the realms.
func (c *call) target(i int, realms ...state.Realm) value {
	return c.there(c.args[i].reference(realms...), true)
}

// amount returns a number as an amount.
func (s *scope) amount(v value) (kernel.Amount, facts) {
	if v.kind == nothing {
		return kernel.All, facts{}
	}
	v = s.number(v)
	if held, ok := v.num.(*kernel.Holding); ok {
		return held, v.facts
	}
	if k, known := v.known(); known {
		if millionths, ok := kernel.Millionths(k); ok {
			return kernel.Fixed(millionths), facts{}
		}
	}
	return kernel.Rounded{Of: v.num}, v.facts
}

// act emits a verb, and returns its result.
func (c *call) act(a action) value {
	site, _ := c.site()
	c.acts++
	step := &kernel.Call{
		Site: site, Verb: a.verb, ActorRealm: c.actor.realm, ActorTypes: c.typeList(c.actor.types),
		Target: a.target.ref, TargetRealm: a.target.realm, Contest: a.contest, Shareable: a.shareable, Moves: a.moves,
	}
	reads := factsOf(a.nums...).and(a.target.facts)
	for _, n := range a.nums {
		step.Nums = append(step.Nums, n.stored())
	}
	for _, v := range a.amounts {
		amount, f := c.amount(v)
		step.Amounts, reads = append(step.Amounts, amount), reads.and(f)
	}
	if step.Alone = a.own && c.actor.isMember() && !reads.far; !c.actor.isMember() {
		if step.Actor = c.actor.ref; a.contest == kernel.Uncontested {
			step.Contest = kernel.ForActor
		}
	}
	var result value
	if c.wanted {
		blank := map[kernel.Gives]value{kernel.Moved: constant(0), kernel.Success: always(false), kernel.Made: noneOf(shape{kind: reference})}[a.gives]
		l := c.newLocal(c.builtin.name(), blank)
		if _, sure := c.guard.known(); !sure {
			c.store(l, blank.like(value{at: c.at}))
		}
		step.Gives, step.Result, l.types, l.maybeNone = a.gives, l.column, a.made, a.gives == kernel.Made
		result = c.load(l)
	}
	if c.wanted || !a.idleAtZero || step.Amounts[0] != kernel.Fixed(0) {
		c.when(c.guard, c.at, func(s *scope) { s.emit(leanest(step), c.at) })
	}
	return result
}

// leanest returns the step that does a call's work with the least ado.
func leanest(call *kernel.Call) kernel.Step {
	pass, passes := call.Verb.(*kernel.Pass)
	if !passes {
		return call
	}
	call.Sparing = pass
	if call.Target != nil || call.Actor != nil {
		return call
	}
	if held, ok := call.Amounts[0].(*kernel.Holding); ok && !pass.Inward && held.Quantity == pass.Quantity && held.Of == kernel.Slot(0) {
		call.Amounts[0] = kernel.All
	}
	if amount, fixed := call.Amounts[0].(kernel.Fixed); fixed && call.Gives == kernel.Nothing {
		return &kernel.Tap{Call: call, Quantity: pass.Quantity, Inward: pass.Inward, Amount: amount}
	}
	return call
}

// competes notes that members compete for a verb's targets.
func (c *call) competes(target value, what string) {
	c.contests = append(c.contests, contest{c.builtin.name() + what, target.realm, target.types, c.at})
}
