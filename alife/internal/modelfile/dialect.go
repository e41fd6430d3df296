package modelfile

import (
	"errors"
	"slices"
	"strings"

	"go.starlark.net/syntax"
)

// This file refuses what Python and other languages have and ours lacks, and
// gives the spelling that works.

const unevenIndent = "this line's indentation matches nothing above it; line it up with its neighbours"

var keywords = strings.Fields(`False None True and as assert async await break class continue def del elif else
	except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield`)

// foreign maps tokens that never belong to their remedies.
var foreign = func() map[string]string {
	m := map[string]string{}
	for tokens, remedy := range map[string]string{
		"** **= ^ ^= ²":                  "use pow(x, 2)",
		"&& & &=":                        "write and",
		"|| | |=":                        "write or",
		"! ~":                            "write not x",
		"===":                            "write ==",
		"!== <> ≠":                       "write !=",
		"=> ≥":                           "write >=",
		"=< ≤":                           "write <=",
		"× ·":                            "write *",
		"÷":                              "write /",
		"<< >>":                          "multiply or divide by pow(2, n)",
		":=":                             "assign with = on a line of its own",
		"?":                              "write a if condition else b",
		"{":                              "blocks are indented after a colon, and lists are written in […]",
		"is":                             "write == (x == None), or x in community to test membership",
		"while":                          "every tick must end, so write for i in range(n), or let the rule run again next tick",
		"def":                            "declare it under functions:, as name(a, b): body",
		"import":                         "maths such as sqrt(x) is built in, and include: brings in other model files",
		"class":                          "declare it under types:",
		"global nonlocal":                "declare shared state under the attributes: of world:",
		"del":                            "use die() to remove an entity, or set an attribute to None",
		"try except finally":             "test first with if",
		"raise assert":                   "use stop: to end a run on a condition",
		"as async await with yield from": "it is a Python keyword, so it cannot be a name either",
	} {
		for t := range strings.FieldsSeq(tokens) {
			m[t] = remedy
		}
	}
	return m
}()

// checkTokens finds the foreign spellings that show in a token and its neighbours.
func checkTokens(tokens []token, block bool) error {
	get := func(i int) token {
		if i < 0 || i >= len(tokens) {
			return token{kind: lineEnd}
		}
		return tokens[i]
	}
	for i, t := range tokens {
		before, next := get(i-1), get(i+1)
		startsLine, tight := before.kind == lineEnd, next.kind != lineEnd && t.end == next.start
		switch {
		case t.is("is") && next.is("not"):
			return t.at.Errorf("`is not` is not part of the language; write != (x != None), or x not in community")
		case t.is("from") && startsLine && next.kind == word:
			return t.at.Errorf("import is not part of the language; %s", foreign["import"])
		case foreign[t.text] != "":
			return t.at.Errorf("`%s` is not part of the language; %s", t.text, foreign[t.text])
		case block && startsLine && (t.is("else") && next.is("if") || t.is("elseif", "elsif") && next.kind != symbol):
			return t.at.Errorf("write elif")
		case t.kind == word && tight && next.kind == quotation && !slices.Contains(keywords, t.text):
			return t.at.Errorf("text takes no prefix such as %.40s, and cannot be formatted; write plain text in quotes", t.text)
		case t.is("+", "-") && tight && next.is(t.text) && (block && startsLine || get(i+2).kind == lineEnd || get(i+2).is(")", ";")):
			return t.at.Errorf("%[1]s%[1]s is not part of the language; write x %[1]s= 1", t.text)
		case block && t.is("<") && tight && next.is("-") && get(i-2).kind == lineEnd && get(i+2).start > next.end:
			return t.at.Errorf("<- is not part of the language; assign with =")
		case startsLine && (t.is("//") || t.is("/") && next.is("*")):
			return t.at.Errorf("comments start with #")
		case t.is("lambda") && !(before.is("=") && get(i-2).is("key", "weight") && get(i-3).is(",", "(")):
			return t.at.Errorf("lambda may only follow key= or weight=; declare anything else under functions:")
		case t.is("%") && before.kind == numeral && (next.kind == lineEnd || next.is(")", ",", ":", "]", "*")):
			return before.at.Errorf("there are no percentages; write a fraction, such as 0.25 for 25%%")
		}
	}
	return nil
}

