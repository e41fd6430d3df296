package source

import (
	"unicode"

	"go.yaml.in/yaml/v4"
)

// Style is how a scalar was written.
type Style uint8

// The styles of scalar. A list or a map has the style Collection.
const (
	Collection Style = iota
	Plain
	Quoted
	Literal // under a |
	Folded  // under a >
)

// Style returns how the node was written.
func (n Node) Style() Style {
	switch style := n.yaml.Style; {
	case !n.IsScalar():
		return Collection
	case style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		return Quoted
	case style&yaml.LiteralStyle != 0:
		return Literal
	case style&yaml.FoldedStyle != 0:
		return Folded
	}
	return Plain
}

// Places returns the place in the file of each rune of a scalar's Text, and
// then of its end. YAML adds and drops only white space and quoting, so the
// other characters can be matched up in order.
func (n Node) Places() []Pos {
	c := n.start()
	quote := rune(0)
	switch n.Style() {
	case Quoted:
		quote = c.peek()
		c.next()
	case Literal, Folded:
		c.nextLine()
	}
	places := make([]Pos, 0, len(n.yaml.Value)+1)
	for _, r := range n.yaml.Value {
		for isBlank(c.peek()) && !isBlank(r) || quote == '"' && c.peek() == '\\' && c.after() == '\n' {
			if c.peek() == '\\' {
				c.next()
				c.skipBlanks()
			} else {
				c.next()
			}
		}
		places = append(places, c.Pos)
		switch {
		case quote == '"' && c.peek() == '\\':
			c.Column += 2 + escapeDigits[c.after()]
		case quote == '\'' && r == '\'':
			c.Column += 2
		case !isBlank(r) || isBlank(c.peek()):
			c.next()
		}
	}
	return append(places, c.Pos)
}

var escapeDigits = map[rune]int{'x': 2, 'u': 4, 'U': 8}

func isBlank(r rune) bool { return r == ' ' || r == '\t' || r == '\n' }

// start returns a cursor on the node's value, past any anchor.
func (n Node) start() cursor {
	c := cursor{n.Pos(), n.doc.lines}
	if n.yaml.Anchor != "" && c.peek() == '&' {
		for c.peek() != 0 && !unicode.IsSpace(c.peek()) {
			c.next()
		}
		for c.skipBlanks(); c.peek() == '#'; c.skipBlanks() {
			c.nextLine()
		}
	}
	return c
}

// first returns the character that the node starts with.
func (n Node) first() rune {
	c := n.start()
	return c.peek()
}

// cursor walks over a file's characters. Past the end it sees zeros.
type cursor struct {
	Pos
	lines [][]rune
}

func (c *cursor) peek() rune {
	if c.Line < 1 || c.Line > len(c.lines) || c.Column < 1 {
		return 0
	}
	if line := c.lines[c.Line-1]; c.Column <= len(line) {
		return line[c.Column-1]
	}
	return '\n'
}

func (c *cursor) after() rune {
	ahead := *c
	ahead.next()
	return ahead.peek()
}

func (c *cursor) next() {
	if c.peek() == '\n' {
		c.nextLine()
	} else {
		c.Column++
	}
}

func (c *cursor) nextLine() { c.Line, c.Column = c.Line+1, 1 }

func (c *cursor) skipBlanks() {
	for isBlank(c.peek()) {
		c.next()
	}
}
