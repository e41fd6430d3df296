package source

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Node is a value in a YAML file: a scalar, a list or a map. Scalars are
// text until they are asked for as something else, so no and 010 mean what
// they seem to.
//
// A method that meets a fault records it and returns a zero value. The nodes
// of a file share the first fault: read everything, then check Err once.
type Node struct {
	doc  *document
	yaml *yaml.Node
}

// Entry is a key of a map and its value.
type Entry struct {
	Key, Value Node
}

// Err returns the first fault in the node's file.
func (n Node) Err() error { return n.doc.err }

// Fail records err, unless it is nil or a fault came before it.
func (n Node) Fail(err error) {
	if n.doc.err == nil {
		n.doc.err = err
	}
}

// Failf records a fault at the node.
func (n Node) Failf(format string, args ...any) {
	if n.doc.err == nil {
		n.doc.err = n.Pos().Errorf(format, args...)
	}
}

// Pos returns where the node starts.
func (n Node) Pos() Pos { return Pos{n.doc.file, n.yaml.Line, n.yaml.Column} }

// IsMap reports whether the node is a map.
func (n Node) IsMap() bool { return n.yaml.Kind == yaml.MappingNode }

// IsList reports whether the node is a list.
func (n Node) IsList() bool { return n.yaml.Kind == yaml.SequenceNode }

// IsScalar reports whether the node is a single value, perhaps an empty one.
func (n Node) IsScalar() bool { return n.yaml.Kind == yaml.ScalarNode }

// IsEmpty reports whether nothing was written, as after `key:`.
func (n Node) IsEmpty() bool { return n.Style() == Plain && n.yaml.Value == "" }

// isNull also takes the spellings that programs write for nothing.
func (n Node) isNull() bool {
	return n.IsEmpty() || n.Style() == Plain && (n.yaml.Value == "null" || n.yaml.Value == "~")
}

func (n Node) kind() string {
	switch {
	case n.IsMap():
		return "a map"
	case n.IsList():
		return "a list"
	}
	return "a single value"
}

func (n Node) child(y *yaml.Node) Node {
	if y.Kind == yaml.AliasNode {
		y = y.Alias
	}
	return Node{n.doc, y}
}

// Text returns a scalar as written.
func (n Node) Text() string {
	if !n.IsScalar() {
		n.Failf("expected a single value here, not %s; if it is one, put it in quotes", n.kind())
	}
	return n.yaml.Value
}

// Number reads a scalar with ParseNumber.
func (n Node) Number() float64 { return parseScalar(n, ParseNumber) }

// Int reads a scalar with ParseInt.
func (n Node) Int() int64 { return parseScalar(n, ParseInt) }

// Bool reads a scalar with ParseBool.
func (n Node) Bool() bool { return parseScalar(n, ParseBool) }

func parseScalar[T any](n Node, parse func(string) (T, error)) T {
	value, err := parse(n.Text())
	if err != nil {
		n.Failf("%v", err)
	}
	return value
}

// Choice returns a scalar that must be one of the options.
func (n Node) Choice(options ...string) string {
	text := n.Text()
	if !slices.Contains(options, text) {
		n.Failf("%.40q is not one of %s%s", text, strings.Join(options, ", "), Suggest(text, options))
		return ""
	}
	return text
}

// Items returns the items of a list, cut at every comma even inside
// parentheses. It is for a caller that joins them again; others use List.
func (n Node) Items() []Node {
	items := make([]Node, len(n.yaml.Content))
	for i, item := range n.yaml.Content {
		items[i] = n.child(item)
	}
	return items
}

// List returns the items of a list. A lone scalar is a list of one, and an
// empty node a list of none.
func (n Node) List() []Node {
	switch {
	case n.isNull():
		return nil
	case n.IsScalar():
		return []Node{n}
	case n.IsMap():
		n.Failf("expected a list here, not a map; start each item with a dash and a space")
		return nil
	}
	n.checkCommas()
	return n.Items()
}

// Map returns the entries of a map in the order written. A merge key (<<)
// stands for those entries of its maps that are not given otherwise. An empty
// node has no entries.
func (n Node) Map() []Entry {
	if !n.IsMap() {
		if n.IsList() {
			n.Failf("expected key: value pairs here, not a list; remove the dashes, or use {…} for […]")
		} else if !n.isNull() {
			n.Failf("expected key: value pairs here, with a space after each colon")
		}
		return nil
	}
	items := n.Items()
	given := map[string]bool{}
	for pair := range slices.Chunk(items, 2) {
		given[pair[0].yaml.Value] = true
	}
	var entries []Entry
	for pair := range slices.Chunk(items, 2) {
		if pair[0].yaml.Value != "<<" || pair[0].Style() != Plain {
			entries = append(entries, Entry{pair[0], pair[1]})
			continue
		}
		bases := pair[1:]
		if pair[1].IsList() {
			bases = pair[1].Items()
		}
		for _, base := range bases {
			for _, e := range base.Map() {
				if !given[e.Key.yaml.Value] {
					given[e.Key.yaml.Value] = true
					entries = append(entries, e)
				}
			}
		}
	}
	return entries
}

// Comment returns the comment that follows the node on its line, without the #.
func (n Node) Comment() string {
	return strings.TrimSpace(strings.TrimLeft(n.yaml.LineComment, "#"))
}
