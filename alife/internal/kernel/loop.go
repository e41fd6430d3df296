package kernel

import (
	"fmt"

	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/keyed"
)

// MaxRounds bounds the rounds of a loop and of all the loops inside it.
const MaxRounds = 5 * MaxRange

// For runs its body in rounds: in each, every member that has an element left
// takes its next. Numbers come in order, and anything else in a fresh random one.
type For struct {
	Site
	Set     *Set
	Kept    int  // the local that the set is written to
	Element int  // the local reference that holds the element
	Path    int  // the local keys that the body draws by
	Going   Cond // if not nil, a member leaves the loop once this fails
	Body    Block
}

func (s *For) Run(x *Exec, sel []int32) {
	k := &x.locals.sets[s.Kept]
	k.rows = k.rows[:0]
	x.each(sel, s, nil, false)
	element, path := x.locals.refs[s.Element], x.locals.paths[s.Path]
	if x.loops++; x.loops == 1 {
		x.rounds = 0
	}
	defer func() { x.loops-- }()
	active := append(x.ints.take(len(sel))[:0], sel...)
	for m := x.mark(); len(active) > 0; x.release(m) {
		if s.Going != nil {
			x.epoch++
			active = append(active[:0], x.holding(s.Going, active)...)
		}
		n := 0
		for _, row := range x.living(active) {
			if element[row] = s.next(x, k, row); element[row] >= 0 {
				active[n] = row
				n++
			}
		}
		if active = active[:n]; n == 0 {
			return
		}
		if x.rounds++; x.rounds > MaxRounds {
			x.fail(active[0], fmt.Sprintf("these loops have run more rounds than the limit of %d; use sum, len or binomial in place of the inner one", MaxRounds))
		}
		f := x.root(active, consecutive(active))
		elements := gather(x.ints.take(n), element, active, false)
		keys := x.keysOf(s.Set.Realm, elements, false, x.keys.take(n))
		for i, outer := range s.Keys.Keys(x, f, x.keys.take(n)) {
			path[active[i]] = keyed.Join(outer, keys[i])
		}
		s.Body.Run(x, active)
	}
}

// counts reports whether the loop needs no list, only a counter.
func (s *For) counts() bool {
	_, ok := s.Set.Source.(*Range)
	return ok && len(s.Set.Filters) == 0
}

// next takes a member's next element, or returns −1.
func (s *For) next(x *Exec, k *kept, row int32) int32 {
	for k.from[row] < k.to[row] {
		at := k.from[row]
		k.from[row]++
		if s.counts() {
			return at
		}
		if s.Set.Realm != state.Entities || x.World.Dead[k.rows[at]] == 0 {
			return k.rows[at]
		}
	}
	return -1
}

func (s *For) do(x *Exec, f *Frame, _ int, _ *Turn) {
	k := &x.locals.sets[s.Kept]
	if s.counts() {
		c := x.cursors.take()
		s.Set.Source.open(x, f, c)
		for i, row := range f.self {
			k.from[row], k.to[row] = 0, int32(max(c.size[i], 0))
		}
		return
	}
	from, to := s.Set.write(x, f, k)
	scatter(k.from, from, f.self, f.dense)
	scatter(k.to, to, f.self, f.dense)
	draws, m := s.draws(x, f, forTurn), x.mark()
	for i, bits := range draws {
		if rows := k.rows[from[i]:to[i]]; len(rows) > 1 && s.Set.Realm != state.Globe {
			ranks := x.keysOf(s.Set.Realm, rows, false, x.keys.take(len(rows)))
			for j, key := range ranks {
				ranks[j] = keyed.Join(bits, key)
			}
			copy(rows, x.byPriority(rows, ranks))
			x.release(m)
		}
	}
}
