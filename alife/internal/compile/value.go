package compile

import (
	"fmt"
	"math"

	"github.com/picoworld/picoworld/alife/internal/kernel"
	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/source"
)

// kind is what sort of thing an expression gives.
type kind uint8

const (
	nothing kind = iota // a function without a return
	none                // the literal None
	number
	boolean
	text
	typeName
	reference
	vector
	set
	communityName
)

// facts is what is known of how an expression is evaluated.
type facts struct {
	slots uint64 // those it depends on; bit 0 is the member
	far   bool   // it reads rows other than the member's
	risky bool   // it may fail, so it must be evaluated only where it is reached
	cost  int    // kernels
}

const onMember = 1

// maxCost bounds the kernels in one expression, which inlining can multiply.
const maxCost = 100_000

// factsOf returns the facts of one kernel applied to some values.
func factsOf(values ...value) facts {
	f := facts{cost: 1}
	for _, v := range values {
		f = f.and(v.facts)
	}
	return f
}

func (f facts) and(g facts) facts {
	return facts{f.slots | g.slots, f.far || g.far, f.risky || g.risky, min(f.cost+g.cost, maxCost+1)}
}

func (f facts) failing() facts { return f.and(facts{risky: true}) }

// cheap reports whether evaluating for every lane beats selecting lanes first.
func (f facts) cheap() bool { return !f.risky && f.cost <= 6 }

// value is a compiled expression.
type value struct {
	kind kind
	facts
	maybeNone bool

	num       kernel.Num  // of a number, text or type, and of a boolean that is stored
	cond      kernel.Cond // of a boolean
	ref       kernel.Ref
	realm     state.Realm
	types     state.TypeSet // that an entity, or a type, may be
	items     []value
	set       *setValue
	community *community // if it can stand for one
	bounds    *interval  // of a number, if known

	at    source.Pos
	label string // how messages spell it
}

type interval struct{ lo, hi float64 }

// shape is what a variable holds.
type shape struct {
	kind  kind
	realm state.Realm // of a reference
	size  int         // of a vector
}

func (v value) shape() shape {
	s := shape{kind: v.kind, size: len(v.items)}
	if v.kind == reference {
		s.realm = v.realm
	}
	return s
}

var realmNames = [state.Realms]string{"an entity", "a cell", "a sector", "the world"}

func (s shape) String() string {
	switch s.kind {
	case reference:
		return realmNames[s.realm]
	case vector:
		return fmt.Sprintf("a vector of %d", s.size)
	default:
		return [...]string{
			nothing: "nothing", none: "None", number: "a number", boolean: "True or False", text: "text",
			typeName: "a type", set: "a set", communityName: "a community",
		}[s.kind]
	}
}

// mistake refuses a value of the wrong kind.
func (v value) mistake(wanted string) {
	refuse(v.at, fmt.Sprintf("%s is %s, but %s is needed here", v.name(), v.shape(), wanted))
}

func (v value) name() string {
	if v.label == "" {
		return "this"
	}
	return v.label
}

// like returns v as standing where another does.
func (v value) like(other value) value {
	v.at, v.label = other.at, other.label
	return v
}

func constant(v float64) value {
	return value{kind: number, num: kernel.Const(v), bounds: &interval{v, v}}
}

func always(b bool) value { return value{kind: boolean, cond: kernel.Always(b)} }

var noneValue = value{kind: none, num: kernel.Const(state.None), maybeNone: true}

// known returns the number of a value that is known at compile time.
func (v value) known() (float64, bool) {
	if a, ok := v.cond.(kernel.Always); ok && v.num == nil {
		if a {
			return 1, true
		}
		return 0, true
	}
	c, ok := v.num.(kernel.Const)
	return float64(c), ok && !math.IsNaN(float64(c))
}

// stored returns a number, boolean, text, type or None as a column holds it.
func (v value) stored() kernel.Num {
	if k, ok := v.known(); ok {
		return kernel.Const(k)
	}
	if v.num == nil {
		return kernel.Truth{Of: v.cond}
	}
	return v.num
}

