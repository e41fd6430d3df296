package alife_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/picoworld/picoworld/alife"
)

func TestSurroundingsComeFromContainerSectorOrWorld(t *testing.T) {
	const model = `
world: {width: 2}
attributes: {humidity: {value: 0.5, ambient: true}}
sectors: {areas: {fen: {polygon: [[0, 0], [1, 0], [1, 1], [0, 1]], attributes: {humidity: 0.7}}}}
types:
  book: {count: 2, place: "[id % 2 + 0.5, 0.5]"}
  shelf: {contains: [book]}
  library: {contains: [shelf], attributes: {humidity: {value: 0.1, ambient: true}}}
  kitchen: {contains: [book], attributes: {humidity: {value: 0.9, ambient: true}}}
  manor: {count: 1, place: [0.5, 0.5], contains: [library, kitchen]}
`
	w := ran(t, model, 0)
	expect(t, w, facts{
		"entity(0).humidity": 0.7, "entity(1).humidity": 0.5,
		"sum([b.humidity for b in every(book) if b.container in shelf])": 0.1, "sum([b.humidity for b in every(book) if b.container in kitchen])": 0.9,
	})
	expect(t, edited(t, w, "humidity = 0.2; put(entity(0), pick(every(shelf)))"), facts{"entity(0).humidity": 0.1, "entity(1).humidity": 0.2})
	failsSaying(t, model+"rules: [{for: book, do: humidity = 1}]", "surroundings")
	failsSaying(t, model+"  sponge: {attributes: {humidity: 1}}", "cannot redefine")
	failsSaying(t, model+"influences: {wet: {modify: {humidity: 1}}}", "surroundings")
}

const cartModel = `
world: {width: 20, height: 20, layers: 2}
types:
  cart: {count: 1, place: [5, 5], contains: [{type: chest, at: [1, 0]}]}
  chest: {contains: [{type: gem, count: 2, at: [0, 2]}]}
  gem: {attributes: {carats: "uniform(1, 2)"}}`

func TestContentsMoveWithTheirContainer(t *testing.T) {
	w := edited(t, ran(t, cartModel, 0), "entity(0).move(3, 4, 1); entity(2).move(5, 5)")
	expect(t, w, facts{"entity(1).x": 9, "entity(1).y": 9, "entity(2).x": 9, "entity(2).y": 11, "entity(2).z": 1, "len(cell(9, 11, 1).around(gem, 0))": 2})
	expect(t, edited(t, w, "put(entity(0), entity(2)); put(entity(0), entity(0))"), facts{"entity(0).container == None": 1})
	expect(t, edited(t, w, "entity(1).die(); entity(0).move(1, 1)"), facts{"entity(2).container == None": 1, "entity(2).x": 9, "len(entity(0).contents())": 0})
}

func TestTwoThingsCannotSwallowEachOtherAtOnce(t *testing.T) {
	w := ran(t, "types: {bag: {count: 200}}\nrules: [{for: bag, do: take(entity(id + 1 - 2 * (id % 2)))}]", 1)
	expect(t, w, facts{"len([b for b in every(bag) if b.container])": 100})
}

func TestTemplatesAreCopiedDeeply(t *testing.T) {
	w := edited(t, ran(t, cartModel, 0), "spawn(cart)")
	expect(t, w, facts{
		"len(every(gem))": 4, "all([len(c.contents()) == 2 for c in every(chest)])": 1, "all([len(c.contents()) == 1 for c in every(cart)])": 1,
		"sum([e.id for e in every([cart, chest, gem])])": 28, "sd([g.carats for g in every(gem)]) > 0": 1,
	})
}

