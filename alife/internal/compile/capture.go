package compile

import (
	"slices"

	"github.com/picoworld/picoworld/alife/internal/kernel"
	"github.com/picoworld/picoworld/alife/internal/state"
)

// captured is snapshot for a set of numbers, or for one whose items are not its elements.
func (s *scope) captured(v value) value {
	from := s.asSet(v)
	if from.plain() {
		numbers := *from
		if r, ok := from.source.(*kernel.Range); ok {
			count := s.snapshot(value{kind: number, num: r.Count, facts: from.facts}.like(v))
			numbers.source, numbers.facts = &kernel.Range{Count: count.num}, factsOf(count)
		}
		return numbers.value().like(v)
	}
	o := s.open(from)
	step, f := &kernel.Capture{Set: o.set}, facts{cost: 1}
	eachPart(o.item.like(v), func(part value) value {
		step.Parts, f.slots = append(step.Parts, s.asNumber(part)), f.slots|o.using(part).slots
		return part
	})
	if f.slots |= o.slots; f.slots != 0 {
		f.slots = onMember
	}
	step.Captured = kernel.Captured{Local: s.locals.Sets, Width: max(len(step.Parts), 1), Shared: f.slots == 0}
	s.locals.Sets++
	s.emit(step, v.at)
	read := func(s *scope, index value) value {
		next := 0
		return eachPart(o.item, func(part value) value {
			next++
			return s.fromNumber(&kernel.CapturedPart{Captured: step.Captured, Index: index.num, Part: next - 1}, f.and(index.facts), part)
		})
	}
	return (&setValue{source: step.Captured, realm: state.Globe, facts: f, stages: []stage{{apply: read}}, mapped: from.mapped}).value().like(v)
}

// eachPart returns an item with what f gives in place of each single value in it that varies.
func eachPart(item value, f func(part value) value) value {
	switch {
	case item.kind == vector:
		return mapItems(len(item.items), func(i int) value { return eachPart(item.items[i].like(item), f) })
	case item.kind == set:
		refuse(item.at, "a set of sets cannot be kept while the world changes; take what you need of each, as in [len(o.near(…)) for o in …]")
	case item.isConstant(), item.kind == communityName, item.kind == nothing:
		return item
	}
	return f(item)
}

// pinned returns a value that is about to get a name. A set is compiled anew at
// each use, so its stages are made to draw as they would here.
func (s *scope) pinned(v value) value {
	if v.kind != set || s.keys == nil || len(v.set.stages) == 0 {
		return v
	}
	same := *v.set
	same.stages = slices.Clone(same.stages)
	for i, st := range v.set.stages {
		var first *numbering
		same.stages[i].apply = func(user *scope, item value) value {
			if first == nil {
				first = new(numbering)
				*first = s.numbering
				return st.apply(user, item)
			}
			defer s.renumber(*first)()
			here := *user
			if path, ok := user.keys.(*kernel.Path); ok {
				here.keys = &kernel.Path{Outer: s.keys, Element: path.Element}
			}
			return st.apply(&here, item)
		}
	}
	v = same.value().like(v)
	s.open(s.asSet(v)) // which takes the sites
	return v
}
