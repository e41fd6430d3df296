package source

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// Lookalike says what to type in place of a character that word processors
// and web pages put for a plain one. For any other it returns "".
func Lookalike(r rune) string {
	switch {
	case strings.ContainsRune("“”„‘’‚«»", r):
		return fmt.Sprintf("%c is a curly quote; retype it as a straight one, \" or '", r)
	case strings.ContainsRune("–—−", r):
		return fmt.Sprintf("%c is a long dash; retype it as -", r)
	case r > unicode.MaxASCII && unicode.Is(unicode.Zs, r):
		return fmt.Sprintf("this is a no-break or other special space (%U); retype it as a plain space", r)
	case r != '\t' && r != '\n' && unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp):
		return fmt.Sprintf("there is an invisible character (%U) here; delete it", r)
	}
	return ""
}

// explain turns a YAML syntax error into a cause and a remedy.
func (d *document) explain(err error) *Error {
	var fault *yaml.LoadError
	if !errors.As(err, &fault) || fault.Mark.Line < 1 {
		return &Error{Message: fmt.Sprintf("%s is not YAML: %v", d.file.Name, err)}
	}
	at, context := d.place(fault.Mark), d.place(fault.ContextMark)
	line := d.lines[at.Line-1]
	says := func(part string) bool { return strings.Contains(fault.ContextMsg+": "+fault.Message, part) }
	indent := slices.IndexFunc(line, func(r rune) bool { return r != ' ' && r != '-' })
	if indent >= 0 && line[indent] == '\t' {
		return Pos{d.file, at.Line, indent + 1}.Errorf("YAML does not allow tabs for indentation; use spaces")
	}
	if i := slices.IndexFunc(line, func(r rune) bool { return Lookalike(r) != "" }); i >= 0 && !slices.Contains(line[:i], '#') {
		return Pos{d.file, at.Line, i + 1}.Errorf("%s", Lookalike(line[i]))
	}
	if strings.HasPrefix(string(line), "```") {
		return Pos{d.file, at.Line, 1}.Errorf("this is a Markdown fence; delete it and the one that pairs with it")
	}
	const quoteIt = "put the whole value in quotes, or on its own lines under a |"
	switch {
	case says("depth"):
		return at.Errorf("this is nested more than %d deep; flatten it", maxDepth)
	case says("mapping values are not allowed"):
		if before := string(line[:min(at.Column-1, len(line))]); !strings.Contains(before, ": ") {
			return at.Errorf("YAML did not expect a key here; check this line's indentation and that the line above has a space after its colon, or if this is code, put it under a |")
		}
		return at.Errorf("YAML reads this colon as the end of a key; %s", quoteIt)
	case says("quoted scalar") && (says("end of stream") || says("document indicator")):
		return context.Errorf("this quote is never closed")
	case says("escape"):
		return at.Errorf("inside double quotes a backslash starts an escape; use single quotes, or write \\\\")
	case says("flow") && context.Line != at.Line:
		return context.Errorf("this bracket is not closed, or a comma is missing before line %d", at.Line)
	case says("flow"):
		return at.Errorf("inside {…} or […] YAML expects a comma or the closing bracket here; put a value that has brackets, quotes or colons in quotes")
	case says("simple key"):
		return context.Errorf("this line is not a key and its value; write key: value, with a space after the colon, or indent it under the line above")
	case says("alias") || says("anchor"):
		return at.Errorf("YAML reads a leading * or & as a reference (%s); define the anchor first, or %s", fault.Message, quoteIt)
	case says("cannot start any token"):
		return at.Errorf("a YAML value cannot start with this character; %s", quoteIt)
	case says("block scalar"):
		return at.Errorf("nothing may follow | or > on its line; start the text on the next line, indented")
	case says("did not find expected") && at.Column-1 <= max(indent, 0):
		return at.Errorf("this line's indentation matches nothing above it; line it up with its neighbours")
	case says("did not find expected"):
		return at.Errorf("YAML takes the value to end before this; %s", quoteIt)
	}
	return at.Errorf("this is not YAML: %s", fault.Message)
}

// place keeps a mark, which may be at the end of the stream, inside the file.
func (d *document) place(m yaml.Mark) Pos {
	return Pos{d.file, min(max(m.Line, 1), len(d.lines)), max(m.Column, 1)}
}