func TestContentsNeverExceedTheirContainersSize(t *testing.T) {
	const model = "types:\n  box: {count: 1, attributes: {size: 4}}\n  item: {count: %d, attributes: {size: \"%s[index]\"}}\nrules:\n  - for: item\n    do: put(self, entity(0))\n"
	for _, c := range []struct {
		sizes     string
		count, in int
	}{{"[3, 1]", 2, 2}, {"[2, 2]", 2, 2}, {"[1, 1, 1, 1]", 4, 4}, {"[1, 1, 1, 1, 1]", 5, 4}, {"[3, 2]", 2, 1}, {"[5, 5]", 2, 0}} {
		expect(t, ran(t, fmt.Sprintf(model, c.count, c.sizes), 2), facts{"len(entity(0).contents())": float64(c.in)})
	}
	full := fmt.Sprintf(model, 2, "[2, 2]")
	failsSaying(t, full+"  - {for: item, do: size += 1}", "larger than its size")
	failsSaying(t, full+"  - {for: box, do: size = 3}", "larger than its size")
	failsSaying(t, "types: {box: {count: 1, attributes: {size: 1}, contains: [log]}, log: {attributes: {size: 2}}}", "size")
	failsSaying(t, "types: {box: {count: 1, attributes: {size: 1}, contains: [seed]}, seed: {attributes: {size: 1}}, tree: {attributes: {size: 2}}}\n"+
		"rules: [{for: seed, do: become(tree)}]", "size")
}

func TestMakersPayAndHitPointsDestroy(t *testing.T) {
	w := ran(t, `
include: [cost, hit_points]
types:
  potter: {count: 1, mana: 7}
  pot: {is: [breakable], attributes: {cost: 3, max_hp: 5}}
rules:
  - {for: pot, do: hp -= 2}
  - {for: potter, do: make(pot)}`, 3)
	expect(t, w, facts{"len(every(pot))": 2, "entity(0).mana": 1, "entity(1).mana": 3, "entity(1).hp": 1})
	expect(t, edited(t, w, "entity(1).damage(4)"), facts{"len(every(pot))": 1, "cell(0, 0).mana": 3})
	expect(t, advance(t, w, 3), facts{"len(every(pot))": 0, "cell(0, 0).mana": 6})
}

func TestOwnersAndAlliesVanishWithEitherEnd(t *testing.T) {
	w := ran(t, `
include: [owners]
types: {hat: {count: 1}, heir: {count: 5}}
rules: [{for: heir, do: own(entity(0))}]`, 2)
	expect(t, w, facts{"sum([len(h.belongings()) for h in every(heir)])": 1})
	w = edited(t, w, "entity(1).own(entity(0)); entity(1).befriend(entity(2)); entity(3).link(entity(1), debtor)")
	expect(t, w, facts{"entity(0).owner().id": 1, "len(entity(2).allies())": 1, "len(entity(1).allies())": 1, "len(entity(1).linked())": 3})
	expect(t, edited(t, w, "entity(0).die()"), facts{"len(entity(1).belongings())": 0})
	expect(t, edited(t, w, "entity(1).die()"), facts{"entity(0).owner() == None": 1, "len(entity(2).allies())": 0, "len(entity(3).linked())": 0})
}

func TestMessagesQueueBetweenUnitsAndTheWorld(t *testing.T) {
	w := ran(t, `
world: {attributes: {heard: 0}}
types:
  clerk: {count: 2, attributes: {digits: 0, reply: 0}}
rules:
  - {for: clerk, event: note, do: "digits = digits * 10 + value; send(world, report, value)"}
  - {for: world, event: report, do: "heard += value; send(sender, thanks, heard)"}
  - {for: clerk, event: thanks, do: reply = value}
  - for: clerk
    do: |
      if index == 0 and tick == 1:
          for n in [1, 2, 3]: send(entity(1), note, n)`, 1)
	if got := must(w.Entity(1))(t).Messages; len(got) != 3 || got[0] != (alife.Message{Event: "note", Sender: 0, Value: 1}) {
		t.Errorf("the queue holds %v", got)
	}
	expect(t, advance(t, w, 2), facts{"entity(1).digits": 123, "heard": 6, "entity(1).reply": 6, "entity(0).reply": 0})
}

