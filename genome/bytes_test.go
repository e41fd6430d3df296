package genome_test

import (
	"runtime"
	"testing"

	"github.com/picoworld/picoworld/genome"
)

func heapBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestBytesIsCloseToTheMemoryTaken(t *testing.T) {
	for _, genes := range []int{2, 40, 500} {
		for _, rates := range []genome.Rates{{Point: 1}, {Duplicate: 1}} {
			g, err := genome.New(genome.Spec{Modules: []genome.Module{{Name: "m", Max: 1, Genes: genes}}})
			if err != nil {
				t.Fatal(err)
			}
			parent, children := g.Random(1), make([]*genome.Genotype, 100_000/genes)
			before, counted := heapBytes(), 0
			for i := range children {
				children[i] = parent.Bud(rates, uint64(i))
				counted += children[i].Bytes(parent)
			}
			if ratio := (heapBytes() - before) / float64(counted); ratio < 0.75 || ratio > 1.25 {
				t.Errorf("%d genes, %+v: they take %.2f times what is counted", genes, rates, ratio)
			}
			if children[0].Bytes(children[0]) != 0 {
				t.Error("a genotype counts beside itself")
			}
		}
	}
}
