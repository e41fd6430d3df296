package compile

import (
	"fmt"
	"slices"
	"strings"

	"go.starlark.net/syntax"

	"github.com/picoworld/picoworld/alife/internal/kernel"
	"github.com/picoworld/picoworld/alife/internal/modelfile"
	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/source"
)

// community is a group that rules and sets can be for.
type community struct {
	name  string
	realm state.Realm
	types state.TypeSet // that its members may have
	// test, unless nil, says which of those belong.
	test      func(s *scope, of value) value
	influence *influence
}

// entityType is a declared type.
type entityType struct {
	*modelfile.Type
	number    uint8
	parent    *entityType
	community *community
	given     []*influence // listed by it or its ancestors, or implied by those
	excluded  []*influence
	genome    *genomeUse

	contents      []kernel.Content
	inside, depth int // how many things its entities come with, and how deep they nest
}

// influence is a declared influence.
type influence struct {
	*modelfile.Influence
	community *community
	implies   []*influence // itself last
	priority  float64
	given     state.TypeSet // the types that start with it
	flag      int           // its column, if it can be gained or lost
	within    *community    // what for: limits it to
	settled   bool
}

// lineage returns a type's ancestors from the root, then itself.
func (t *entityType) lineage() []*entityType {
	if t == nil {
		return nil
	}
	return append(t.parent.lineage(), t)
}

func (c *compiler) declareTypes() {
	for i := range c.model.Types {
		decl := &c.model.Types[i]
		if i == state.MaxTypes {
			refuse(decl.Name.Pos, fmt.Sprintf("there are more types than the limit of %d; tell some of them apart by an attribute", state.MaxTypes))
		}
		t := &entityType{Type: decl, number: uint8(i), community: &community{name: decl.Name.Text}}
		c.types, c.layout.Types, c.everyType = append(c.types, t), append(c.layout.Types, decl.Name.Text), c.everyType.With(t.number)
		c.declare(decl.Name, symbol{what: "a type", value: value{
			kind: typeName, num: kernel.Const(i), types: state.TypeSet{}.With(t.number), community: t.community,
		}})
	}
	for i := range c.model.Influences {
		decl := &c.model.Influences[i]
		inf := &influence{Influence: decl, flag: state.Absent, priority: c.constantNumber("a priority", decl.Priority, 0)}
		inf.community = &community{name: decl.Name.Text, influence: inf}
		c.influences = append(c.influences, inf)
		c.declare(decl.Name, symbol{what: "an influence", value: value{kind: communityName, community: inf.community}})
	}
	for _, inf := range c.influences {
		c.imply(inf, nil)
	}
	for _, t := range c.types {
		c.descend(t, nil)
	}
	for _, inf := range c.influences {
		c.limit(inf, nil)
	}
}

func refuseCycle(what string, path []string, name modelfile.Name) {
	if i := slices.Index(path, name.Text); i >= 0 {
		refuse(name.Pos, fmt.Sprintf("there is a cycle of %s: %s → %s; remove one of its steps", what, strings.Join(path[i:], " → "), name.Text))
	}
}

func (c *compiler) typeNamed(name modelfile.Name) *entityType {
	v := c.symbols[name.Text].value
	if v.kind != typeName {
		refuse(name.Pos, "there is no type called "+name.Text+source.Suggest(name.Text, c.layout.Types))
	}
	return c.typeOf(v)
}

// typeOf returns the type that a value names outright.
func (c *compiler) typeOf(v value) *entityType {
	k, ok := v.known()
	if !ok {
		refuse(v.at, "name the type itself here, not one that is worked out while running")
	}
	return c.types[int(k)]
}

func (c *compiler) influenceNamed(name modelfile.Name) *influence {
	v := c.symbols[name.Text].value
	if v.kind == typeName {
		refuse(name.Pos, name.Text+" is a type, not an influence; to descend from it, write parent: "+name.Text)
	}
	if v.community == nil {
		var known []string
		for _, inf := range c.influences {
			known = append(known, inf.Name.Text)
		}
		hint := source.Suggest(name.Text, known)
		if hint == "" {
			hint = "; declare it under influences:, or include: the file that does"
		}
		refuse(name.Pos, "there is no influence called "+name.Text+hint)
	}
	return v.community.influence
}

func union[T comparable](a, b []T) []T {
	a = slices.Clone(a)
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(a, item)
		}
	}
	return a
}

