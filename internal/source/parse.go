package source

import (
	"errors"
	"io"
	"regexp"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// Limits on a document, counted with its aliases expanded.
const (
	maxDepth  = 64
	maxGrowth = MaxBytes / 4 // values and bytes of text, beyond twice the file's size
)

// document is what the nodes of one file share.
type document struct {
	file  *File
	lines [][]rune
	err   error // the first fault
}

// Parse reads a file of one YAML document. An empty file gives an empty Node.
func Parse(file *File) (Node, error) {
	if len(file.Text) > 2*MaxBytes { // UTF-16 may grow as it is decoded
		return Node{}, tooLarge(file.Name)
	}
	d := &document{file: file}
	for line := range strings.SplitSeq(file.Text, "\n") {
		d.lines = append(d.lines, []rune(line))
	}
	if err := d.checkCharacters(); err != nil {
		return Node{}, err
	}
	loader, err := yaml.NewLoader(strings.NewReader(file.Text))
	if err != nil {
		return Node{}, err
	}
	root := Node{d, &yaml.Node{Kind: yaml.ScalarNode, Line: 1, Column: 1}}
	for {
		var next yaml.Node
		if err := loader.Load(&next); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Node{}, d.explain(err)
		}
		top := Node{d, &next}
		if next.Kind == yaml.DocumentNode {
			top.yaml = next.Content[0]
		}
		if top.IsEmpty() && top.first() != '!' {
			continue
		}
		if !root.IsEmpty() {
			return Node{}, top.Pos().Errorf("a second YAML document starts here; remove the --- above it, or give it a file of its own")
		}
		root = top
	}
	weight := 0
	root.check(0, &weight)
	return root, d.err
}

// checkCharacters refuses what an editor does not show and YAML misreads.
func (d *document) checkCharacters() error {
	for i, line := range d.lines {
		for j, r := range line {
			if r != '\t' && unicode.IsControl(r) || r == '\u2028' || r == '\u2029' {
				return &Error{Message: Pos{d.file, i + 1, j + 1}.String() + ": " + Lookalike(r)}
			}
		}
		if j := oddSpace(line); j >= 0 {
			return Pos{d.file, i + 1, j + 1}.Errorf("%s", Lookalike(line[j]))
		}
	}
	return nil
}

var (
	structuralSpace = regexp.MustCompile(`^[ \t-]*(?:[\pL\d_]+:)?[\x{a0}\x{2000}-\x{200b}\x{202f}\x{3000}\x{feff}]`)
	digits          = regexp.MustCompile(`^[+-]?\d+$`)
)

// oddSpace finds a space that is not one, in a line's indentation or after its key.
func oddSpace(line []rune) int {
	return len([]rune(structuralSpace.FindString(string(line)))) - 1
}

// check walks the tree as its readers will, through aliases, so that they
// need no limits of their own.
func (n Node) check(depth int, weight *int) {
	if *weight += 1 + len(n.yaml.Value); *weight > 2*len(n.doc.file.Text)+maxGrowth {
		n.Failf("aliases expand this file by more than the limit of %d KiB; use fewer", maxGrowth>>10)
	}
	if depth > maxDepth {
		n.Failf("this is nested more than %d deep; flatten it, or remove an alias that contains itself", maxDepth)
	}
	if n.yaml.Style&yaml.TaggedStyle != 0 || n.first() == '!' && !n.IsMap() {
		n.Failf("YAML reads a leading ! as a tag, and tags are not used here; write not x for negation, or put text in quotes")
	}
	if n.doc.err != nil {
		return
	}
	if n.IsMap() {
		n.checkCommas()
		n.checkKeys()
	}
	for _, child := range n.yaml.Content {
		n.child(child).check(depth+1, weight)
	}
}

func (n Node) checkKeys() {
	seen := map[string]int{}
	for i := 0; i < len(n.yaml.Content); i += 2 {
		key := n.child(n.yaml.Content[i])
		if !key.IsScalar() {
			key.Failf("a key must be a word, not %s; if this is one value, put it in quotes", key.kind())
		} else if line, ok := seen[key.yaml.Value]; ok {
			key.Failf("%.40s is given twice, first on line %d; keep one", key.yaml.Value, line)
		}
		seen[key.yaml.Value] = key.yaml.Line
	}
}

// checkCommas finds a value that a comma has cut in two inside {…} or […].
func (n Node) checkCommas() {
	if n.yaml.Style&yaml.FlowStyle == 0 {
		return
	}
	items := n.yaml.Content
	for i := 0; i+1 < len(items); i++ {
		item := n.child(items[i])
		if item.Style() != Plain {
			continue
		}
		if text := item.yaml.Value; strings.Count(text, "(") > strings.Count(text, ")") {
			item.Failf("inside {…} or […] YAML ends a value at a comma; put this one in quotes, as in \"randint(1, 5)\", or give it a line of its own")
		} else if n.IsMap() && i%2 == 1 && decimalComma(items[i], items[i+1]) && n.child(items[i+2]).IsEmpty() {
			item.Failf("a comma cuts this number in two; write decimals with a point (0.5), and thousands as 1000 or 1_000")
		}
	}
	// In [0,1, 0,2] every other comma is tight, which no list of integers has.
	pairs := n.IsList() && len(items) >= 4 && len(items)%2 == 0
	for i := 0; pairs && i+1 < len(items); i++ {
		pairs = decimalComma(items[i], items[i+1]) == (i%2 == 0)
	}
	if pairs {
		n.child(items[0]).Failf("these look like decimal commas; write decimals with a point (0.5), and a space after each comma of a list")
	}
}

// decimalComma reports whether a and b are digits with only a comma between.
func decimalComma(a, b *yaml.Node) bool {
	return digits.MatchString(a.Value) && digits.MatchString(b.Value) && a.Line == b.Line && a.Column+len(a.Value)+1 == b.Column
}
