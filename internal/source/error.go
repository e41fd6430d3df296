// Package source reads the YAML files that users write, and reports what is
// wrong with them by file, line and column.
package source

import (
	"fmt"
	"slices"
	"strings"
)

// File is a named text, in UTF-8 with Unix line ends.
type File struct {
	Name string
	Text string
}

// Pos is a place in a file. Lines and columns count characters from 1. The
// zero Pos is nowhere.
type Pos struct {
	File         *File
	Line, Column int
}

func (p Pos) String() string {
	if p.File == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d:%d", p.File.Name, p.Line, p.Column)
}

// Text returns the line that p is on.
func (p Pos) Text() string {
	if p.File == nil {
		return ""
	}
	n := 0
	for line := range strings.Lines(p.File.Text) {
		if n++; n == p.Line {
			return strings.TrimRight(line, "\n")
		}
	}
	return ""
}

// Errorf returns a fault at p. The message should say what to do about it.
func (p Pos) Errorf(format string, args ...any) *Error {
	return &Error{Pos: p, Message: fmt.Sprintf(format, args...)}
}

// Error is a fault in what a user wrote.
type Error struct {
	Pos     Pos
	Message string
}

// Error gives the place and the message, then the line with the place marked.
func (e *Error) Error() string {
	if e.Pos.File == nil {
		return e.Message
	}
	head := e.Pos.String() + ": " + e.Message
	line, column := []rune(strings.ReplaceAll(e.Pos.Text(), "\t", " ")), max(e.Pos.Column-1, 0)
	if len(line) == 0 {
		return head
	}
	const reach = 100 // characters shown on either side of the mark
	column = min(column, len(line))
	from := max(column-reach, 0)
	line = line[from:min(column+reach, len(line))]
	return head + "\n    " + string(line) + "\n    " + strings.Repeat(" ", column-from) + "^"
}

// Cycle returns the fault of a step at p that leads back into a path, or nil if
// it does not. What names the steps, in the plural.
func (p Pos) Cycle(what string, path []string, step, remedy string) *Error {
	i := slices.Index(path, step)
	if i < 0 {
		return nil
	}
	return p.Errorf("there is a cycle of %s: %s → %s; %s", what, strings.Join(path[i:], " → "), step, remedy)
}
