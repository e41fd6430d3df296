package compile

import (
	"fmt"
	"slices"

	"github.com/picoworld/picoworld/alife/internal/kernel"
	"github.com/picoworld/picoworld/alife/internal/modelfile"
	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/source"
)

// laws is the starting values of something new. Each is emitted after those that it reads.
type laws struct {
	owner   *scope
	name    string
	order   []string
	pending map[string]func(*scope)
	places  map[string]source.Pos
}

const placeLaw = "place:"

func (c *compiler) newLaws(name string, self value, block *kernel.Block) *laws {
	l := &laws{owner: c.actor(name, self, block), name: name, pending: map[string]func(*scope){}, places: map[string]source.Pos{}}
	l.owner.laws, l.owner.alone, l.owner.editor = l, self.realm == state.Globe, true
	return l
}

func (l *laws) add(name string, at source.Pos, emit func(*scope)) {
	l.order, l.pending[name], l.places[name] = append(l.order, name), emit, at
}

// need emits a law, if it is still pending.
func (l *laws) need(name string) {
	emit, s := l.pending[name], l.owner
	if emit == nil {
		return
	}
	if name == placeLaw {
		delete(l.pending, name) // it may read where the entity fell, as in place: [x, 0]
	}
	defer s.enter("the starting value of "+name, l.places[name])()
	// Each law has its own sites, so that adding an attribute changes no other's draws.
	defer func(outer string, sites uint64) { s.name, s.sites = outer, sites }(s.name, s.sites)
	s.name, s.sites = l.name+"."+name, 0
	*s.block = append(*s.block, s.apart(emit)...)
	delete(l.pending, name)
}

func (l *laws) finish() {
	for _, name := range l.order {
		l.owner.attempt(func() { l.need(name) })
	}
}

// addHolding adds the law of what something starts with of a conserved quantity.
func (l *laws) addHolding(law *modelfile.Formula, only *community) {
	l.add(law.Name.Text, law.Name.Pos, func(s *scope) {
		amount, _ := s.amount(s.about(s.self, law.Value).law(law.Name.Text))
		s.when(s.belongs(s.self, only), law.Name.Pos, func(s *scope) {
			s.emit(&kernel.Call{
				Verb:       &kernel.Pass{Verb: state.Absorb, Quantity: s.symbols[law.Name.Text].quantity, Inward: true},
				ActorRealm: s.self.realm, Amounts: []kernel.Amount{amount},
			}, start(law.Value))
		})
	})
}

// draw emits an attribute's law for the member.
func (s *scope) draw(attr *attribute, code *modelfile.Code) {
	s.put(attr, s.self, s.confined(attr, s.self, s.fit(attr, s.about(s.self, code).law(attr.name))), true)
}

// compileCreation compiles how everything starts, and returns the state changes that make tick 0.
func (c *compiler) compileCreation() []kernel.StateChange {
	setup := []kernel.StateChange{c.realmLaws(state.Globe), c.realmLaws(state.Sectors), c.realmLaws(state.Ground)}
	c.plan.Kinds = make([]kernel.Kind, len(c.types))
	for _, t := range c.types {
		kind := &c.plan.Kinds[t.number]
		if t.genome != nil {
			kind.Heredity = t.genome.heredity
		}
		kind.Born, kind.Founded, kind.Contents = c.typeLaws(t, false), c.typeLaws(t, true), c.contents(t, nil)
		if founding := c.founding(t); founding.Count > 0 {
			setup = append(setup, founding)
		}
	}
	for _, f := range c.opts.Founders {
		c.typeNamed(modelfile.Name{Text: f.Type})
	}
	c.compileMends()
	return setup
}

func (c *compiler) realmLaws(realm state.Realm) kernel.StateChange {
	rule := &kernel.Rule{Routine: kernel.Routine{Realm: realm}, Name: "start"}
	l := c.newLaws(realmNames[realm], member(realm, state.TypeSet{}), &rule.Body)
	for i := 0; realm == state.Ground && i < len(c.model.Ground.Holds); i++ {
		l.addHolding(&c.model.Ground.Holds[i], c.groundCommunity())
	}
	for _, attr := range c.attributes {
		d := attr.own[realm]
		if d == nil || attr.capability {
			continue
		}
		l.add(attr.name, d.Name.Pos, func(s *scope) {
			if s.columnsOf(attr, realm); d.Value != nil {
				s.draw(attr, d.Value)
			}
			for i := 0; realm == state.Sectors && i < c.layout.Sectors; i++ {
				area := c.model.Sectors.Areas[i]
				for _, own := range area.Attributes {
					if own.Name.Text == attr.name && own.Value != nil {
						s.when(s.equal(s.self, c.symbols[area.Name.Text].value), own.Name.Pos, func(s *scope) { s.draw(attr, own.Value) })
					}
				}
			}
		})
	}
	l.finish()
	rule.Locals = l.owner.locals
	return rule
}