func (c *compiler) imply(inf *influence, path []string) {
	if inf.implies != nil {
		return
	}
	path = append(path, inf.Name.Text)
	var implies []*influence
	for _, name := range inf.Is {
		refuseCycle("influences", path, name)
		other := c.influenceNamed(name)
		c.imply(other, path)
		implies = union(implies, other.implies)
	}
	inf.implies = append(implies, inf)
}

// descend settles a type's ancestors, then what it inherits from them.
func (c *compiler) descend(t *entityType, path []string) {
	if t.community.types.Has(t.number) {
		return
	}
	if t.Parent.Text != "" {
		path = append(path, t.Name.Text)
		refuseCycle("parents", path, t.Parent)
		t.parent = c.typeNamed(t.Parent)
		c.descend(t.parent, path)
		t.given, t.excluded = t.parent.given, t.parent.excluded
	}
	for _, name := range t.Is {
		inf := c.influenceNamed(name)
		t.given = union(t.given, inf.implies)
		t.excluded = slices.DeleteFunc(slices.Clone(t.excluded), func(other *influence) bool { return other == inf })
	}
	for _, name := range t.Without {
		t.excluded = union(t.excluded, []*influence{c.influenceNamed(name)})
	}
	t.given = slices.DeleteFunc(slices.Clone(t.given), func(inf *influence) bool { return slices.Contains(t.excluded, inf) })
	for _, inf := range t.given {
		inf.given = inf.given.With(t.number)
	}
	for _, ancestor := range t.lineage() {
		ancestor.community.types = ancestor.community.types.With(t.number)
	}
}

// limit settles who may belong to an influence, and how that is told.
func (c *compiler) limit(inf *influence, path []string) {
	if inf.settled {
		return
	}
	name, group := inf.Name.Text, inf.community
	path = append(path, name)
	for _, other := range inf.For {
		refuseCycle("influences", path, other)
		if within := c.communityNamed(other); within.influence != nil {
			c.limit(within.influence, path)
		}
	}
	inf.settled, inf.within = true, &community{types: c.everyType}
	if len(inf.For) > 0 {
		if inf.within = c.communities(inf.For); inf.within.realm != state.Entities {
			refuse(inf.For[0].Pos, "an influence is for types of entity, or for other influences")
		}
	}
	group.types = inf.given
	switch {
	case inf.Where != nil:
		if group.types.Empty() || len(inf.For) > 0 {
			group.types = group.types.Or(inf.within.types)
		}
		for _, t := range c.types {
			if slices.Contains(t.excluded, inf) {
				group.types = group.types.Not(state.TypeSet{}.With(t.number))
			}
		}
		group.test = func(s *scope, of value) value {
			where := *s
			where.lenient = true // what an entity lacks does not put it in the community
			return s.and(s.belongs(of, inf.within), where.truth(where.formula("the influence "+name, inf.Where, of, nil)))
		}
	case c.knows(gained, name) || c.knows(lost, name):
		if c.knows(gained, name) {
			group.types = group.types.Or(inf.within.types)
		}
		inf.flag = c.column(state.Entities, "is "+name, state.None)
		group.test = func(s *scope, of value) value {
			return s.truth(s.held(boolean, &kernel.Load{Realm: state.Entities, Column: inf.flag, Of: of.ref}, of.reading()))
		}
	}
}

func (c *compiler) groundCommunity() *community {
	ground := &community{name: "ground", realm: state.Ground}
	if absent := c.symbols[absentName].attribute; absent != nil && absent.own[state.Ground] != nil {
		ground.test = func(s *scope, of value) value { return s.not(s.truth(s.read(absent, of, of.at))) }
	}
	return ground
}

func (c *compiler) communityNamed(name modelfile.Name) *community {
	switch {
	case c.symbols[name.Text].value.community != nil:
		return c.symbols[name.Text].value.community
	case name.Text == "ground":
		return c.groundCommunity()
	case name.Text == "world":
		return theWorld.community
	case name.Text == "sector" && c.layout.Sectors > 0:
		return sectorCommunity
	}
	known := []string{"ground", "world"}
	for _, other := range c.symbolNames() {
		if c.symbols[other].value.community != nil {
			known = append(known, other)
		}
	}
	hint := source.Suggest(name.Text, known)
	if hint == "" {
		hint = "; use one of " + strings.Join(known, ", ")
	}
	refuse(name.Pos, "there is no community called "+name.Text+hint)
	return nil
}

// communities returns the union of those named.
func (c *compiler) communities(names []modelfile.Name) *community {
	all := c.communityNamed(names[0])
	for _, name := range names[1:] {
		all = merged(all, c.communityNamed(name), name.Pos)
	}
	return all
}

