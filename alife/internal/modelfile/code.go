package modelfile

import (
	"strconv"
	"strings"

	"go.starlark.net/syntax"

	"github.com/picoworld/picoworld/internal/source"
)

// Limits on one piece of code. They let whatever reads the tree recurse.
const (
	maxCodeLength = 100_000 // characters
	maxCodeDepth  = 200
)

// ParseExpr parses an expression from outside a model, whose first character
// stands at at. With a zero at, errors quote the text under the name <code>.
func ParseExpr(text string, at source.Pos) (*Code, error) { return looseSnippet(text, at).parse(false) }

// ParseBlock is ParseExpr for statements. They may all be indented alike.
func ParseBlock(text string, at source.Pos) (*Code, error) { return looseSnippet(text, at).parse(true) }

// Pos returns where n, a node of c, starts.
func (c *Code) Pos(n syntax.Node) source.Pos { return c.At(syntax.Start(n)) }

// snippet is code with the place of each rune, and then of its end.
type snippet struct {
	runes  []rune
	places []source.Pos
}

func looseSnippet(text string, at source.Pos) snippet {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if at.File == nil {
		at = source.Pos{File: &source.File{Name: "<code>", Text: text}, Line: 1, Column: 1}
	}
	var s snippet
	for _, r := range text {
		s.add(string(r), at)
		if at.Column++; r == '\n' {
			at.Line, at.Column = at.Line+1, 1
		}
		if len(s.runes) > maxCodeLength { // enough for parse to refuse
			break
		}
	}
	s.places = append(s.places, at)
	return s
}

// add appends text that stands for something at one place.
func (s *snippet) add(text string, at source.Pos) {
	for _, r := range text {
		s.runes, s.places = append(s.runes, r), append(s.places, at)
	}
}

// addNode appends a scalar, or a list in Python's spelling, and returns where
// it ends. Joining a list's items also mends those that YAML cut at a comma.
func (s *snippet) addNode(n source.Node) source.Pos {
	if n.IsMap() {
		n.Failf("YAML reads this as keys and values, not as code; put the code in quotes, or on its own lines under a |")
		return n.Pos()
	}
	if n.IsScalar() {
		places := n.Places()
		s.runes, s.places = append(s.runes, []rune(n.Text())...), append(s.places, places[:len(places)-1]...)
		return places[len(places)-1]
	}
	end := n.Pos()
	s.add("[", end)
	for i, item := range n.Items() {
		if i > 0 {
			s.add(", ", end)
		}
		end = s.addNode(item)
	}
	s.add("]", end)
	return end
}

func nodeSnippet(n source.Node) snippet {
	var s snippet
	if n.IsEmpty() {
		n.Failf("a value is missing here")
	}
	end := s.addNode(n)
	s.places = append(s.places, end)
	return s
}

func (s snippet) parse(block bool) (*Code, error) {
	if len(s.runes) > maxCodeLength {
		return nil, s.places[0].Errorf("this code is longer than the limit of %d characters; split it into rules or functions", maxCodeLength)
	}
	tokens, err := s.scan(block)
	if err != nil {
		return nil, err
	}
	if err := checkTokens(tokens, block); err != nil {
		return nil, err
	}
	out, err := s.rewrite(tokens, block)
	if err != nil {
		return nil, err
	}
	offset := out.offsets()
	code := &Code{Text: string(s.runes), At: func(p syntax.Position) source.Pos { return out.places[offset(p)] }}
	options := syntax.FileOptions{TopLevelControl: true}
	if block {
		var file *syntax.File
		if file, err = options.Parse("", string(out.runes), 0); err == nil {
			code.Block = file.Stmts
		}
	} else {
		code.Expr, err = options.ParseExpr("", string(out.runes), 0)
	}
	if err != nil {
		return nil, explainSyntax(err, tokens, offset, block)
	}
	if err := checkTree(code); err != nil {
		return nil, err
	}
	return code, nil
}

// offsets returns a function from the parser's positions to indexes of places.
func (s snippet) offsets() func(syntax.Position) int {
	starts := []int{0}
	for i, r := range s.runes {
		if r == '\n' {
			starts = append(starts, i+1)
		}
	}
	return func(p syntax.Position) int {
		line := min(max(int(p.Line), 1), len(starts))
		return min(starts[line-1]+max(int(p.Col), 1)-1, len(s.runes))
	}
}

// readCode parses a node as an expression or a block.
func readCode(n source.Node, block bool) *Code {
	if block && n.IsList() {
		n.Failf("statements are not a list; write them one a line under a |, without dashes")
	}
	s := nodeSnippet(n)
	if n.Err() != nil {
		return nil
	}
	code, err := s.parse(block)
	n.Fail(err)
	return code
}

func readExpr(n source.Node) *Code  { return readCode(n, false) }
func readBlock(n source.Node) *Code { return readCode(n, true) }

// readBody parses a function's body, which is one expression or a block.
func readBody(n source.Node) *Code {
	s := nodeSnippet(n)
	if n.Err() != nil {
		return nil
	}
	// Statements are tried first: two lines may also happen to read as one expression.
	code, err := s.parse(true)
	if err == nil {
		if only, ok := code.Block[0].(*syntax.ExprStmt); ok && len(code.Block) == 1 {
			code.Expr, code.Block = only.X, nil
		}
		return code
	}
	if code, exprErr := s.parse(false); exprErr == nil {
		return code
	}
	n.Fail(err)
	return nil
}

// constant returns code that stands for the scalar n but is spelt as expr.
func constant(n source.Node, expr syntax.Expr) *Code {
	at := n.Pos()
	return &Code{Text: n.Text(), Expr: expr, At: func(syntax.Position) source.Pos { return at }}
}

// readTextLiteral reads a scalar as a string literal.
func readTextLiteral(n source.Node) *Code {
	return constant(n, &syntax.Literal{Token: syntax.STRING, Raw: strconv.Quote(n.Text()), Value: n.Text()})
}
