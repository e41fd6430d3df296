package kernel

import "github.com/picoworld/picoworld/alife/internal/state"

// maxNums is the most numbers that a verb takes.
const maxNums = 3

// Verb is the kernel of something that changes the world.
type Verb interface {
	// Apply serves the lanes of t in order. An actor or target may have died
	// in an earlier lane, and is then passed over.
	Apply(x *Exec, t *Turn)
}

// Contest says whose turns can bear on one another.
type Contest uint8

// The contests, by the rows that a lane competes for.
const (
	Uncontested Contest = iota
	ForActor
	ForTarget
	ForBoth // actors and targets, of one realm
	ForAll  // anything may bear on anything
)

// Gives says what a verb leaves in its result.
type Gives uint8

// The results.
const (
	Nothing Gives = iota
	Moved         // Turn.Amounts[0], as a number
	Success       // Turn.Done, as 0 or 1
	Made          // Turn.Made, as a reference
)

// Call evaluates a verb's arguments for the selection, then applies it as if
// in turns. The actor and the target are neither None nor dead at its start.
type Call struct {
	Site
	Verb          Verb
	Actor, Target Ref // Actor is nil for the member itself, Target if there is none
	ActorRealm    state.Realm
	TargetRealm   state.Realm
	ActorTypes    []uint8
	Nums          []Num
	Amounts       []Amount
	Contest       Contest
	// Alone says that neither the verb nor its arguments touch any row but the
	// member's own, so it can run a batch at a time. Shareable says that lanes
	// that do not compete may run on different threads.
	Alone, Shareable bool
	Moves            bool  // the verb moves its actors
	Sparing          *Pass // if not nil, only lanes with something to pass need a turn
	Gives            Gives
	Result           int
}

// Turn is a verb's arguments and results, by lane.
type Turn struct {
	Call                     *Call
	Members, Actors, Targets []int32
	Nums                     [maxNums][]float64
	Amounts                  [2][]int64 // the verb may change these
	Done                     []uint8
	Made                     []int32
	dense                    bool // Members are consecutive
}

// Draws returns fresh random bits for each lane.
func (t *Turn) Draws(x *Exec, number uint64) []uint64 {
	return t.Call.draws(x, x.root(t.Members, t.dense), number)
}

func (c *Call) Run(x *Exec, sel []int32) {
	switch {
	case len(sel) <= x.batch:
		f := x.root(sel, consecutive(sel))
		t := c.turn(x, sel, f.dense)
		c.do(x, f, 0, t)
		c.contest(x, t)
	case c.Alone:
		x.each(sel, (*alone)(c), nil, c.Shareable && !x.inTurns)
	default:
		t := c.turn(x, sel, consecutive(sel))
		x.each(sel, c, t, true)
		c.contest(x, t)
	}
	if c.Moves {
		x.moved(nil, c.ActorTypes)
	}
}

type alone Call

func (a *alone) do(x *Exec, f *Frame, _ int, _ *Turn) {
	c := (*Call)(a)
	t := c.turn(x, f.self, f.dense)
	c.do(x, f, 0, t)
	c.apply(x, t)
}

// turn returns a turn with room for the arguments of a selection.
func (c *Call) turn(x *Exec, sel []int32, dense bool) *Turn {
	t, n := x.turns.take(), len(sel)
	t.Call, t.Members, t.dense = c, sel, dense
	if t.Actors = sel; c.Actor != nil {
		t.Actors = x.ints.take(n)
	}
	if c.Target != nil {
		t.Targets = x.ints.take(n)
	}
	for i := range c.Nums {
		t.Nums[i] = x.floats.take(n)
	}
	for i, a := range c.Amounts {
		if t.Amounts[i] = nil; !isFixed(a) { // a fixed one waits until it is known who is served
			t.Amounts[i] = x.longs.take(n)
		}
	}
	return t
}