// held returns a value of a kind, from the form in which a column holds it.
func (c *compiler) held(k kind, n kernel.Num, f facts) value {
	if _, scalar := n.(kernel.Scalar); !scalar && f.slots == 0 {
		n, f.cost = &kernel.Once{Of: n, Cache: c.cache()}, 1
	}
	v := value{kind: k, num: n, facts: f}
	if k == boolean {
		v.cond = &kernel.Compare{Relation: kernel.Equal, A: n, B: kernel.Const(1)}
		if f.slots == 0 {
			v.cond = kernel.NonZero{Of: n}
		}
	}
	return v
}

func (c *compiler) numeric(n kernel.Num, f facts) value { return c.held(number, n, f) }

func (c *compiler) logical(cond kernel.Cond, f facts) value {
	if f.slots == 0 {
		return c.held(boolean, kernel.Truth{Of: cond}, f)
	}
	return value{kind: boolean, cond: cond, facts: f}
}

func refer(r kernel.Ref, realm state.Realm, types state.TypeSet, f facts) value {
	return value{kind: reference, ref: r, realm: realm, types: types, facts: f}
}

func (v value) orNone() value {
	v.maybeNone, v.bounds = true, nil
	return v
}

// isMember reports whether a reference is to the member that runs the rule.
func (v value) isMember() bool { return v.ref == kernel.Slot(0) }

// reading returns the facts of reading something through a reference.
func (v value) reading() facts { return factsOf(v).and(facts{far: !v.isMember()}) }

// row returns a reference as its row's number.
func (c *compiler) row(v value) value {
	if v.kind == none {
		return v
	}
	n := c.numeric(&kernel.Whole{Fact: kernel.RowOf, Of: v.ref}, factsOf(v))
	n.maybeNone = v.maybeNone
	return n
}

// atRow is the inverse of row.
func atRow(n value, realm state.Realm, types state.TypeSet) value {
	v := refer(&kernel.Numbered{Realm: realm, Of: n.num}, realm, types, factsOf(n))
	v.maybeNone = n.maybeNone
	return v
}

// number returns v as a number that is not None. A boolean is 0 or 1.
func (s *scope) number(v value) value {
	if v.kind != number && v.kind != boolean {
		v.mistake("a number")
	}
	if v.kind == boolean {
		n := s.numeric(v.stored(), v.facts).like(v)
		n.maybeNone, n.bounds = v.maybeNone, &interval{0, 1}
		v = n
	}
	return s.present(v)
}

// present makes None a fault, where it is one, in a value that is stored as a number.
func (s *scope) present(v value) value {
	if !v.maybeNone || s.lenient {
		return v
	}
	p := s.held(v.kind, &kernel.Present{Of: v.stored(), What: v.name()}, factsOf(v).failing()).like(v)
	p.types, p.bounds = v.types, v.bounds
	return p
}

// reference checks that v is a reference into one of some realms.
func (v value) reference(realms ...state.Realm) value {
	wanted := ""
	for _, realm := range realms {
		if v.kind == reference && v.realm == realm {
			return v
		}
		wanted += " or " + realmNames[realm]
	}
	v.mistake(wanted[len(" or "):])
	return v
}

// through returns what read gives for a reference. For None that is a fault,
// or None where the scope is lenient.
func (s *scope) through(v value, read func(value) value) value {
	if !v.maybeNone {
		return read(v)
	}
	sure := v
	sure.ref, sure.maybeNone, sure.facts = &kernel.Need{Of: v.ref, What: v.name()}, false, factsOf(v).failing()
	result := read(sure)
	if s.lenient && result.kind != set {
		return s.choose(s.exists(v, false), result, noneValue)
	}
	return result
}

func (s *scope) exists(v value, living bool) value {
	living = living && v.realm == state.Entities
	if !v.maybeNone && !living {
		return always(true)
	}
	return s.logical(&kernel.Exists{Of: v.ref, Living: living}, factsOf(v).and(facts{far: living}))
}

