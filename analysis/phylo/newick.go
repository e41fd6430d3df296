package phylo

import (
	"bufio"
	"io"
	"strconv"
)

// WriteNewick writes the tree with each node labelled by its ID and branches
// in ticks. A forest is written as one tree a line, unless joined is set: then
// a synthetic node named root, at tick 0, is the parent of every root.
func (t Tree) WriteNewick(w io.Writer, joined bool) error {
	// The synthetic root is node len(t), whether or not it is written.
	top := len(t)
	firstChild, sibling := make([]int, top+1), make([]int, top)
	for i := range firstChild {
		firstChild[i] = -1
	}
	parent := func(i int) int {
		if t[i].Parent < 0 {
			return top
		}
		return t[i].Parent
	}
	for i := top - 1; i >= 0; i-- {
		sibling[i], firstChild[parent(i)] = firstChild[parent(i)], i
	}

	out := bufio.NewWriter(w)
	write := func(s string) { _, _ = out.WriteString(s) } // Flush reports the first error
	if joined && top > 0 {
		write("(")
	}
	for i, descend := firstChild[top], true; i >= 0 && i != top; {
		for descend && firstChild[i] >= 0 {
			write("(")
			i = firstChild[i]
		}
		write(strconv.Itoa(t[i].ID))
		p := parent(i)
		switch {
		case p != top:
			write(":" + strconv.FormatFloat(t[i].Origin-t[p].Origin, 'f', -1, 64))
		case joined:
			write(":" + strconv.FormatFloat(t[i].Origin, 'f', -1, 64))
		}
		descend = sibling[i] >= 0
		switch {
		case p == top && !joined:
			write(";\n")
		case descend:
			write(",")
		default:
			write(")")
		}
		if descend {
			i = sibling[i]
		} else {
			i = p
		}
	}
	if joined {
		write("root;\n")
	}
	return out.Flush()
}
