package source

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// MaxInt is the largest whole number that is read. Doubles, and so R and
// JavaScript, hold every integer up to it exactly.
const MaxInt = 1<<53 - 1

var (
	decimal      = regexp.MustCompile(`^[+-]?(\d+(_\d+)*(\.(\d+(_\d+)*)?)?|\.\d+(_\d+)*)([eE][+-]?\d+)?$`)
	separated    = regexp.MustCompile(`^[+-]?[\d.]*\d([,' \x{a0}\x{202f}’]\d[\d.]*)+([eE][+-]?\d+)?$`)
	percentage   = regexp.MustCompile(`^[+-]?[\d.]+ ?%$`)
	plainNumeral = strings.NewReplacer("_", "", "−", "-")
)

// LooksNumeric reports whether text was meant as a number, even one that
// ParseNumber refuses, such as 0,5 or 40%.
func LooksNumeric(text string) bool {
	text = trimNumber(text)
	return decimal.MatchString(text) || separated.MatchString(text) || percentage.MatchString(text)
}

func trimNumber(text string) string {
	return strings.Replace(strings.TrimSpace(text), "−", "-", 1)
}

// ParseNumber reads a finite decimal number as people type it: 010 is ten,
// and 1e6, 1_000 and .5 are taken. It never returns a negative zero.
func ParseNumber(text string) (float64, error) {
	switch trimmed := trimNumber(text); {
	case separated.MatchString(trimmed):
		return 0, fmt.Errorf("%.40q is not a number; write decimals with a point (0.5), and thousands as 1000 or 1_000", text)
	case percentage.MatchString(trimmed):
		return 0, fmt.Errorf("%.40q is not a number; write a fraction, such as 0.25 for 25%%", text)
	case !decimal.MatchString(trimmed):
		return 0, fmt.Errorf("%.40q is not a number; write one such as 12, 0.5 or 1e6", text)
	}
	x, err := strconv.ParseFloat(plainNumeral.Replace(strings.TrimSpace(text)), 64)
	if err != nil {
		return 0, fmt.Errorf("%.40q is too large; numbers reach about 1e308", text)
	}
	if x == 0 {
		return 0, nil
	}
	return x, nil
}

// ParseInt reads a whole number of at most MaxInt in size, in any spelling
// that ParseNumber takes. It never rounds.
func ParseInt(text string) (int64, error) {
	x, err := ParseNumber(text)
	if err != nil {
		return 0, err
	}
	if x > MaxInt || x < -MaxInt {
		return 0, fmt.Errorf("%.40q is too large; whole numbers reach %d", text, int64(MaxInt))
	}
	const longest, precision = 64, 256 // digits, and bits enough to see a fraction that a double drops
	if len(text) > longest {
		return 0, fmt.Errorf("%.40q… has too many digits for a whole number", text)
	}
	exact, _, err := big.ParseFloat(plainNumeral.Replace(strings.TrimSpace(text)), 10, precision, big.ToNearestEven)
	if err != nil || !exact.IsInt() {
		return 0, fmt.Errorf("%.40q is not a whole number", text)
	}
	return int64(x), nil
}

// ParseBool reads true or false in any case. Yes and no are only text.
func ParseBool(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true":
		return true, nil
	case "false":
		return false, nil
	}
	return false, fmt.Errorf("write true or false, not %.40q", text)
}