// nearest returns the first that f finds for a type or its ancestors.
func nearest[T comparable](t *entityType, f func(*entityType) T) T {
	var zero T
	for ; t != nil; t = t.parent {
		if found := f(t); found != zero {
			return found
		}
	}
	return zero
}

// holds returns the law of what a type's founders hold of a quantity, or nil.
func (t *entityType) holds(quantity string) *modelfile.Formula {
	return nearest(t, func(t *entityType) *modelfile.Formula {
		if i := slices.IndexFunc(t.Holds, func(f modelfile.Formula) bool { return f.Name.Text == quantity }); i >= 0 {
			return &t.Holds[i]
		}
		return nil
	})
}

func (c *compiler) typeLaws(t *entityType, founded bool) kernel.Routine {
	r := kernel.Routine{At: t.Name.Pos, Types: []uint8{t.number}}
	l := c.newLaws(t.Name.Text, member(state.Entities, state.TypeSet{}.With(t.number)), &r.Body)
	s := l.owner
	for _, inf := range c.influences {
		s.startFlag(inf, t)
	}
	if place := nearest(t, func(t *entityType) *modelfile.Code { return t.Place }); founded && place != nil {
		l.add(placeLaw, start(place), func(s *scope) {
			target := s.about(s.self, place).law("place")
			call := &call{scope: s, builtin: builtinNamed("move_to"), at: target.at, actor: s.self, guard: always(true), args: []value{target, {}, {}}}
			call.build(call)
		})
	}
	for _, quantity := range c.layout.Quantities {
		if law := t.holds(quantity); founded && law != nil {
			l.addHolding(law, t.community)
		}
	}
	for _, attr := range c.attributes {
		if !attr.capability {
			l.add(attr.name, attr.at, func(s *scope) { s.startAttribute(attr, t, founded) })
		}
	}
	l.finish()
	s.laws = nil
	if t.genome != nil && len(t.genome.heredity.Conditions) > 0 {
		s.emit(kernel.Express{Heredity: t.genome.heredity}, t.Name.Pos)
	}
	for _, inf := range t.given {
		if inf.Requires != nil || len(inf.For) > 0 && inf.Where == nil {
			c.attempt(func() {
				s.when(s.not(s.eligible(s.self, inf)), t.Name.Pos, func(s *scope) {
					s.emit(kernel.Refuse(fmt.Sprintf("it is created as %s, but does not meet that influence's for: or requires:", inf.Name.Text)), inf.Name.Pos)
				})
			})
		}
	}
	r.Locals = s.locals
	return r
}

// unlessKept emits what f does, but not for an entity that already has a
// value, from its parent or from before a change of type.
func (s *scope) unlessKept(mayHave bool, current value, at source.Pos, f func(*scope)) {
	if mayHave || s.knows(used, "become") {
		s.when(s.isNone(current), at, f)
	} else {
		f(s)
	}
}

func (s *scope) flagOf(inf *influence) value {
	return s.numeric(&kernel.Load{Realm: state.Entities, Column: inf.flag, Of: s.self.ref}, s.self.reading()).orNone()
}

func (s *scope) startFlag(inf *influence, t *entityType) {
	if inf.flag != state.Absent && inf.given.Has(t.number) {
		s.unlessKept(false, s.flagOf(inf), inf.Name.Pos, func(s *scope) {
			s.emit(&kernel.SetOwn{Column: inf.flag, Value: kernel.Const(1)}, inf.Name.Pos)
		})
	}
}

func (s *scope) startAttribute(attr *attribute, t *entityType, founded bool) {
	d := attr.byType[t.number]
	if d == nil {
		if attr.inherit && !founded && !attr.possible.Has(t.number) && !attr.possible.Empty() {
			s.putIn(s.columnsOf(attr, state.Entities), true, s.self, noneOf(attr.shape).like(value{at: attr.at}), true)
		}
		return
	}
	columns := s.columnsOf(attr, state.Entities)
	if d.Value == nil {
		return
	}
	// A stored reference is read as its id here, so that one to the dead is kept too.
	current := s.numeric(&kernel.Load{Realm: state.Entities, Column: columns[0], Of: s.self.ref}, s.self.reading()).orNone()
	s.unlessKept(attr.inherit && !founded, current, d.Name.Pos, func(s *scope) {
		if attr.typeValues == nil {
			s.draw(attr, d.Value)
		} else if !s.fixedLaw(attr, t) {
			s.when(s.isNone(s.assignedTo(attr, t)), d.Name.Pos, func(s *scope) { s.draw(attr, d.Value) })
		}
	})
}

// fixedLaw reports whether a type gives all its entities one value of an attribute.
func (s *scope) fixedLaw(attr *attribute, t *entityType) bool {
	probe := s.actor("", s.self, nil).about(s.self, attr.byType[t.number].Value).law(attr.name)
	return probe.slots == 0 && !probe.far
}