func TestNoUpdateDisturbsWhatOthersRead(t *testing.T) {
	w := ran(t, "types: {seat: {count: 3000, attributes: {token: index}}}\nrules: [{for: seat, do: token = entity((id + 1) % 3000).token}]", 7)
	expect(t, w, facts{"all([s.token == (s.id + 7) % 3000 for s in every(seat)])": 1})
}

func TestARegistrationLapsesUnlessRenewed(t *testing.T) {
	w := ran(t, `
include: [registration]
types: {lamp: {count: 2, mana: 4, is: [registered], attributes: {lit: 0}}}
rules: [{for: lamp, do: "if index == 0 or tick < 3: renew()"}]`, 3)
	expect(t, w, facts{"len(every(lamp))": 2})
	expect(t, advance(t, w, 1), facts{"len(every(lamp))": 1, "cell(0, 0).mana": 4})
	expect(t, advance(t, w, 20), facts{"entity(0).mana": 4})
}

func TestAUnitScansItsSurroundings(t *testing.T) {
	w := ran(t, `
world: {width: 10}
types:
  post: {count: 10, place: "[id % 10 + 0.5, 0.5]"}
  scout: {count: 1, place: [2.6, 0.5], contains: [post], attributes: {seen: 0, closest: None}}
rules: [{for: scout, do: "seen = len(near(post, 2)); closest = nearest([p for p in near(post, 2) if not p.container])"}]`, 1)
	expect(t, w, facts{"entity(10).seen": 5, "entity(10).closest.id": 2})
}

func TestLivesAreLoggedAndAnnounced(t *testing.T) {
	w := ran(t, `
record: [events]
world: {attributes: {story: 0}}
types:
  baker: {count: 1, mana: 9, attributes: {mourned: 0}}
  flour: {attributes: {grain: 1}}
  bread: {attributes: {crust: 2}}
rules:
  - for: baker
    do: |
      if tick == 1: take(bud(4, flour))
      if tick == 2: entity(1).become(bread, baked)
      if tick == 3: entity(1).die(stale)
  - {for: world, event: created, from: flour, do: story = story * 10 + 1}
  - {for: world, event: changed, do: story = story * 10 + sender.crust}
  - {for: world, event: destroyed, do: story = story * 10 + 3}
  - {for: baker, event: destroyed, from: bread, do: mourned = sender.id}`, 2)
	expect(t, w, facts{"entity(1) in bread": 1, "entity(1).mana": 4, "entity(1).generation": 1, "entity(1).container.id": 0, "entity(1).grain": math.NaN()})
	expect(t, advance(t, w, 1), facts{"story": 123, "entity(0).mourned": 1, "cell(0, 0).mana": 4})
	rows := recorded(t, w, "events")
	var got []string
	for i := range rows.Len() {
		text, whole := func(name string) string { return rows.Column(name).Texts[i] }, func(name string) int64 { return max(rows.Column(name).Ints[i], -1) }
		got = append(got, fmt.Sprintln(whole("tick"), text("event"), whole("id"), text("previous_type")+">"+text("type"), text("cause"), whole("by")))
	}
	want := []string{"0 created 0 >baker founder -1\n", "1 created 1 >flour bud 0\n", "2 changed 1 flour>bread baked -1\n", "3 destroyed 1 >bread stale 0\n"}
	if !slices.Equal(got, want) {
		t.Errorf("the events are %q, want %q", got, want)
	}
	if again := recorded(t, w, "events").Len(); again != 0 {
		t.Errorf("%d events were recorded twice", again)
	}
	failsSaying(t, "influences: {tall: {requires: v > 1}}\ntypes: {a: {count: 1, is: [tall], attributes: {v: 1}}}", "requires")
}

func TestContentsIgnoreTheirTypesPlace(t *testing.T) {
	w := ran(t, `
world: {width: 9}
types:
  chest: {count: 1, place: [7, 0], contains: [coin]}
  coin: {count: 2, place: [index, 0]}`, 0)
	expect(t, w, facts{"sum([c.x for c in every(coin)])": 8})
}
