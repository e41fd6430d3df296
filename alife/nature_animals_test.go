package alife_test

import (
	"fmt"
	"strings"
	"testing"
)

// encounter is one animal, "me", at (10.5, 10.5) among things that stand still.
// It is hungry with 5 mana and thirsty with 1 water. Its reach is 1, its sight
// 5 and its mouthful 2, and nothing costs it anything.
type encounter struct {
	name        string
	mana, water float64
	things      map[string]float64 // how far east of it each is
	setup       string             // statements that it runs first
	walled      bool               // rock fills every cell but its own
	ticks       int                // after the one in which it acts
	want        natureFacts
}

var encounterThings = [][2]string{
	{"pool", "is: [drinkable], water: 10"},
	{"dry_pool", "is: [drinkable]"},
	{"remains", "parent: carcass, mana: 6, attributes: {rot_rate: 0, taint: 0}"},
	{"carrion", "parent: remains, attributes: {decay: 99}"},
	{"herb", "is: [plant], mana: 4, water: 1, attributes: {growth: 0, budding: 0, transpiration: 0}"},
	{"far_herb", "parent: herb"},
	{"compost", "parent: herb, is: [rots], without: [alive], attributes: {decay: 99, rot_rate: 0}"},
	{"prey", "parent: still, is: [herbivore]"},
	{"other_prey", "parent: prey"},
	{"hunter", "parent: still, is: [carnivore]"},
	{"bully", "parent: still"},
}

// run checks the encounter for an animal of some diet. The animal cannot move
// until it has had a tick to look about, or with a bully, two to feel the blow.
func (e encounter) run(t *testing.T, diet string) {
	t.Run(e.name, func(t *testing.T) {
		wakes := 1
		if _, ok := e.things["bully"]; ok {
			wakes = 2
		}
		var things strings.Builder
		for _, thing := range encounterThings {
			count := 0
			if _, ok := e.things[thing[0]]; ok {
				count = 1
			}
			fmt.Fprintf(&things, "  %s: {%s, count: %d, place: [%v, 10.5]}\n", thing[0], thing[1], count, 10.5+e.things[thing[0]])
		}
		model := fmt.Sprintf(`
include: [herbivore, carnivore]
world: {width: 21, height: 21}
ground:
  attributes:
    blocked: %[1]t and (x != 10.5 or y != 10.5)
types:
  still:
    is: [animal]
    mana: 10
    water: 4
    attributes: {speed: 0, upkeep: 0, sweat: 0, fertility: 0}
  me: {parent: still, is: [%[2]s], count: 1, mana: %[3]v, water: %[4]v, place: [10.5, 10.5]}
%[5]s
setup:
  - for: me
    do: |
      pass
      %[6]s
rules:
  - for: me
    do: |
      if tick == %[7]d: speed = 1
  - for: bully
    do: |
      if tick == 1: strike(nearest(every(me)))
`, e.walled, diet, e.mana, e.water, &things, e.setup, wakes)
		model = strings.NewReplacer("true", "True", "false", "False").Replace(model)
		e.want.hold(t, ran(t, model, wakes+1+e.ticks))
	})
}

type east = map[string]float64

// Outcomes. One that has nothing to do takes a step in a random direction.
var (
	stepsEast = natureFacts{"@me.x": 11.5, "@me.y": 10.5}
	stepsWest = natureFacts{"@me.x": 9.5, "@me.y": 10.5}
	roams     = natureFacts{"@me.distance([10.5, 10.5])": 1, "@me.y == 10.5": 0}
)

func TestEveryAnimalDrinks(t *testing.T) {
	for _, diet := range []string{"carnivore", "herbivore"} {
		t.Run(diet, func(t *testing.T) {
			for _, e := range []encounter{
				{name: "drinks within reach", mana: 10, water: 1, things: east{"pool": 1},
					want: natureFacts{"@me.water": 4, "@me.x": 10.5, "@me.thirsty": 0, "@pool.mass": 7, "@pool.volume": 7}},
				{name: "seeks water in sight", mana: 10, water: 1, things: east{"pool": 5}, want: stepsEast},
				{name: "misses water out of sight", mana: 10, water: 1, things: east{"pool": 5.1}, want: roams},
				{name: "passes a dry pool", mana: 10, water: 1, things: east{"dry_pool": 1, "pool": -3}, want: stepsWest},
				{name: "ignores water unless thirsty", mana: 10, water: 3, things: east{"pool": 1}, want: roams},
			} {
				e.run(t, diet)
			}
		})
	}
}

