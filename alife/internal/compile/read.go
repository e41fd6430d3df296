package compile

import (
	"fmt"
	"math"
	"slices"

	"github.com/picoworld/picoworld/alife/internal/kernel"
	"github.com/picoworld/picoworld/alife/internal/modelfile"
	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/source"
)

// has returns whether a reference has an attribute of its own, refusing one that cannot.
func (s *scope) has(attr *attribute, of value, at source.Pos) value {
	if !attr.within(of) && (of.realm != state.Entities || !of.types.And(s.everyType).Empty()) {
		hint := "declare it under attributes:"
		for realm, way := range [state.Realms]string{state.Ground: "here.", state.Sectors: "sector.", state.Globe: "world."} {
			if attr.own[realm] != nil {
				hint = "write " + way + attr.name
			}
		}
		who := of.shape().String()
		if types := s.typeList(of.types); of.realm == state.Entities && len(types) == 1 {
			who = s.layout.Types[types[0]]
		} else if of.realm != state.Entities && !attr.possible.Empty() {
			hint = "read it of entities, as in [o." + attr.name + " for o in every(…)]"
		}
		refuse(at, fmt.Sprintf("%s has no %s; %s", who, attr.name, hint))
	}
	if of.realm != state.Entities {
		return always(true)
	}
	of.maybeNone = false
	return s.ofType(of, attr.possible)
}

// read returns an attribute's or a capability's value, for a reference that is not None.
func (s *scope) read(attr *attribute, of value, at source.Pos) value {
	s.has(attr, of, at)
	return s.modified(attr, of, s.base(attr, of), len(attr.modifiers), true)
}

// modified applies an attribute's first n modifiers to its base and, if
// confine is set, its range.
func (s *scope) modified(attr *attribute, of, base value, n int, confine bool) value {
	if of.realm != state.Entities {
		n = 0
	}
	v, changed := base, false
	for _, m := range attr.modifiers[:n] {
		if of.types.And(m.influence.community.types).Empty() {
			continue
		}
		changed = true
		v = s.let(v, m.Name.Pos, func(s *scope, old value) value {
			applies := s.and(s.belongs(of, m.influence.community), s.not(s.isNone(old)))
			sure := old
			sure.maybeNone = false
			inner := *s
			inner.laws = nil
			result := inner.formula("the modifier of "+attr.name+" in "+m.influence.Name.Text, m.Value, of, &binding{name: attr.name, value: sure})
			if _, ok := s.as(result, old.shape()); !ok {
				result.mistake(old.shape().String())
			}
			return s.choose(applies, result, old)
		})
	}
	if !confine || v.kind != number && v.kind != vector {
		return v
	}
	lo, hi := s.rangeOf(attr, of, base)
	_, knowLo := lo.known()
	_, knowHi := hi.known()
	if changed || attr.capability || attr.typeValues != nil || lo.kind != nothing && !knowLo || hi.kind != nothing && !knowHi {
		return s.clamp(v, lo, hi) // otherwise it was confined when it was stored
	}
	v.bounds = s.clamp(v, lo, hi).bounds
	return v
}

// let returns what f makes of a value, evaluating that only once.
func (s *scope) let(v value, at source.Pos, f func(*scope, value) value) value {
	if v.cost <= 1 || v.kind == vector || v.kind == reference || v.slots == 0 {
		return f(s, v)
	}
	inner, slot := s.deeper(at)
	held := s.held(v.kind, kernel.SlotNum(slot), facts{slots: 1 << slot, cost: 1})
	held.maybeNone, held.bounds, held.types = v.maybeNone, v.bounds, v.types
	body := f(inner, held)
	whole := factsOf(v, body)
	whole.slots &^= 1 << slot
	result := s.held(body.kind, &kernel.Let{Slot: slot, Value: v.stored(), Body: body.stored()}, whole)
	result.maybeNone, result.bounds, result.types = body.maybeNone, body.bounds, body.types
	return result
}

