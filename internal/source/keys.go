package source

import (
	"slices"
	"strings"
)

// Key defines one key of a map that is read into a T. The reader and the
// schema for editors both come from it, so they cannot disagree.
type Key[T any] struct {
	Name     string
	Doc      string // one line
	Shape    Schema
	Read     func(into *T, value Node)
	Required bool
}

// Keys is all the keys that a map may have.
type Keys[T any] []Key[T]

// Names returns the names of the keys, in order.
func (keys Keys[T]) Names() []string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.Name
	}
	return names
}

// Read reads the map n in the order written, and refuses any unknown key.
// What names the map in messages, as in "a rule".
func (keys Keys[T]) Read(n Node, what string, into *T) {
	keys.ReadOpen(n, what, into, func(e Entry) { e.Refuse(what, keys.Names()) })
}

// ReadOpen is Read for a map that may have other keys, which it passes to other.
func (keys Keys[T]) ReadOpen(n Node, what string, into *T, other func(Entry)) {
	given := make([]bool, len(keys))
	for _, e := range n.Map() {
		if n.Err() != nil {
			return
		}
		name := e.Key.Text()
		if i := slices.IndexFunc(keys, func(k Key[T]) bool { return k.Name == name }); i >= 0 {
			given[i] = true
			keys[i].Read(into, e.Value)
		} else {
			other(e)
		}
	}
	for i, key := range keys {
		if key.Required && !given[i] {
			n.Failf("%s needs the key %s", what, key.Name)
		}
	}
}

// Refuse records that the entry's key is none of those that what takes.
func (e Entry) Refuse(what string, known []string) {
	name := e.Key.Text()
	advice := Suggest(name, known)
	if i := strings.IndexFunc(name, func(r rune) bool { return Lookalike(r) != "" }); i >= 0 {
		advice = ": " + Lookalike([]rune(name[i:])[0])
	} else if strings.Contains(name, ":") {
		advice = "; put a space after the colon"
	} else if advice == "" {
		advice = "; its keys are " + strings.Join(known, ", ")
		if e.Value.IsEmpty() && !strings.Contains(e.Key.Pos().Text(), name+":") {
			advice = "; if it is the rest of the value before the comma, put that value in quotes"
		}
	}
	e.Key.Failf("%s has no key %.40q%s", what, name, advice)
}

// Schema describes a map that has these keys and no others.
func (keys Keys[T]) Schema() Schema {
	s := MapOf(Schema{Never: true})
	s.Properties = map[string]Schema{}
	for _, key := range keys {
		shape := key.Shape
		shape.Description = key.Doc
		s.Properties[key.Name] = shape
		if key.Required {
			s.Required = append(s.Required, key.Name)
		}
	}
	return s
}
