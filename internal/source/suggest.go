package source

import "strings"

// Suggest returns "; did you mean X?" for the known name nearest to name, or
// "" if none is near. Of equally near names it takes the first.
func Suggest(name string, known []string) string {
	const longest = 64 // nobody mistypes a longer name, and distance is quadratic
	typed := []rune(strings.ToLower(name))
	if len(typed) > longest {
		return ""
	}
	best, least := "", (len(typed)+1)/3+1
	for _, k := range known {
		meant := []rune(strings.ToLower(k))
		if k == name || max(len(meant)-len(typed), len(typed)-len(meant)) >= least {
			continue
		}
		if d := editDistance(typed, meant); d < least {
			best, least = k, d
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}

// editDistance counts insertions, deletions, substitutions and swaps of neighbours.
func editDistance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			d := old[j]
			if a[i] != b[j] {
				d = min(d, old[j+1], row[j]) + 1
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				d = min(d, older[j-1]+1)
			}
			row[j+1] = d
		}
	}
	return row[len(b)]
}
