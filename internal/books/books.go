// Package books finds each conserved quantity's ledger among the columns of series.
package books

import (
	"cmp"
	"slices"
	"strings"

	"github.com/picoworld/picoworld/alife/table"
)

// Book is a quantity, and the places of its four columns.
type Book struct {
	Quantity                  string
	Entities, Ground, In, Out int
}

// Find returns the books in a schema, mana's first.
func Find(schema table.Schema) (all []Book) {
	for i, f := range schema {
		stem, ok := strings.CutSuffix(f.Name, "entities")
		quantity, isLedger := strings.CutPrefix(stem, "ledger_")
		if !ok || !isLedger || f.Kind != table.Int {
			continue
		}
		b := Book{cmp.Or(strings.TrimSuffix(quantity, "_"), "mana"), i, schema.Index(stem + "ground"), schema.Index(stem + "in"), schema.Index(stem + "out")}
		if !slices.Contains([]int{b.Ground, b.In, b.Out}, -1) {
			all = append(all, b)
		}
	}
	return all
}
