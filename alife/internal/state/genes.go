package state

import "fmt"

// geneCount bounds the memory of genotypes whose genes are gained, lost or
// re-targeted. Weighing them all is dear, so it is done only when the new ones
// could have doubled the total or taken it past the limit. Whether a run fails
// therefore depends on its state alone, and not on when it was last weighed.
type geneCount struct {
	atMost  int64 // the last weight, and every genotype since
	weighAt int64 // 0 until the first weighing
}

// AddGenes counts the new genotypes that some rows have in a column.
func (w *World) AddGenes(column int, rows ...int32) error {
	c := &w.geneCount
	for i := 0; w.Rearranged && i < len(rows); i++ {
		if g := w.Genotype[column][rows[i]]; g != nil {
			c.atMost += int64(g.Bytes(nil))
		}
	}
	if c.atMost <= c.weighAt {
		return nil
	}
	c.atMost = w.weighGenes()
	if c.atMost > MaxBytes {
		return fmt.Errorf("the genotypes of the living would pass the limit of %d GiB; lower max_genes, or give the population something that limits births", MaxBytes>>30)
	}
	const perRow = 256 // so that a large population with few genotypes is weighed seldom
	c.weighAt = min(MaxBytes, 2*c.atMost+perRow*int64(w.Rows))
	w.Cover(&w.Genotypes, int(c.weighAt), 1)
	return nil
}

// weighGenes counts equal genotypes once, whether or not they share memory,
// because sharing does not survive a checkpoint.
func (w *World) weighGenes() (bytes int64) {
	seen := map[uint64]struct{}{}
	weigh := func(from, to int32) {
		for _, column := range [...]int{Own, Embryo} {
			for row := from; w.Genes[column] && row < to; row++ {
				if g := w.Genotype[column][row]; g != nil && w.Dead[row] == 0 {
					if _, counted := seen[g.Hash()]; !counted {
						seen[g.Hash()] = struct{}{}
						bytes += int64(g.Bytes(nil))
					}
				}
			}
		}
	}
	for _, h := range w.Herds {
		weigh(h.Start, h.Start+h.Size)
	}
	weigh(w.Nursery, w.Rows)
	return bytes
}
