package alife

import (
	"math"
	"slices"

	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/genome"
)

func individualsSchema(p *Program) table.Schema {
	specs := []string{
		"tick", "id", "type text", "parent int?", "other_parent int?", "generation", "born int?",
		"x float", "y float", "z float", "mana float", "offspring int?", "genotype text?",
	}
	for _, trait := range p.compiled.Traits {
		specs = append(specs, trait.Name+" float?")
	}
	return schemaOf(specs...)
}

// spelling returns a function that gives genotypes as text, spelling a shared one once.
func spelling() func(*genome.Genotype) string {
	texts := map[*genome.Genotype]string{nil: ""}
	return func(g *genome.Genotype) string {
		text, seen := texts[g]
		if !seen {
			text = g.String()
			texts[g] = text
		}
		return text
	}
}

func (w *World) genotype(row int32) *genome.Genotype {
	if !w.state.Genes[state.Own] {
		return nil
	}
	return w.state.Genotype[state.Own][row]
}

func (w *World) mana(row int32) float64 {
	return float64(w.state.Tables[state.Entities].Held[0][row]) / state.Unit
}

func (w *World) recordIndividuals(rows *table.Rows) error {
	s, spell, traits := w.state, spelling(), w.program.compiled.Traits
	values := make([][]float64, len(traits))
	for t, h := range s.Herds {
		for i := range traits {
			values[i] = slices.Clone(w.traitOf(&traits[i], t))
		}
		for row := h.Start; row < h.Start+h.Size; row++ {
			kept := func(column state.Special) int64 {
				if v := s.Kept(column)[row]; !math.IsNaN(v) {
					return int64(v)
				}
				return table.NullInt
			}
			x, y := s.Position(row)
			_, _, z := s.Grid.Split(s.Cell[row])
			w.row(rows).Int(s.ID[row]).Text(s.Types[t]).Int(kept(state.Parent)).Int(kept(state.OtherParent)).Int(int64(s.Generation[row])).Int(kept(state.Born))
			rows.Float(x).Float(y).Float(float64(z)).Float(w.mana(row)).Int(kept(state.Offspring)).Text(spell(w.genotype(row)))
			for _, trait := range values {
				if trait == nil {
					rows.Float(math.NaN())
				} else {
					rows.Float(trait[row-h.Start])
				}
			}
		}
	}
	return nil
}

func (w *World) recordFrames(rows *table.Rows) error {
	s := w.state
	for row := range s.Living {
		x, y := s.Position(row)
		w.row(rows).Int(s.ID[row]).Text(s.Types[s.Type[row]]).Float(x).Float(y).Float(w.mana(row))
	}
	return nil
}

func phylogenySchema(p *Program) table.Schema {
	specs := []string{"id", "ancestor_list text", "ancestor_id", "origin_time float", "destruction_time float", "extant bool", "entity", "type text", "generation", "genotype text?"}
	if p.compiled.Sexual {
		specs = slices.Delete(specs, 2, 3)
	}
	return schemaOf(specs...)
}

func (w *World) recordPhylogeny(rows *table.Rows) error {
	spell := spelling()
	for n := range w.state.Tree.Nodes() {
		if rows.Int(n.ID).Text(n.AncestorList()); !w.program.compiled.Sexual {
			rows.Int(n.AncestorID())
		}
		rows.Float(float64(n.Origin)).Float(n.DestructionTime()).Bool(n.Extant())
		rows.Int(n.Entity).Text(w.state.Types[n.Type]).Int(int64(n.Generation)).Text(spell(n.Genotype))
	}
	return nil
}
