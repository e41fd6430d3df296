package compile

import (
	"fmt"
	"slices"

	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/source"
)

// passage is a birth or a change of type that names the new type.
type passage struct {
	from  state.TypeSet
	to    *entityType
	birth bool
	at    source.Pos
}

// notePassage notes a verb that makes an entity from its actor, if argument i names the type.
func (c *call) notePassage(i int, birth bool) {
	if _, named := c.args[i].known(); named {
		c.passages = append(c.passages, passage{c.actor.types.And(c.everyType), c.typeOf(c.args[i]), birth, c.at})
	}
}

// checkHeredity refuses a life cycle that leaves a genome and comes back to it.
// Every generation would get random genes, which looks like a lack of selection.
// A model that calls copy_genes hands genes on by itself, and an edit or an
// intervention is no part of the life cycle.
func (c *compiler) checkHeredity() {
	if c.copiesGenes || c.opts.Edit != nil || len(c.opts.Interventions) > 0 {
		return
	}
	for _, g := range c.genomes {
		bearers := g.bearers.types
		leaving := slices.DeleteFunc(slices.Clone(c.passages), func(p passage) bool {
			return p.to.genome == g || p.from.Empty() || !p.from.Not(bearers).Empty()
		})
		if len(leaving) == 0 {
			continue
		}
		returning := c.returningTo(bearers)
		for _, p := range leaving {
			if returning.Has(p.to.number) {
				refuse(p.at, fmt.Sprintf("%s does not have the genome %s, so it loses its genes here and gets random ones when it changes type again; "+
					"give it `genome: %[2]s`, or if nothing should be inherited, make the later entity with spawn", p.to.Name.Text, g.Name.Text))
			}
		}
	}
}

// returningTo returns the other types that can become one of some, in any number of changes.
func (c *compiler) returningTo(goal state.TypeSet) (found state.TypeSet) {
	for before := goal; found != before; {
		before = found
		for _, p := range c.passages {
			if !p.birth && p.from.And(goal).Empty() && (goal.Has(p.to.number) || found.Has(p.to.number)) {
				found = found.Or(p.from)
			}
		}
	}
	return found
}
