package state

import (
	"math/rand/v2"
	"testing"
)

func TestTheDirectoryAgreesWithAMap(t *testing.T) {
	rng, want := rand.New(rand.NewPCG(1, 2)), map[int64]int32{}
	var d directory
	var living []int64
	d.clearIDs()
	for id := range int64(20_000) {
		d.Enter(id, int32(id))
		want[id], living = int32(id), append(living, id)
		// The young die most, so some outlive many laps of the slots.
		i := len(living) - 1 - int(float64(len(living))*rng.Float64()*rng.Float64()*rng.Float64())
		if other := living[i]; rng.IntN(20) > 0 {
			d.strike(other)
			delete(want, other)
			living = append(living[:i], living[i+1:]...)
		} else {
			want[other] = rng.Int32N(1000)
			d.moved(other, want[other])
		}
	}
	if len(d.elders) == 0 {
		t.Error("nobody outlived a lap")
	}
	for id := int64(-2); id < 30_000; id++ {
		row, there := want[id]
		if !there {
			row = -1
		}
		if got := d.Find(id); got != row {
			t.Fatalf("id %d is at row %d, want %d", id, got, row)
		}
	}
}