func TestCarnivoreInteractions(t *testing.T) {
	for _, e := range []encounter{
		{name: "eats dead meat within reach", mana: 5, water: 4, things: east{"remains": 1}, setup: "health = 50",
			want: natureFacts{"@me.hunger": 0.3, "@me.x": 10.5, "@me.health": 60, "@me.strength": 12, "@remains.mass": 4, "@remains.volume": 4}},
		{name: "seeks dead meat", mana: 5, water: 4, things: east{"remains": 3}, want: stepsEast},
		{name: "attacks living meat within reach", mana: 5, water: 4, things: east{"prey": 1},
			want: natureFacts{"@prey.health": 80, "@prey.mana": 10, "@me.x": 10.5}},
		{name: "chases living meat", mana: 5, water: 4, things: east{"prey": 3},
			want: natureFacts{"@prey.health": 100, "@me.x": 11.5, "@me.y": 10.5}},
		{name: "kills and then eats", mana: 5, water: 4, things: east{"prey": 1}, ticks: 5,
			want: natureFacts{"#prey": 0, "#carcass": 1, "@carcass.x": 11.5, "@me.mana": 7}},
		{name: "ignores meat unless hungry", mana: 10, water: 4, things: east{"prey": 1, "remains": -1}, want: roams},
		{name: "cannot eat plants", mana: 5, water: 4, things: east{"herb": 1}, want: roams},
		{name: "is not fed by rotten meat", mana: 5, water: 4, things: east{"carrion": 1}, setup: "health = 50",
			want: natureFacts{"@me.hunger": 0.5, "@me.health": 50, "@carrion.mass": 4}},
		{name: "fights back when healthy", mana: 10, water: 4, things: east{"bully": 0.4},
			want: natureFacts{"@me.health": 80, "@me.x": 10.5, "@bully.health": 84}},
		{name: "runs when weak", mana: 10, water: 4, things: east{"bully": 0.4}, setup: "health = 70",
			want: natureFacts{"@me.health": 50, "@me.x": 9.5, "@bully.health": 100}},
		{name: "fights when weak but cornered", mana: 10, water: 4, things: east{"bully": 0.4}, setup: "health = 70", walled: true,
			want: natureFacts{"@me.x": 10.5, "@bully.health": 90}},
		{name: "queues another attack, though no longer hungry", mana: 5, water: 4, things: east{"prey": 1}, ticks: 2,
			setup: "hungry_at = 1; consider('attack', nearest(every(prey)), 1)", want: natureFacts{"@me.hungry": 0, "@prey.health": 20}},
	} {
		e.run(t, "carnivore")
	}
}

func TestHerbivoreInteractions(t *testing.T) {
	for _, e := range []encounter{
		{name: "runs from a carnivore close by", mana: 10, water: 4, things: east{"hunter": 3}, want: stepsWest},
		{name: "ignores a carnivore far off", mana: 10, water: 4, things: east{"hunter": 4}, want: roams},
		{name: "ignores a herbivore", mana: 5, water: 4, things: east{"prey": 1}, want: roams},
		{name: "seeks plants", mana: 5, water: 4, things: east{"herb": 3}, want: stepsEast},
		{name: "eats a plant within reach", mana: 5, water: 4, things: east{"herb": 1},
			want: natureFacts{"@me.hunger": 0.3, "@me.x": 10.5, "@herb.mass": 3, "@herb.volume": 3}},
		{name: "leaves the roots", mana: 3.5, water: 4, things: east{"herb": 1}, ticks: 1,
			want: natureFacts{"@me.mana": 7, "@herb.mana": 0.5}},
		{name: "ignores plants unless hungry", mana: 10, water: 4, things: east{"herb": 1}, want: roams},
		{name: "cannot eat meat", mana: 5, water: 4, things: east{"remains": 1}, want: roams},
		{name: "is not fed by a rotten plant", mana: 5, water: 4, things: east{"compost": 1},
			want: natureFacts{"@me.hunger": 0.5, "@compost.mana": 2}},
		{name: "runs when attacked", mana: 10, water: 4, things: east{"bully": 0.4},
			want: natureFacts{"@me.health": 80, "@me.x": 9.5, "@bully.health": 100}},
		{name: "fights when attacked and cornered", mana: 10, water: 4, things: east{"bully": 0.4}, walled: true,
			want: natureFacts{"@me.x": 10.5, "@bully.health": 84}},
		{name: "does not start a fight when cornered", mana: 10, water: 4, things: east{"hunter": 0.4}, walled: true,
			want: natureFacts{"@me.x": 10.5, "@hunter.health": 100}},
	} {
		e.run(t, "herbivore")
	}
}

func TestNearerInteractionWins(t *testing.T) {
	for _, e := range []encounter{
		{name: "food in reach beats water in sight", mana: 5, water: 1, things: east{"herb": 1, "pool": -3}, want: natureFacts{"@me.mana": 7, "@me.x": 10.5}},
		{name: "water in reach beats food in sight", mana: 5, water: 1, things: east{"herb": -3, "pool": 1}, want: natureFacts{"@me.water": 4, "@me.x": 10.5}},
		{name: "water beats food when both are far", mana: 5, water: 1, things: east{"herb": 3, "pool": -3}, want: stepsWest},
		{name: "the nearer of two plants", mana: 5, water: 4, things: east{"herb": 3, "far_herb": -4}, want: stepsEast},
		{name: "danger beats all", mana: 5, water: 1, things: east{"herb": 1, "pool": 1, "hunter": 2}, want: stepsWest},
	} {
		e.run(t, "herbivore")
	}
	for _, e := range []encounter{
		{name: "nearer prey beats a carcass", mana: 5, water: 4, things: east{"prey": 2, "remains": -3}, want: stepsEast},
		{name: "a nearer carcass beats prey", mana: 5, water: 4, things: east{"prey": 3, "remains": -2}, want: stepsWest},
		{name: "the nearer of two prey", mana: 5, water: 4, things: east{"prey": 0.9, "other_prey": -0.5},
			want: natureFacts{"@prey.health": 100, "@other_prey.health": 80}},
	} {
		e.run(t, "carnivore")
	}
}

func TestCarnivoresAndTheirPreyAskCanEat(t *testing.T) {
	const model = `
include: [herbivore, carnivore]
world: {width: 9, height: 9}
types:
  fox: {is: [carnivore], count: 2, mana: 5, water: 4, place: [4, 4], attributes: {speed: 0}}
  ox: {is: [herbivore], count: 1, mana: 10, water: 4, place: [4.5, 4], attributes: {speed: 0}}
`
	natureFacts{"all([f.target in ox for f in every(fox)])": 1, "@ox.intent == 'avoid'": 1}.hold(t, ran(t, model, 1))
	picky := model + "functions:\n  can_eat(food): food not in ox and food not in fox\n"
	natureFacts{"any([a.target != None for a in every(animal)])": 0}.hold(t, ran(t, picky, 1))
}