// compileMends prepares for restoring a checkpoint that was saved before any
// rule gained or lost an influence, or changed a type's value.
func (c *compiler) compileMends() {
	mend := func(column string, t *entityType, f func(*scope)) {
		rule := &kernel.Rule{Routine: kernel.Routine{Types: []uint8{t.number}}}
		s := c.actor(column, member(state.Entities, state.TypeSet{}.With(t.number)), &rule.Body)
		c.attempt(func() { f(s) })
		rule.Locals = s.locals
		all, _ := c.program.Mends[column].(*kernel.Composite)
		if all == nil {
			all = &kernel.Composite{}
		}
		all.Components, c.program.Mends[column] = append(all.Components, rule), all
	}
	for _, t := range c.types {
		for _, inf := range t.given {
			if inf.flag != state.Absent {
				mend(c.layout.Columns[state.Entities][inf.flag].Name, t, func(s *scope) { s.startFlag(inf, t) })
			}
		}
		for _, attr := range c.attributes {
			if d := attr.byType[t.number]; attr.typeValues != nil && d != nil && d.Value != nil {
				first := c.observer("", value{}).typeColumns(attr, t)[0]
				mend(c.layout.Columns[state.Globe][first].Name, t, func(s *scope) {
					if s.fixedLaw(attr, t) {
						s.when(s.equal(s.stored(attr, s.self, true), s.typicalOf(attr, t)), attr.at, func(s *scope) {
							s.putIn(s.columnsOf(attr, state.Entities), true, s.self, noneOf(attr.shape), true)
						})
					}
				})
			}
		}
	}
}

// maxContents bounds the things that come inside one entity, at every depth together.
const maxContents = 1_000_000

// contents returns what comes inside a type's entities.
func (c *compiler) contents(t *entityType, path []string) []kernel.Content {
	if t.contents != nil {
		return t.contents
	}
	declarer := nearest(t, func(t *entityType) *modelfile.Type {
		if len(t.Contains) > 0 {
			return t.Type
		}
		return nil
	})
	if declarer == nil {
		return nil
	}
	path = append(path, t.Name.Text)
	var contents []kernel.Content
	for _, entry := range declarer.Contains {
		refuseCycle("containers", path, entry.Type)
		inner := c.typeNamed(entry.Type)
		c.contents(inner, path)
		c.learn(made, inner.Name.Text)
		content := kernel.Content{Type: inner.number, Count: c.constantCount("the count", entry.Count, 1, 0, maxContents)}
		if entry.At != nil {
			offset := c.constantValue("an offset", entry.At)
			if len(offset.items) != 2 {
				offset.mistake("[dx, dy]")
			}
			content.DX, content.DY = offset.items[0].mustKnow("an offset"), offset.items[1].mustKnow("an offset")
		}
		t.depth = max(t.depth, inner.depth+1)
		if t.inside += content.Count * (1 + inner.inside); t.inside > maxContents || t.depth > kernel.MaxNesting {
			refuse(entry.Type.Pos, fmt.Sprintf("%s would contain more than the limit of %d things, or nest them over %d deep", t.Name.Text, maxContents, kernel.MaxNesting))
		}
		contents = append(contents, content)
	}
	t.contents = contents
	return contents
}

// endowment returns a closed quantity that a type's founders, or their contents, start with, or "".
func (c *compiler) endowment(t *entityType) string {
	for q, name := range c.layout.Quantities {
		if t.holds(name) != nil && !c.isOpen(q) {
			return name
		}
	}
	for _, content := range t.contents {
		if name := c.endowment(c.types[content.Type]); name != "" {
			return name
		}
	}
	return ""
}

// finishKinds records which declaration gives each column its value in each type.
func (c *compiler) finishKinds() {
	for _, t := range c.types {
		numbers := make([]int, len(c.layout.Columns[state.Entities]))
		for _, attr := range c.attributes {
			number := 0
			if d := attr.byType[t.number]; d != nil {
				number = d.number
			} else if attr.possible.Has(t.number) {
				number = 1
			}
			for _, column := range attr.columns[state.Entities] {
				numbers[column] = number
			}
		}
		for _, inf := range c.influences {
			if inf.flag != state.Absent && inf.given.Has(t.number) {
				numbers[inf.flag] = 2
			} else if inf.flag != state.Absent && inf.community.types.Has(t.number) {
				numbers[inf.flag] = 1
			}
		}
		c.plan.Kinds[t.number].Laws = numbers
		kinds := c.typeList(t.community.types)
		c.program.Types = append(c.program.Types, Type{t.Name.Text, kinds, len(kinds) > 1 && t.Count == nil && !c.knows(made, t.Name.Text)})
	}
	// A checkpoint may hold links and causes from an intervention or an edit.
	for _, kind := range c.learnt(linkKind) {
		numberOf(&c.layout.LinkKinds, kind)
	}
	for _, cause := range c.learnt(aCause) {
		c.cause(cause)
	}
	c.layout.Genes[state.Embryo] = c.layout.Genes[state.Own] && c.layout.Special[state.Sire] != state.Absent
}
