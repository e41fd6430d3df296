// Package stats holds the statistics that a sweep needs and gonum lacks:
// bootstrap intervals, rank tests, survival curves, Sobol indices and Morris
// effects. It works on plain slices and knows nothing of results folders.
//
// NaN stands for a missing value, in arguments and in results. Intervals are
// at 95%. Resampling is seeded, so the same data give the same interval.
package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	z95       = 1.959963984540054
	resamples = 2000
	// Above this many values the bootstrap distribution of a mean is replaced
	// by its normal limit, which costs one pass instead of 2,000.
	largestBootstrap = 1000
)

// Summary describes a sample. Low and High bound its mean. They and SD are NaN
// for fewer than two values.
type Summary struct {
	N                int
	Mean, Median, SD float64
	Low, High        float64
}

// Summarize describes the values that are not NaN. The interval is the
// percentile bootstrap's (Efron and Tibshirani, 1993).
func Summarize(values []float64) Summary {
	x := present(values)
	nan := math.NaN()
	s := Summary{N: len(x), Mean: nan, Median: nan, SD: nan, Low: nan, High: nan}
	if s.N == 0 {
		return s
	}
	slices.Sort(x)
	s.Mean, s.Median = stat.Mean(x, nil), quantile(x, 0.5)
	n := float64(s.N)
	switch {
	case s.N == 1:
	case x[0] == x[s.N-1]:
		s.Mean, s.SD, s.Low, s.High = x[0], 0, x[0], x[0]
	case s.N > largestBootstrap:
		s.SD = stat.StdDev(x, nil)
		half := z95 * s.SD * math.Sqrt(n-1) / n
		s.Low, s.High = s.Mean-half, s.Mean+half
	default:
		s.SD = stat.StdDev(x, nil)
		s.Low, s.High = bootstrapMean(x)
	}
	return s
}

func bootstrapMean(x []float64) (low, high float64) {
	var src rand.PCG
	src.Seed(1, 1)
	n := uint64(len(x))
	means := make([]float64, resamples)
	for r := range means {
		sum := 0.0
		for left := len(x); left > 0; left -= 2 {
			bits := src.Uint64() // each half picks one value
			sum += x[(bits>>32)*n>>32]
			if left > 1 {
				sum += x[(bits&math.MaxUint32)*n>>32]
			}
		}
		means[r] = sum / float64(n)
	}
	slices.Sort(means)
	return quantile(means, 0.025), quantile(means, 0.975)
}

// quantile interpolates between the order statistics of sorted, as NumPy and R do.
func quantile(sorted []float64, p float64) float64 {
	at := p * float64(len(sorted)-1)
	i := int(at)
	if i+1 == len(sorted) {
		return sorted[i]
	}
	return sorted[i] + (at-float64(i))*(sorted[i+1]-sorted[i])
}

// present returns a copy of values without the NaNs.
func present(values []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(values), math.IsNaN)
}

// completePairs returns copies of x and y without the pairs that hold a NaN.
func completePairs(x, y []float64) (a, b []float64) {
	for i := range x {
		if !math.IsNaN(x[i]) && !math.IsNaN(y[i]) {
			a, b = append(a, x[i]), append(b, y[i])
		}
	}
	return a, b
}

// Moments accumulates a mean, a spread and a range in constant memory, by
// Welford's method. The zero value has seen nothing.
type Moments struct {
	N             int
	Min, Max      float64
	mean, squares float64
}

// Add takes in x, unless it is NaN.
func (m *Moments) Add(x float64) {
	if math.IsNaN(x) {
		return
	}
	if m.N == 0 {
		m.Min, m.Max = x, x
	}
	m.N++
	m.Min, m.Max = min(m.Min, x), max(m.Max, x)
	d := x - m.mean
	m.mean += d / float64(m.N)
	m.squares += d * (x - m.mean)
}

// Mean is NaN until a value has been added.
func (m *Moments) Mean() float64 {
	if m.N == 0 {
		return math.NaN()
	}
	return m.mean
}

// SD is the sample standard deviation: NaN until two values have been added.
func (m *Moments) SD() float64 {
	if m.N < 2 {
		return math.NaN()
	}
	return math.Sqrt(m.squares / float64(m.N-1))
}

// Shannon returns the entropy, in bits, of the shares that counts make up:
// NaN if they sum to zero.
func Shannon(counts []int) float64 {
	total := 0
	for _, c := range counts {
		total += c
	}
	if total == 0 {
		return math.NaN()
	}
	bits := 0.0
	for _, c := range slices.Sorted(slices.Values(counts)) { // one order, one rounding
		if c > 0 {
			bits += float64(c) * math.Log2(float64(total)/float64(c))
		}
	}
	return bits / float64(total)
}

// Selection returns the selection differential on a trait, which is its
// covariance with relative fitness (Price, 1970), and the intensity, which is
// the differential in standard deviations of the trait. Both are NaN if nobody
// has any fitness; the intensity is also NaN if the trait does not vary.
func Selection(trait, fitness []float64) (differential, intensity float64) {
	z, w := completePairs(trait, fitness)
	if len(z) == 0 || slices.Max(w) == 0 {
		return math.NaN(), math.NaN()
	}
	if slices.Min(z) == slices.Max(z) {
		return 0, math.NaN()
	}
	mean, sd := stat.PopMeanStdDev(z, nil)
	differential = stat.Mean(z, w) - mean
	return differential, differential / sd
}
