// Package shell owns the quoting of words in the commands that Picoworld prints or submits.
package shell

import "strings"

// Plain reports whether no shell, and not sbatch, gives any character of a word a meaning.
func Plain(word string) bool {
	return word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%") == ""
}

// Quote returns a word as a POSIX shell must be given it.
func Quote(word string) string {
	if Plain(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
