package compile

import (
	"fmt"
	"math"
	"slices"

	"go.starlark.net/syntax"

	"github.com/picoworld/picoworld/alife/internal/kernel"
	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/keyed"
	"github.com/picoworld/picoworld/internal/source"
)

// setValue is a set that is yet to be used. Each use compiles its stages anew,
// in a slot of its own.
type setValue struct {
	source kernel.Source
	realm  state.Realm // Globe for numbers
	types  state.TypeSet
	facts
	stages []stage
	mapped bool // its items are not the source's elements
	at     source.Pos
}

// stage filters a set's items, or maps them.
type stage struct {
	filter bool
	apply  func(s *scope, item value) value
}

func (v setValue) then(next stage) *setValue {
	v.stages = append(slices.Clip(v.stages), next)
	return &v
}

func (v *setValue) where(test func(s *scope, item value) value) *setValue {
	return v.then(stage{true, test})
}

// plain reports whether a set has neither a filter nor a comprehension's body.
func (v *setValue) plain() bool {
	return !v.mapped && !slices.ContainsFunc(v.stages, func(st stage) bool { return st.filter })
}

// fixedCount returns the size before filtering, if the set is a range whose length is known.
func (v *setValue) fixedCount() (float64, bool) {
	if r, ok := v.source.(*kernel.Range); ok {
		return value{num: r.Count}.known()
	}
	return 0, false
}

func (v *setValue) value() value { return value{kind: set, set: v, facts: v.facts} }

// opened is a set in use.
type opened struct {
	*setValue
	set   *kernel.Set
	inner *scope // for expressions about the item
	item  value
	slot  uint64 // the bit of its slot
	facts        // of listing it
}

// pass takes an element through the stages.
func (s scope) pass(v *setValue, element value) (inner *scope, filters []value, item value) {
	inner = s.pure("a comprehension or a key")
	inner.rounds = s.roundsOf(v)
	if s.keys != nil {
		inner.keys = &kernel.Path{Outer: s.keys, Element: &kernel.KeyOf{Realm: v.realm, Of: element.ref}}
		inner.keySlots |= element.slots
	}
	if item = element; v.realm == state.Globe {
		item = s.row(element)
	}
	for _, st := range v.stages {
		result := st.apply(inner, item)
		if !st.filter {
			item = result
		} else if k, ok := result.known(); !ok || k == 0 {
			filters = append(filters, result)
		}
	}
	return inner, filters, item
}

func (s *scope) open(v *setValue) opened {
	s.mustSee(v)
	if s.enclosing != nil {
		s.enclosing.Nests = true
	}
	deeper, slot := s.deeper(v.at)
	deeper.enclosing = &kernel.Set{Source: v.source, Realm: v.realm, Slot: slot}
	element := refer(kernel.Slot(slot), v.realm, v.types, facts{slots: 1 << slot})
	inner, filters, item := deeper.pass(v, element)
	o := opened{setValue: v, set: deeper.enclosing, inner: inner, item: item, slot: 1 << slot}
	for _, filter := range filters {
		o.set.Filters = append(o.set.Filters, filter.cond)
	}
	o.facts = v.and(facts{far: true, risky: true, cost: 10})
	if o.facts = o.using(filters...); o.slots == 0 {
		o.set.Shared, o.set.Cache = true, s.cache()
	}
	return o
}

// using returns the facts of evaluating some values for every item.
func (o opened) using(values ...value) facts {
	f := o.and(factsOf(values...))
	f.slots &^= o.slot
	return f
}

// asSet returns a set or a list as a set.
func (s *scope) asSet(v value) *setValue {
	switch {
	case v.kind == set:
		v.set.at = v.at
		return v.set
	case v.kind == vector:
		numbers := s.numbers(constant(float64(len(v.items))))
		numbers.at = v.at
		return numbers.then(stage{apply: func(s *scope, i value) value { return s.element(v, i) }})
	case v.community != nil:
		refuse(v.at, fmt.Sprintf("%s is a community; for the set of its members write every(%[1]s)", v.name()))
	}
	v.mistake("a set")
	return nil
}

// numbers returns the set 0, 1, … count−1.
func (s *scope) numbers(count value) *setValue {
	return &setValue{source: &kernel.Range{Count: count.num}, realm: state.Globe, facts: factsOf(count)}
}

// unrolled returns the items of a list, or of a short range known at compile time.
func (s *scope) unrolled(v value) ([]value, bool) {
	if v.kind != set {
		return v.items, v.kind == vector
	}
	n, _ := v.set.fixedCount()
	if n < 1 || n > maxVector || n != math.Floor(n) || !v.set.plain() {
		return nil, false
	}
	return mapItems(int(n), func(i int) value {
		item := constant(float64(i))
		for _, st := range v.set.stages {
			item = st.apply(s, item)
		}
		return item
	}).items, true
}

func loopVariable(s *scope, vars syntax.Expr) string {
	ident, ok := vars.(*syntax.Ident)
	if !ok {
		refuse(s.pos(vars), "a `for` takes one plain name")
	}
	return ident.Name
}