// truth returns v as a condition, as Python would read it.
func (s *scope) truth(v value) value {
	if k, ok := v.known(); ok && v.kind != typeName {
		return always(k != 0)
	}
	switch v.kind {
	case boolean:
		v.num, v.maybeNone = nil, false
		return v
	case none:
		return always(false)
	case number, text:
		return s.logical(kernel.NonZero{Of: v.num}, factsOf(v))
	case reference:
		return s.exists(v, true)
	case set:
		return s.truth(s.count(v.set))
	default:
		if v.community != nil {
			refuse(v.at, fmt.Sprintf("%s is a community; to test membership write `self in %[1]s`", v.name()))
		}
		v.mistake("a condition")
		return v
	}
}

func (s *scope) isNone(v value) value {
	switch {
	case v.kind == none:
		return always(true)
	case v.kind == reference:
		return s.not(s.exists(v, false))
	case v.kind == vector && len(v.items) > 0:
		return s.isNone(v.items[0])
	case v.num == nil || !v.maybeNone && !s.lenient:
		return always(false)
	}
	return s.logical(kernel.IsNone{Of: v.num}, factsOf(v))
}

func vectorOf(items []value) value {
	return value{kind: vector, items: items, facts: factsOf(items...)}
}

// mapItems returns the vector of f's results for 0 to n−1.
func mapItems(n int, f func(i int) value) value {
	items := make([]value, n)
	for i := range items {
		items[i] = f(i)
	}
	return vectorOf(items)
}

// noneOf returns None in a shape.
func noneOf(s shape) value {
	switch s.kind {
	case reference:
		return refer(kernel.Row(-1), s.realm, state.TypeSet{}, facts{}).orNone()
	case vector:
		return mapItems(s.size, func(int) value { return noneOf(shape{kind: number}) })
	case boolean:
		return value{kind: boolean, num: noneValue.num, cond: kernel.Always(false), maybeNone: true}
	default:
		return value{kind: s.kind, num: noneValue.num, maybeNone: true}
	}
}

// as returns v in a shape, if it can take it: None can take any, and a boolean is also a number.
func (s *scope) as(v value, want shape) (value, bool) {
	switch {
	case v.kind == none && want.kind != set:
		return noneOf(want).like(v), true
	case v.kind == boolean && want.kind == number:
		n := s.numeric(v.stored(), v.facts).like(v)
		n.maybeNone = v.maybeNone
		return n, true
	}
	return v, v.shape() == want
}

// choose returns `a if test else b`.
func (s *scope) choose(test, a, b value) value {
	var ok bool
	if a, ok = s.as(a, b.shape()); !ok {
		if b, ok = s.as(b, a.shape()); !ok {
			refuse(b.at, fmt.Sprintf("one side gives %s and the other %s; make them alike", a.shape(), b.shape()))
		}
	}
	if a.kind == set || a.kind == communityName {
		refuse(a.at, fmt.Sprintf("a condition cannot choose %s; choose between what you take from them instead", a.shape()))
	}
	types, maybeNone := a.types.Or(b.types), a.maybeNone || b.maybeNone
	if k, ok := test.known(); ok || a.kind == nothing {
		if k == 0 {
			a = b
		}
		if a.kind == typeName {
			a.types = types // what follows must not depend on the parameters
		}
		return a
	}
	switch a.kind {
	case vector:
		return mapItems(len(a.items), func(i int) value { return s.choose(test, a.items[i], b.items[i]) })
	case reference:
		return atRow(s.choose(test, s.row(a), s.row(b)), a.realm, types)
	default:
	}
	v := s.held(a.kind, &kernel.Choice{If: test.cond, Then: a.stored(), Else: b.stored(), Eager: a.cheap() && b.cheap()}, factsOf(test, a, b))
	v.types, v.maybeNone = types, maybeNone
	if a.bounds != nil && b.bounds != nil {
		v.bounds = &interval{min(a.bounds.lo, b.bounds.lo), max(a.bounds.hi, b.bounds.hi)}
	}
	return v
}