// explainSyntax restates the parser's error at the token that caused it.
func explainSyntax(err error, tokens []token, offset func(syntax.Position) int, block bool) error {
	var fault syntax.Error
	if !errors.As(err, &fault) {
		return err
	}
	says := func(part string) bool { return strings.Contains(fault.Msg, part) }
	reach := offset(fault.Pos) // most faults are reported just past their token
	if says("want primary") || says("without else") || says("got indent") || says("got outdent") || says("unindent") || says("input character") {
		reach++
	}
	i := max(slices.IndexFunc(append(slices.Clip(tokens), token{rewritten: reach}), func(t token) bool { return t.rewritten >= reach })-1, 0)
	t := tokens[i]
	switch {
	case says("excessive nesting"):
		return t.at.Errorf("this code nests too deep; split it up with locals or functions")
	case says("got indent") || says("unindent"):
		return t.at.Errorf(unevenIndent)
	case says("want indent"):
		return t.at.Errorf("the lines after a colon must be indented further; write pass if there is nothing to do")
	case says("does not associate"):
		return t.at.Errorf("comparisons cannot be chained; write 0 < x and x < 3")
	case says("without else"):
		return t.at.Errorf("this if needs an else, as in a if condition else b")
	case t.is("=") && block && !says("primary"), says("keyword argument"):
		return t.at.Errorf("= assigns, once and at the start of a statement; to compare, write ==")
	case t.is("=") && !says("primary"):
		return t.at.Errorf("this must be an expression, which cannot assign; to compare, write ==")
	case t.is("for") && i > 0 && tokens[i-1].kind != lineEnd && !tokens[i-1].is(":", ";"):
		return t.at.Errorf("a comprehension needs square brackets, as in sum([o.mana for o in near(sheep, 2)])")
	case says("want ':'") && (t.kind == lineEnd || says("end of file") || says("got newline")):
		return t.at.Errorf("this line needs a colon at its end")
	case t.is("elif", "else") && block && says("want primary"):
		return t.at.Errorf("this %s has no if before it; line it up with its if", t.text)
	case says("end of file") || says("got newline"):
		return t.at.Errorf("the code stops short here; finish it, or to go on over several lines, put it in parentheses")
	case !block && t.is("return", "if", "for", "pass", "+=", "-=", "*=", "/=", ";"):
		return t.at.Errorf("%s belongs in a rule's statements; this must be one expression, such as a if condition else b", t.text)
	case t.kind == quotation && !says("got "):
		return t.at.Errorf("%s; write a backslash as \\\\", fault.Msg)
	case i > 0 && t.kind == numeral && tokens[i-1].kind == numeral:
		return t.at.Errorf("two numbers stand side by side; write a number without spaces, or put an operator between them")
	case i > 0 && t.kind != symbol && (tokens[i-1].kind != symbol || tokens[i-1].is(")", "]")) && tokens[i-1].kind != lineEnd:
		return t.at.Errorf("%.40s cannot follow %.40s; an operator, a comma or a colon may be missing, and text goes in quotes", t.text, tokens[i-1].text)
	}
	return t.at.Errorf("%.40q is not expected here; remove it, or supply what should come before it", t.text)
}

// checkTree bounds the depth of parsed code and refuses bare tuples, which
// are mostly decimal commas. It also undoes loadStandIn.
func checkTree(code *Code) (err error) {
	depth := 0
	var root syntax.Node
	var bracketed syntax.Expr
	visit := func(n syntax.Node) bool {
		if n == nil {
			depth--
			return true
		}
		if err == nil && depth == maxCodeDepth {
			err = code.Pos(root).Errorf("this code nests or chains more than %d operations; split it up with locals or functions", maxCodeDepth)
		}
		if err != nil {
			return false
		}
		depth++
		switch n := n.(type) {
		case *syntax.Ident:
			if n.Name == loadStandIn {
				n.Name = "load"
			}
		case *syntax.ParenExpr:
			bracketed = n.X
		case *syntax.ForStmt:
			err = oneLoopName(code, n.Vars)
		case *syntax.ForClause:
			err = oneLoopName(code, n.Vars)
		case *syntax.TupleExpr:
			if n != bracketed && len(n.List) > 1 {
				err = code.Pos(n).Errorf("a comma makes several values of this; write decimals with a point (0.5), a list as [a, b], and one assignment a line")
			}
		}
		return true
	}
	if code.Expr != nil {
		root = code.Expr
		syntax.Walk(root, visit)
	}
	for _, root = range code.Block {
		syntax.Walk(root, visit)
	}
	return err
}

func oneLoopName(code *Code, names syntax.Expr) error {
	if _, several := names.(*syntax.TupleExpr); several {
		return code.Pos(names).Errorf("a loop takes one name, as in for o in near(sheep, 2); to number its rounds, add 1 to a local in each")
	}
	return nil
}