// comprehension compiles `[body for name in set if test …]`. Over a list, or a
// range of known length, and with no test, it gives a vector.
func (s *scope) comprehension(e *syntax.Comprehension) value {
	clause := e.Clauses[0].(*syntax.ForClause)
	name, over := loopVariable(s, clause.Vars), s.expr(clause.X)
	if items, ok := s.unrolled(over); ok && len(e.Clauses) == 1 {
		results := make([]value, len(items))
		s.writeOut(len(items), func(i int) { results[i] = s.pure("a comprehension").bind(name, items[i]).expr(e.Body) })
		return vectorOf(results)
	}
	// The stages see the names and definitions of this scope, and have the position of the one that uses them.
	active := slices.Clip(slices.Clone(s.active))
	within := func(compile func(*scope, syntax.Expr) value, e syntax.Expr) func(*scope, value) value {
		return func(user *scope, item value) value {
			defer func(users []string) { s.active = users }(s.active)
			inner := s.pure("a comprehension").bind(name, item)
			inner.position, s.active = user.position, active
			return compile(inner, e)
		}
	}
	if over.kind == vector && s.block != nil {
		over = s.snapshot(over) // a loop over the result may change the list
	}
	result := s.asSet(over)
	for _, c := range e.Clauses[1:] {
		test, ok := c.(*syntax.IfClause)
		if !ok {
			refuse(s.pos(c), "a comprehension takes one `for`; nest them, as in sum([sum([… for b in …]) for a in …])")
		}
		result = result.where(within((*scope).condition, test.Cond))
	}
	if body, ok := e.Body.(*syntax.Ident); !ok || body.Name != name {
		result = result.then(stage{apply: within((*scope).expr, e.Body)})
		result.mapped = true
	}
	return result.value()
}

func (s *scope) count(v *setValue) value {
	o := s.open(v)
	return s.numeric(kernel.Count{Set: o.set}, o.facts)
}

// reduce gives a statistic of a set or a list of numbers.
func (s *scope) reduce(statistic kernel.Statistic, v value) value {
	return s.summarise(v, func(o opened, n value) value {
		result := s.numeric(&kernel.Reduce{Statistic: statistic, Set: o.set, Of: n.num}, o.using(n))
		result.maybeNone = statistic != kernel.Sum && (v.kind == set || statistic == kernel.SD)
		return result
	})
}

func (s *scope) quantile(v, share value) value {
	if k, known := share.known(); known && (k < 0 || k > 1) {
		refuse(share.at, fmt.Sprintf("the share of a quantile is from 0 to 1, not %v; write 0.9 for the 90th percentile", k))
	}
	return s.summarise(v, func(o opened, n value) value {
		result := s.numeric(&kernel.Quantile{Set: o.set, Of: n.num, Share: share.num, Lenient: s.lenient}, o.using(n).and(share.facts))
		result.maybeNone = v.kind == set
		return result
	})
}

// summarise returns the summary of a set or a list of numbers, or of vectors element by element.
func (s *scope) summarise(v value, summary func(o opened, number value) value) value {
	o := s.open(s.asSet(v))
	if o.item.kind == reference {
		refuse(v.at, "this is a set of entities or cells, but numbers are needed; list them, as in [o.mana for o in …]")
	}
	one := func(item value) value { return summary(o, o.inner.number(item)) }
	if o.item.kind == vector {
		return mapItems(len(o.item.items), func(i int) value { return one(o.item.items[i].like(o.item)) })
	}
	return one(o.item)
}

// chooser returns the kernel that takes one element of an opened set, and its facts.
type chooser func(o opened) (kernel.Ref, facts)

// one returns the item of the element that choose takes, or None.
func (s *scope) one(v *setValue, choose chooser) value {
	before := s.numbering
	o := s.open(v)
	ref, f := choose(o)
	element := refer(ref, v.realm, v.types, f).orNone()
	if f.slots == 0 && v.realm != state.Globe {
		element = atRow(s.row(element), v.realm, v.types)
	}
	if !v.mapped && v.realm != state.Globe {
		return element
	}
	if s.block != nil {
		element = s.snapshot(element)
	}
	// The stages draw at the same sites again, so the item is the one that was judged.
	defer s.renumber(before)()
	sure := element
	sure.maybeNone, sure.risky = false, true
	_, _, item := s.pass(v, sure)
	n, _ := v.fixedCount()
	if best, ok := ref.(*kernel.Best); ok && !best.Race && n > 0 && len(o.set.Filters) == 0 && !s.lenient {
		return item // there always is one
	}
	return s.choose(s.exists(element, false), item, noneValue)
}

// lowest returns the item with the lowest score.
func (s *scope) lowest(v *setValue, score func(s *scope, item value) value) value {
	return s.one(v, func(o opened) (kernel.Ref, facts) {
		n := o.inner.number(score(o.inner, o.item))
		// A formula breaks its ties alike wherever it is read.
		site, drawn, f := kernel.Site{Hash: keyed.Text(s.where)}, facts{}, o.using(n)
		if s.keys != nil {
			site, drawn = s.site()
		}
		switch {
		case f.slots == 0, s.self.kind != reference && s.keys == nil: // one answer serves everybody, so the world breaks its ties
			site.Keys = &kernel.KeyOf{Realm: state.Globe, Of: kernel.Row(0)}
		case s.keys == nil:
			site.Keys, f = &kernel.KeyOf{Realm: s.self.realm, Of: s.self.ref}, f.and(s.self.facts)
		default:
			f = f.and(drawn)
		}
		return &kernel.Best{Site: site, Set: o.set, Score: n.num}, f
	})
}

// things returns a set whose elements are used as they are.
func (s *scope) things(v value, purpose string) *setValue {
	things := s.asSet(v)
	if things.mapped || things.realm == state.Globe {
		refuse(v.at, purpose+" needs a set of the entities or cells themselves, filtered from every, near, around or the like, "+
			"as in [o for o in near(…) if …]; in place of a written list, filter for its items, as in [c for c in around(ground, 1) if c == spot]")
	}
	return things
}