// byDeclaration returns what f gives for the declaration that holds for a
// reference, or otherwise where none does. f gives nothing to pass one over.
func (s *scope) byDeclaration(attr *attribute, of, otherwise value, f func(d *declaration, of value) value) value {
	if of.realm != state.Entities {
		return f(attr.own[of.realm], of)
	}
	result, rest := value{}, of.types
	add := func(test, v value) {
		switch {
		case v.kind == nothing && result.kind == nothing:
		case v.kind == nothing:
			result = s.choose(test, otherwise, result)
		case result.kind == nothing:
			result = s.choose(test, v, otherwise)
		default:
			result = s.choose(test, v, result)
		}
	}
	narrowed := func(types state.TypeSet) value {
		v := of
		v.types, v.risky = of.types.And(types.With(state.OutsideType)), of.risky || !of.types.Not(types).Empty()
		return v
	}
	groups := attr.groups(of.types)
	for _, g := range groups {
		rest = rest.Not(g.types)
	}
	for i, g := range groups {
		test := s.ofType(of, g.types)
		v := f(g.declaration, narrowed(g.types))
		if i == 0 && rest.Empty() && v.kind != nothing {
			result = v
			for _, other := range groups[1:] {
				add(s.ofType(of, other.types), f(other.declaration, narrowed(other.types)))
			}
			break
		}
		add(test, v)
	}
	for _, d := range attr.optional {
		types := of.types.And(d.influence.community.types)
		switch {
		case types.Empty():
		case attr.capability:
			if v := f(d, narrowed(types)); v.kind != nothing {
				add(s.belongs(of, d.influence.community), v)
			}
		case !types.And(rest).Empty():
			add(s.ofType(of, types.And(rest)), f(d, narrowed(types)))
		}
	}
	return result
}

// base returns an attribute's value before influences modify it.
func (s *scope) base(attr *attribute, of value) value {
	if attr.capability {
		v := s.byDeclaration(attr, of, noneValue, func(d *declaration, of value) value {
			if d.Value == nil {
				return value{}
			}
			return s.formula("the capability "+attr.name, d.Value, of, nil)
		})
		if v.kind == nothing {
			return noneOf(shape{kind: number})
		}
		return v
	}
	if s.shapeOf(attr); attr.guessed && s.learning {
		refuse(attr.at, "not known yet")
	}
	if s.laws != nil && (of.isMember() || of.realm == state.Globe && s.self.realm == state.Globe) {
		s.laws.need(attr.name)
	}
	switch {
	case of.realm != state.Entities:
		return s.stored(attr, of, false)
	case attr.ambient:
		return s.ambient(attr, of)
	case attr.typeValues != nil:
		return s.inherited(attr, of)
	}
	return s.stored(attr, of, !of.types.Not(attr.bearers).Empty())
}

// stored returns what an attribute's columns hold.
func (s *scope) stored(attr *attribute, of value, maybeNone bool) value {
	return s.loaded(attr, s.columnsOf(attr, of.realm), of, maybeNone || attr.maybeNone)
}

func (s *scope) loaded(attr *attribute, columns []int, of value, maybeNone bool) value {
	return s.shaped(attr, maybeNone, func(i int) (kernel.Num, facts) {
		if of.realm == state.Globe {
			return kernel.Global(columns[i]), facts{far: true, cost: 1}
		}
		return &kernel.Load{Realm: of.realm, Column: columns[i], Of: of.ref}, of.reading()
	})
}

// shaped returns a value of an attribute's shape, from the numbers that stand for its elements.
func (s *scope) shaped(attr *attribute, maybeNone bool, element func(i int) (kernel.Num, facts)) value {
	part := func(k kind, i int) value {
		n, f := element(i)
		v := s.held(k, n, f)
		v.maybeNone = maybeNone
		return v
	}
	switch shape := s.shapeOf(attr); shape.kind {
	case vector:
		return mapItems(shape.size, func(i int) value { return part(number, i) })
	case reference:
		n, byID := part(number, 0), shape.realm == state.Entities
		s.layout.ByID = s.layout.ByID || byID
		return refer(&kernel.Numbered{Realm: shape.realm, ByID: byID, Of: n.num}, shape.realm, s.everyType, factsOf(n)).orNone()
	case typeName:
		v := part(typeName, 0)
		v.types = s.everyType
		return v
	default:
		return part(shape.kind, 0)
	}
}

func (s *scope) ambient(attr *attribute, of value) value {
	s.placed(of)
	return s.shaped(attr, attr.own[state.Globe].Value == nil || s.knows(emptied, attr.name), func(i int) (kernel.Num, facts) {
		node := &kernel.Ambient{Of: of.ref}
		for realm := range state.Realms {
			node.Columns[realm] = state.Absent
			if realm == state.Entities && !attr.bearers.Empty() || realm >= state.Sectors && attr.own[realm] != nil {
				node.Columns[realm] = s.columnsOf(attr, realm)[i]
			}
		}
		return node, factsOf(of).and(facts{far: true, cost: 4})
	})
}