func merged(a, b *community, at source.Pos) *community {
	if a.realm != state.Entities || b.realm != state.Entities {
		refuse(at, "only types and influences can be listed together; give the ground, sectors and the world rules of their own")
	}
	both := &community{name: a.name + ", " + b.name, types: a.types.Or(b.types)}
	if a.test != nil || b.test != nil {
		both.test = func(s *scope, of value) value { return s.or(s.belongs(of, a), s.belongs(of, b)) }
	}
	return both
}

// asCommunity returns the community that a value, or a list of them, names.
func asCommunity(v value) *community {
	if v.kind == vector {
		all := asCommunity(v.items[0])
		for _, item := range v.items[1:] {
			all = merged(all, asCommunity(item), item.at)
		}
		return all
	}
	if v.community == nil {
		v.mistake("a community (a type, an influence or ground)")
	}
	return v.community
}

// ofType returns whether a reference is to an entity of some types.
func (s *scope) ofType(of value, types state.TypeSet) value {
	switch {
	case of.types.And(types).Empty():
		return always(false)
	case of.types.Not(types).Empty():
		return s.exists(of, false)
	}
	return s.logical(&kernel.OfType{Of: of.ref, Types: types}, of.reading())
}

// belongs returns `of in group`, which is false for None.
func (s *scope) belongs(of value, group *community) value {
	could := s.exists(of, false)
	if group.realm == state.Entities {
		could = s.ofType(of, group.types)
	}
	if k, known := could.known(); group.test == nil || known && k == 0 {
		return could
	}
	if _, known := could.known(); !known {
		of.risky = true
	}
	gone := of.types.And(state.TypeSet{}.With(state.OutsideType))
	of.maybeNone, of.types = false, of.types.And(group.types).Or(gone)
	return s.and(could, group.test(s, of))
}

// typeList returns the declared types of a set, in order.
func (c *compiler) typeList(types state.TypeSet) []uint8 {
	return slices.Collect(types.And(c.everyType).All())
}

// change compiles gain or lose, and gives whether membership changed.
func (c *call) change(fact string) value {
	s, actor, named := c.scope, c.entity(), c.args[0]
	inf := asCommunity(named).influence
	switch {
	case inf == nil:
		refuse(named.at, named.name()+" is not an influence; to change type, use become")
	case inf.Where != nil:
		refuse(named.at, named.name()+" is decided by its where:, so it cannot be gained or lost; change what the condition reads")
	}
	affected := []*influence{inf}
	if fact == gained {
		affected = slices.DeleteFunc(slices.Clone(inf.implies), func(i *influence) bool { return i.Where != nil })
	}
	ready := true
	for _, each := range affected {
		ready = ready && s.knows(fact, each.Name.Text)
		s.learn(fact, each.Name.Text)
	}
	s.acts++
	if !ready {
		return s.snapshot(always(false)) // this attempt will be followed by one that knows
	}
	changes := s.belongs(actor, inf.community)
	if fact == gained {
		changes = s.and(s.not(changes), s.eligible(actor, inf))
	}
	changes = s.snapshot(s.and(c.guard, changes).like(named))
	s.when(changes, c.at, func(s *scope) {
		for _, each := range affected {
			s.when(s.ofType(actor, each.community.types), c.at, func(s *scope) {
				s.putIn([]int{each.flag}, false, actor, always(fact == gained).like(named), true)
				if fact == gained {
					s.bestow(actor, each)
				}
			})
		}
	})
	return changes
}

// eligible returns whether an entity meets an influence's prerequisites.
func (s *scope) eligible(of value, inf *influence) value {
	able := s.belongs(of, inf.within)
	if inf.Requires != nil {
		lenient := *s
		lenient.lenient = true
		met := lenient.truth(lenient.formula("what "+inf.Name.Text+" requires", inf.Requires, of, nil))
		able = s.and(able, met)
	}
	return able
}

// bestow draws the attributes of an influence that an entity does not have yet.
func (s *scope) bestow(of value, inf *influence) {
	for _, decl := range inf.Attributes {
		attr := s.symbols[decl.Name.Text].attribute
		if decl.Value != nil {
			s.when(s.isNone(s.stored(attr, of, true)), decl.Name.Pos, func(s *scope) {
				law := s.about(of, decl.Value).pure("an attribute's value")
				s.write(attr, of, assignment{op: syntax.EQ, value: law.expr(decl.Value.Expr), at: decl.Name.Pos})
			})
		}
	}
}
