package alife_test

import (
	"testing"

	"github.com/picoworld/picoworld/alife"
)

const mostInACell = "max([len(c.around(agent, 0)) for c in every(ground)])"

func TestFoundersThatClaimTheirPlaceHaveACellEach(t *testing.T) {
	const model = `
world: {width: 400, height: 200}
ground: {attributes: {blocked: x < 1}}
types:
  agent: {place: claim(every(ground))}
  red: {parent: agent, count: 70000}
  blue: {parent: agent, count: 9700}
rules: [{for: world, do: "for _ in range(100): spawn(blue)"}]`
	w := ran(t, model, 1)
	expect(t, w, facts{mostInACell: 1, "len(every(agent))": 79800, "min([o.here.x for o in every(agent)])": 1.5})
	other := must(programOf(t, model, alife.Options{Batch: 100, Threads: 3}).NewWorld(1))(t)
	if advance(t, other, 1).Digest() != w.Digest() {
		t.Error("the batch size or threads change where founders go")
	}
	failsSaying(t, "world: {width: 3}\ntypes: {agent: {count: 4, place: claim(every(ground))}}", "no cell of this set is left")
}

func TestAClaimedPlaceIsAmongTheCellsGiven(t *testing.T) {
	expect(t, ran(t, `
world: {width: 10, height: 10}
types:
  agent:
    count: 20
    place: claim([c for c in every(ground) if c.x > side and not c.around(agent, 0)])
    attributes: {side: 8, home: here}
  box: {count: 10, place: claim(every(ground)), contains: [agent]}`, 0), facts{
		mostInACell: 1, "len([o for o in every(agent) if o.x > 8 and o.home == o.here])": 20,
		"len([o for o in every(agent) if o.container and o.here == o.container.here])": 10,
	})
}

func TestAPlaceThatLooksForFellowFoundersIsRefused(t *testing.T) {
	const model = `
world: {width: 9}
functions:
  vacant(c): not c.around(agent, 0)
types:
  tree: {count: 1}
  agent:
    count: 5
    attributes:
      home: pick([c for c in every(ground) if vacant(c)])
    place: `
	for _, place := range []string{
		"pick([c for c in every(ground) if len(c.around(agent, 0)) == 0])", "pick([c for c in every(ground) if vacant(c)])", "home",
		"claim(every(tree))", "claim(every(ground)) or here",
	} {
		failsSaying(t, model+place, "`place: claim(every(ground))` gives each founder a vacant cell")
	}
	expect(t, ran(t, model+"pick(every(tree))", 0), facts{mostInACell: 5})
}