// orElse returns a, or b where a is None.
func (s *scope) orElse(a, b value) value {
	v := s.choose(s.isNone(a), b, a)
	v.maybeNone = b.maybeNone
	for i := range v.items {
		v.items[i].maybeNone = b.kind != vector || b.items[i].maybeNone
	}
	return v
}

// inherited returns an entity's own value or, if it has none, its type's.
func (s *scope) inherited(attr *attribute, of value) value {
	fromType := noneValue
	for i, t := range s.typeList(of.types.And(attr.bearers)) {
		v := s.typicalOf(attr, s.types[t])
		if fromType = s.choose(s.ofType(of, state.TypeSet{}.With(t)), v, fromType); i == 0 && of.types.Not(attr.bearers).Empty() {
			fromType = v
		}
	}
	return s.orElse(s.stored(attr, of, true), fromType)
}

// assignedTo returns the value that rules have given a type or the nearest
// ancestor that it inherits the attribute from, or None.
func (s *scope) assignedTo(attr *attribute, t *entityType) value {
	v := noneValue
	for _, ancestor := range t.lineage() {
		d := attr.byType[ancestor.number]
		if attr.typeValues != nil && d != nil && d.number == attr.byType[t.number].number {
			v = s.orElse(s.loaded(attr, s.typeColumns(attr, ancestor), theWorld, true), v)
		}
	}
	return v
}

// typicalOf returns a type's value of an attribute: its law's mean, unless rules have changed it.
func (s *scope) typicalOf(attr *attribute, t *entityType) value {
	d := attr.byType[t.number]
	switch {
	case d.bounds != nil && d.shape.kind == number:
		return constant((d.bounds.lo + d.bounds.hi) / 2)
	case d.Value == nil:
		return noneValue
	}
	v := s.typicalFormula(attr.name, d.Value, t)
	if attr.capability {
		return v
	}
	return s.orElse(s.assignedTo(attr, t), s.fit(attr, v))
}

func (s *scope) typicalFormula(name string, code *modelfile.Code, t *entityType) value {
	inner := *s
	inner.typical, inner.laws = true, nil
	return inner.formula(t.Name.Text+"."+name, code, s.symbols[t.Name.Text].value, nil)
}

// typicalMember compiles `type.name`.
func (s *scope) typicalMember(of value, name string, at source.Pos) value {
	if _, known := of.known(); !known {
		result := noneValue
		for _, t := range s.typeList(of.types) {
			one := s.symbols[s.layout.Types[t]].value.like(of)
			if attr := s.symbols[name].attribute; attr == nil || attr.byType[t] != nil {
				result = s.choose(s.equal(of, one), s.typicalMember(one, name, at), result)
			}
		}
		return result
	}
	t, sym := s.typeOf(of), s.symbols[name]
	if sym.what == aQuantity {
		if law := t.holds(name); law != nil {
			return s.typicalFormula(name, law.Value, t)
		}
		return constant(0)
	}
	attr := sym.attribute
	switch {
	case attr == nil && s.typical && propertyNamed(name) != nil:
		return noneOf(shape{kind: number}) // a type is nowhere, and has no history
	case attr == nil:
		s.unknownAttribute(of, name, at)
	case attr.byType[t.number] == nil && attr.own[state.Globe] != nil:
		return s.read(attr, theWorld, at)
	case attr.byType[t.number] == nil:
		refuse(at, fmt.Sprintf("%s has no %s; declare it under attributes:", t.Name.Text, name))
	}
	v := s.typicalOf(attr, t)
	for _, m := range attr.modifiers {
		if m.influence.Where == nil && slices.Contains(t.given, m.influence) {
			inner := *s
			inner.typical = true
			v = inner.formula(t.Name.Text+"'s modifier of "+name+" in "+m.influence.Name.Text, m.Value, of, &binding{name: name, value: v})
		}
	}
	bound := func(code *modelfile.Code) value {
		if code == nil {
			return value{}
		}
		return s.typicalFormula(name+"'s range", code, t)
	}
	if d := attr.byType[t.number]; v.kind == number {
		v = s.clamp(v, bound(d.Min), bound(d.Max))
	}
	return v
}