func (c *Call) do(x *Exec, f *Frame, from int, out *Turn) {
	if c.Actor != nil {
		x.rowsInto(out.Actors[from:from+f.N], c.Actor, f)
	}
	if c.Target != nil {
		x.rowsInto(out.Targets[from:from+f.N], c.Target, f)
	}
	for i, n := range c.Nums {
		into := out.Nums[i][from : from+f.N]
		copy(into, n.Eval(x, f, into))
	}
	for i, a := range c.Amounts {
		if out.Amounts[i] != nil {
			a.Amounts(x, f, out.Amounts[i][from:from+f.N])
		}
	}
}

func (x *Exec) rowsInto(out []int32, r Ref, f *Frame) {
	rows, _ := r.Rows(x, f, out)
	copy(out, rows)
}

// contest applies the verb for all lanes, in the order of their turns.
func (c *Call) contest(x *Exec, t *Turn) {
	n := len(t.Members)
	if c.Contest == Uncontested || n == 1 {
		c.apply(x, t)
		return
	}
	if c.Sparing != nil && c.Gives == Moved {
		spread(x.locals.nums[c.Result], 0, t.Members, t.dense) // for the lanes that are spared
	}
	if parts := x.World.Parts(n); parts > 1 && c.Shareable && c.Contest == ForTarget && c.Actor == nil {
		x.shareByRow(parts, t.Targets, x.World.Size(c.TargetRealm), func(worker *Exec, lanes []int32) {
			own := worker.turns.take()
			*own = *t
			c.serve(worker, own, lanes)
		})
	} else {
		c.serve(x, t, x.counting(n))
	}
}

// serve applies the verb for some lanes, with which no others compete.
func (c *Call) serve(x *Exec, t *Turn, lanes []int32) {
	if c.Sparing != nil {
		if lanes = c.Sparing.busy(x, t, lanes); len(lanes) == 0 {
			return
		}
	}
	switch c.Contest {
	case ForActor:
		lanes = c.inOrder(x, t.Members, lanes, c.ActorRealm, t.Actors, nil)
	case ForTarget:
		lanes = c.inOrder(x, t.Members, lanes, c.TargetRealm, t.Targets, nil)
	case ForBoth:
		lanes = c.inOrder(x, t.Members, lanes, c.ActorRealm, t.Actors, t.Targets)
	default:
		lanes = c.shuffled(x, t.Members, lanes)
	}
	t.keep(x, lanes)
	c.apply(x, t)
}

// keep leaves the given lanes, in the given order.
func (t *Turn) keep(x *Exec, lanes []int32) {
	c, n := t.Call, len(lanes)
	t.Members, t.dense = gather(x.ints.take(n), t.Members, lanes, false), false
	if c.Actor == nil {
		t.Actors = t.Members
	} else {
		t.Actors = gather(x.ints.take(n), t.Actors, lanes, false)
	}
	if c.Target != nil {
		t.Targets = gather(x.ints.take(n), t.Targets, lanes, false)
	}
	for i := range c.Nums {
		t.Nums[i] = gather(x.floats.take(n), t.Nums[i], lanes, false)
	}
	for i := range c.Amounts {
		if t.Amounts[i] != nil {
			t.Amounts[i] = gather(x.longs.take(n), t.Amounts[i], lanes, false)
		}
	}
}

func (c *Call) apply(x *Exec, t *Turn) {
	t.Done = x.bytes.take(len(t.Members))
	for i, a := range c.Amounts {
		if t.Amounts[i] == nil {
			t.Amounts[i] = x.longs.take(len(t.Members))
			a.Amounts(x, nil, t.Amounts[i])
		}
	}
	c.Verb.Apply(x, t)
	switch c.Gives {
	case Moved:
		result, amounts := x.locals.nums[c.Result], t.Amounts[0][:len(t.Members)]
		for i, row := range t.Members {
			result[uint32(row)] = float64(amounts[i]) / state.Unit
		}
	case Success:
		result := x.locals.nums[c.Result]
		for i, row := range t.Members {
			result[row] = float64(t.Done[i])
		}
	case Made:
		scatter(x.locals.refs[c.Result], t.Made, t.Members, t.dense)
	case Nothing:
	}
}

func (t *Turn) actors() state.Party  { return state.Party{Realm: t.Call.ActorRealm, Rows: t.Actors} }
func (t *Turn) targets() state.Party { return state.Party{Realm: t.Call.TargetRealm, Rows: t.Targets} }
