package compile

import (
	"maps"
	"slices"
	"strings"
)

// Lessons is what compiling one part of a model reveals that other parts need:
// which influences are ever gained, what an attribute that starts as None comes
// to hold. A model is compiled again until it teaches nothing new.
type Lessons struct {
	facts  map[string]bool
	shapes map[string]shape
}

// Facts lists the lessons on which the columns of a world depend.
func (l Lessons) Facts() []string { return slices.Sorted(maps.Keys(l.facts)) }

// With returns the lessons with further facts, and whether any of them is new.
func (l Lessons) With(facts []string) (Lessons, bool) {
	more := Lessons{map[string]bool{}, map[string]shape{}}
	maps.Copy(more.facts, l.facts)
	maps.Copy(more.shapes, l.shapes)
	for _, fact := range facts {
		more.facts[fact] = true
	}
	return more, len(more.facts) > len(l.facts)
}

func (l Lessons) size() int { return len(l.facts) + len(l.shapes) }

// learn records a fact, for this attempt's successor.
func (c *compiler) learn(kind, name string) { c.facts[kind+" "+name] = true }

func (c *compiler) knows(kind, name string) bool { return c.facts[kind+" "+name] }

// learnt returns the names in the facts of one kind, sorted.
func (c *compiler) learnt(kind string) []string {
	var names []string
	for _, fact := range c.Facts() {
		if name, ok := strings.CutPrefix(fact, kind+" "); ok {
			names = append(names, name)
		}
	}
	return names
}

// The kinds of fact.
const (
	gained    = "gained"     // an influence
	lost      = "lost"       // an influence
	typeValue = "type-value" // an attribute that is assigned through a type
	emptied   = "emptied"    // an attribute that is assigned None
	linkKind  = "link"
	aCause    = "cause"
	keptUp    = "kept"   // a special column, or bonds
	made      = "made"   // a type that a verb creates
	became    = "became" // a type that entities change into
	used      = "used"   // a verb that others must allow for
)
