package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func testExec() *Exec {
	x := &Exec{run: &run{batch: DefaultBatch}}
	x.prepare()
	return x
}

// Lengths either side of a byte and a word, at every density, reach each loop and each tail.
func TestMasksAndSiftingAgreeWithAPlainFilter(t *testing.T) {
	rng, x := rand.New(rand.NewPCG(1, 2)), testExec()
	for n := 1; n < 200; n++ {
		for _, limit := range []int64{0, 3, 20, 50, 90, 100} {
			wholes, floats, dense, gappy := make([]int64, n), make([]float64, n), make([]int32, n), make([]int32, n)
			for i := range n {
				wholes[i], dense[i], gappy[i] = rng.Int64N(100), int32(1000+i), int32(3*i)+rng.Int32N(3)
				floats[i] = float64(wholes[i] + 1)
			}
			m, same := x.mask(n), x.mask(n)
			below(m, wholes, uint64(limit))
			one := math.Float64bits(1)
			if between(same, floats, one, math.Float64bits(float64(limit+1))-one); !slices.Equal(m, same) {
				t.Fatalf("%d values below %d: %x as whole numbers, %x as floats", n, limit, m, same)
			}
			for _, items := range [][]int32{dense, gappy} {
				var want []int32
				for i, item := range items {
					if wholes[i] < limit {
						want = append(want, item)
					}
				}
				if got := x.sift(m, m.count(), items, consecutive(items)); !slices.Equal(got, want) {
					t.Fatalf("%d values below %d: sifted %v, want %v", n, limit, got, want)
				}
			}
			x.release(mark{})
		}
	}
}

func TestTheLowestScoreWinsAndRanksBreakTies(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	pool := []float64{math.Inf(-1), -2, -1, math.Copysign(0, -1), 0, 1, 2, math.Inf(1), math.NaN(), -math.NaN()}
	for range 2000 {
		n := 1 + rng.IntN(5)
		rows, ranks, values, want := make([]int32, n), make([]uint64, n), make([]float64, n), int32(-1)
		for j := range rows {
			rows[j], ranks[j], values[j] = int32(j), rng.Uint64(), pool[rng.IntN(len(pool))]
			if v := values[j]; !math.IsNaN(v) && (want < 0 || v < values[want] || v == values[want] && ranks[j] < ranks[want]) {
				want = rows[j]
			}
		}
		got := []int32{-1}
		if keepLowest(got, []uint64{math.MaxUint64}, []uint64{math.MaxUint64}, make([]int32, n), rows, ranks, values); got[0] != want {
			t.Fatalf("of %v ranked %v: chose %d, want %d", values, ranks, got[0], want)
		}
	}
}
