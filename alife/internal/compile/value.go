package compile

import (
	"fmt"
	"math"
	"slices"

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
	loose bool   // it reads a local reference, which holds rubbish for members that did not set it
	cost  int    // kernels
}

const onMember = 1

// factsOf returns the facts of one kernel applied to some values.
func factsOf(values ...value) facts {
	f := facts{cost: 1}
	for _, v := range values {
		f = f.and(v.facts)
	}
	return f
}

func (f facts) and(g facts) facts {
	return facts{f.slots | g.slots, f.far || g.far, f.risky || g.risky, f.loose || g.loose, min(f.cost+g.cost, maxCost+1)}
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

// isConstant reports whether a value, of any kind, is the same for everybody at every tick.
func (v value) isConstant() bool {
	if v.kind == vector {
		return !slices.ContainsFunc(v.items, func(item value) bool { return !item.isConstant() })
	}
	_, known := v.known()
	_, fixed := v.ref.(kernel.Row)
	_, empty := v.num.(kernel.Const)
	return known || fixed || empty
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
	c.spend(1)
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
	c.spend(1)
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

// asNumber returns any single value as a number that stands for it until the rule ends.
func (c *compiler) asNumber(v value) kernel.Num {
	if v.kind == reference {
		v = c.row(v)
	}
	return v.stored()
}

// fromNumber is the inverse of asNumber, for a value like the one given.
func (c *compiler) fromNumber(n kernel.Num, f facts, like value) value {
	v := c.held(like.kind, n, f)
	v.types, v.maybeNone = like.types, like.maybeNone
	if like.kind == reference {
		return atRow(v, like.realm, like.types)
	}
	return v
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