// limits returns the ends of an attribute's range, each nothing if there is none.
func (s *scope) limits(attr *attribute, of value) (lo, hi value) {
	return s.derivedLimits(attr, of, interval{math.Inf(-1), math.Inf(1)})
}

// rangeOf is limits, but a capability that declares no range has the one that follows from its formula.
func (s *scope) rangeOf(attr *attribute, of, base value) (lo, hi value) {
	if attr.capability && base.bounds != nil && base.bounds.lo < base.bounds.hi {
		return s.derivedLimits(attr, of, *base.bounds)
	}
	return s.limits(attr, of)
}

// derivedLimits is limits, with a range for where none is declared.
func (s *scope) derivedLimits(attr *attribute, of value, derived interval) (lo, hi value) {
	var ends [2]value
	for i, open := range [2]float64{derived.lo, derived.hi} {
		ends[i] = s.byDeclaration(attr, of, constant(open), func(d *declaration, of value) value {
			if code := [2]*modelfile.Code{d.Min, d.Max}[i]; code != nil {
				return s.number(s.formula("the range of "+attr.name, code, of, nil))
			}
			return value{}
		})
		if ends[i].kind == nothing && !math.IsInf(open, 0) {
			ends[i] = constant(open)
		}
		for _, r := range attr.ranges {
			if ends[i].kind == nothing || of.realm != state.Entities {
				break
			}
			scale := s.constantNumber("a range's scale", r.Scale, 1)
			if scale <= 0 {
				refuse(r.Name.Pos, "a range's scale must be above 0")
			}
			moved := s.arithmetic(kernel.Add, s.arithmetic(kernel.Multiply, ends[i], constant(scale)), constant(s.constantNumber("a range's shift", r.Shift, 0)))
			ends[i] = s.choose(s.belongs(of, r.influence.community), moved, ends[i])
		}
	}
	a, knowLo := ends[0].known()
	if b, knowHi := ends[1].known(); knowLo && knowHi && a > b {
		refuse(attr.at, fmt.Sprintf("the min of %s, %v, is above its max, %v; swap them", attr.name, a, b))
	}
	return ends[0], ends[1]
}

// confined returns a value brought into an attribute's range.
func (s *scope) confined(attr *attribute, of, v value) value {
	lo, hi := s.limits(attr, of)
	if v.kind != number && v.kind != vector && (lo.kind != nothing || hi.kind != nothing) {
		refuse(attr.at, fmt.Sprintf("%s holds %s, which cannot have a min or max", attr.name, v.shape()))
	}
	return s.clamp(v, lo, hi).like(v)
}

func (s *scope) clamp(v, lo, hi value) value {
	if lo.kind == nothing && hi.kind == nothing {
		return v
	}
	if v.kind == vector {
		return mapItems(len(v.items), func(i int) value { return s.clamp(v.items[i], lo, hi) })
	}
	bounds, fixed := interval{math.Inf(-1), math.Inf(1)}, true
	for i, end := range [2]value{lo, hi} {
		if end.bounds != nil {
			*[2]*float64{&bounds.lo, &bounds.hi}[i] = [2]float64{end.bounds.lo, end.bounds.hi}[i]
		}
		_, known := end.known()
		fixed = fixed && (known || end.kind == nothing)
	}
	if k, known := v.known(); known && fixed {
		return constant(min(max(k, bounds.lo), bounds.hi))
	}
	result := s.numeric(&kernel.Clamp{Of: v.num, Lo: lo.num, Hi: hi.num}, factsOf(v, lo, hi))
	result.maybeNone, result.bounds = v.maybeNone, &bounds
	return result
}

// checkFormulas compiles every capability, modifier and condition once, so that
// a fault or a cycle is found even in one that no rule reads.
func (c *compiler) checkFormulas() {
	for _, attr := range c.attributes {
		for realm := range state.Realms {
			self := member(realm, attr.possible)
			if attr.within(self) {
				c.attempt(func() { c.observer(attr.name, self).read(attr, self, attr.at) })
			}
		}
	}
	for _, inf := range c.influences {
		if self := member(state.Entities, inf.community.types); !self.types.Empty() {
			s := c.observer(inf.Name.Text, self)
			c.attempt(func() { s.and(s.belongs(self, inf.community), s.eligible(self, inf)) })
		}
	}
}
