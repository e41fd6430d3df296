package alife_test

import "testing"

func TestAnEditorMakesEquipsAndPlacesAnEntity(t *testing.T) {
	before := ran(t, `
world: {width: 9, height: 9, attributes: {announced: 0}}
influences: {blessed: {modify: {power: power + 1}}}
types:
  knight: {mana: 4, attributes: {power: 3d6}, contains: [{type: coin, count: 2}]}
  coin: {}
rules: [{for: knight, event: created, do: announced += 1}]`, 2)
	after := edited(t, before, "k = spawn(knight); k.power = 20; k.gain(blessed); k.move_to(3, 4)")
	expect(t, after, facts{
		"tick": 2, "announced": 1, "entity(0).power": 21, "entity(0).mana": 4, "len(entity(0).contents())": 2,
		"all([c.x == 3 and c.y == 4 for c in every(coin)])": 1,
	})
	expect(t, before, facts{"len(every(knight))": 0})
}
