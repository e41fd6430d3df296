package statcheck

import (
	"math"
	"testing"
)

func TestChecksAgainstWorkedValues(t *testing.T) {
	for name, c := range map[string]struct {
		got  Result
		want float64
	}{
		"mean":              {Mean([]float64{1, 2, 3}, 1), math.Sqrt(3)},
		"constant":          {Mean([]float64{2, 2}, 2), 0},
		"proportion":        {Proportion(75, 100, 0.5), 5},
		"two means":         {SameMean(Summary{10, 6, 4}, Summary{0, 12, 9}), 2},
		"shares":            {Shares([]int{60, 40}, []float64{1, 1}), 2},
		"pooled shares":     {Shares([]int{3, 57, 39, 1}, []float64{1, 49, 49, 1}), 2},
		"two sets of count": {SameShares([]int{60, 0, 40}, []int{40, 0, 60}), math.Sqrt(8)},
	} {
		if !(math.Abs(c.got.Z-c.want) < 1e-6) || c.got.OK() != (c.want <= Limit) {
			t.Errorf("%s: %v, want z = %v", name, c.got, c.want)
		}
	}
}

// failures counts what would have failed a test.
type failures struct {
	testing.TB
	n int
}

func (f *failures) Errorf(string, ...any) { f.n++ }

func TestRequireAndRefute(t *testing.T) {
	for name, c := range map[string]struct {
		result          Result
		require, refute int
	}{
		"agrees":       {Proportion(50, 100, 0.5), 0, 1},
		"disagrees":    {Proportion(90, 100, 0.5), 1, 0},
		"impossible":   {Shares([]int{50, 50, 1}, []float64{1, 1, 0}), 1, 0},
		"no trials":    {Proportion(0, 0, 0.5), 1, 1},
		"no sample":    {Mean(nil, 0), 1, 1},
		"no counts":    {Shares([]int{0, 0}, []float64{1, 1}), 1, 1},
		"one is empty": {SameShares([]int{0, 0}, []int{5, 5}), 1, 1},
	} {
		require, refute := &failures{TB: t}, &failures{TB: t}
		c.result.Require(require, name)
		c.result.Refute(refute, name)
		if require.n != c.require || refute.n != c.refute {
			t.Errorf("%s: Require failed %d times and Refute %d, want %d and %d", name, require.n, refute.n, c.require, c.refute)
		}
	}
}
