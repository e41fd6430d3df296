// Package statcheck is the statistical kit of the project's tests. Each check
// allows four standard errors, so right code fails one seed in about 16,000.
//
// A check returns a Result. Require it to hold, or Refute it to show that the
// check notices a planted fault:
//
//	statcheck.Proportion(wins, trials, 0.5).Require(t, "fair contest")
//	statcheck.Proportion(riggedWins, trials, 0.5).Refute(t, "rigged contest")
package statcheck

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Limit is the number of standard errors that a check allows.
const Limit = 4

// Result is the outcome of a check.
type Result struct {
	// Z is the distance from expectation in standard errors. It is NaN if
	// the data cannot decide, which neither Require nor Refute accepts.
	Z      float64
	detail string
}

// OK reports whether the data agree with expectation.
func (r Result) OK() bool { return math.Abs(r.Z) <= Limit }

// String gives what was seen and what was expected.
func (r Result) String() string { return fmt.Sprintf("%s (z = %.2f)", r.detail, r.Z) }

// Require fails the test unless the data agree with expectation.
func (r Result) Require(t testing.TB, what string) {
	t.Helper()
	if !r.OK() {
		t.Errorf("%s: %v", what, r)
	}
}

// Refute fails the test unless the data disagree with expectation.
func (r Result) Refute(t testing.TB, what string) {
	t.Helper()
	if r.OK() || math.IsNaN(r.Z) {
		t.Errorf("%s went unnoticed: %v", what, r)
	}
}

// Near checks an estimate whose standard error is known.
func Near(got, want, standardError float64) Result {
	r := Result{detail: fmt.Sprintf("got %.6g, want %.6g with standard error %.3g", got, want, standardError)}
	if got != want {
		r.Z = (got - want) / standardError
	}
	return r
}

// Summary describes a sample: its mean, standard deviation and size.
type Summary struct {
	Mean, SD float64
	N        int
}

// Summarize describes a sample of independent values.
func Summarize(sample []float64) Summary {
	mean, sd := stat.MeanStdDev(sample, nil)
	return Summary{mean, sd, len(sample)}
}

// StandardError returns the standard error of the mean.
func (s Summary) StandardError() float64 { return s.SD / math.Sqrt(float64(s.N)) }

// Mean checks the mean of a sample of independent values.
func Mean(sample []float64, want float64) Result {
	s := Summarize(sample)
	return Near(s.Mean, want, s.StandardError())
}

// SameMean checks that two independent samples have one mean (Welch's test).
func SameMean(a, b Summary) Result {
	return Near(a.Mean, b.Mean, math.Hypot(a.StandardError(), b.StandardError()))
}

// Proportion checks the share of independent trials that were hits.
func Proportion(hits, trials int, want float64) Result {
	n := float64(trials)
	return Near(float64(hits)/n, want, math.Sqrt(want*(1-want)/n))
}

// Shares checks counts against expected shares, one for each, by chi-square.
// The shares are scaled to sum to 1. Classes that expect fewer than five are
// pooled, and any count in a class with no share fails.
func Shares(counts []int, shares []float64) Result {
	if len(counts) != len(shares) {
		return Result{math.NaN(), fmt.Sprintf("%d counts for %d shares", len(counts), len(shares))}
	}
	var total, whole float64
	for i, count := range counts {
		if count > 0 && shares[i] == 0 {
			return Result{math.Inf(1), fmt.Sprintf("got %d in impossible class %d", count, i)}
		}
		total += float64(count)
		whole += shares[i]
	}
	seen, expected := []float64{0}, []float64{0}
	for i, count := range counts {
		if expected[len(expected)-1] >= 5 {
			seen, expected = append(seen, 0), append(expected, 0)
		}
		seen[len(seen)-1] += float64(count)
		expected[len(expected)-1] += total * shares[i] / whole
	}
	if last := len(seen) - 1; last > 0 && expected[last] < 5 {
		seen[last-1] += seen[last]
		expected[last-1] += expected[last]
		seen, expected = seen[:last], expected[:last]
	}
	return chiSquare(stat.ChiSquare(seen, expected), len(seen)-1, fmt.Sprintf("got %.0f, want %.1f", seen, expected))
}

// SameShares checks by chi-square that two sets of counts, over the same
// classes, come from one distribution.
func SameShares(a, b []int) Result {
	detail := fmt.Sprintf("got %d and %d", a, b)
	if len(a) != len(b) {
		return Result{math.NaN(), detail}
	}
	var totalA, totalB, sum float64
	for i := range a {
		totalA += float64(a[i])
		totalB += float64(b[i])
	}
	classes := 0
	for i := range a {
		if both := a[i] + b[i]; both > 0 {
			gap := float64(a[i])*totalB - float64(b[i])*totalA
			sum += gap * gap / (totalA * totalB * float64(both))
			classes++
		}
	}
	return chiSquare(sum, classes-1, detail)
}

// chiSquare states a statistic as the normal deviate that is as unlikely.
func chiSquare(statistic float64, freedom int, detail string) Result {
	if freedom < 1 || math.IsNaN(statistic) {
		return Result{math.NaN(), detail + ": too little data"}
	}
	p := distuv.ChiSquared{K: float64(freedom)}.Survival(statistic)
	return Result{-distuv.UnitNormal.Quantile(p / 2), detail}
}
