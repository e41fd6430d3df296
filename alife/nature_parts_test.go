package alife_test

import (
	"fmt"
	"maps"
	"testing"
)

func TestEachNaturePartRunsAlone(t *testing.T) {
	for part, gives := range map[string]string{
		"physical": "o.volume == 6", "eatable": "o.portion == 6", "cookable": "o.cooked == 0", "drinkable": "o.mass == 0",
		"alive": "o.health == 100", "meat": "o in eatable and o in cookable", "plant": "o.portion == 5.5", "must_eat": "o.hunger > 0.4",
		"ages": "o.age == 1", "rots": "o.decay == 1", "sexual": "o.gestation > 0", "asexual": "o.buds_at > 0",
		"animal": "o.thirsty", "herbivore": "o in meat and o in sexual", "carnivore": "o in ages and o in must_eat",
	} {
		t.Run(part, func(t *testing.T) {
			w := ran(t, fmt.Sprintf("include: [%[1]s]\ntypes:\n  thing: {is: [%[1]s], count: 1, mana: 6}\n", part), 1)
			natureFacts{"len([o for o in every(thing) if " + gives + "])": 1}.hold(t, w)
			advance(t, w, 500)
		})
	}
	for _, file := range []string{"soil", "waters"} {
		natureFacts{"cell(0, 0).porous": 1}.hold(t, ran(t, "include: ["+file+"]", 1))
	}
}

func TestAgeingAndSwitchingItOff(t *testing.T) {
	w := ran(t, `
include: [ages]
record: [deaths]
types:
  mortal: {is: [ages], count: 1, attributes: {lifespan: 3, frailty: 25}}
  immortal: {parent: mortal, is: [alive], without: [ages], count: 1}
  sleeper: {parent: mortal, count: 2}
rules:
  - for: sleeper
    do: |
      if index == 0 and tick == 2: lose(ages)
      if tick == 20: gain(ages)
`, 4)
	natureFacts{"@mortal.age": 4, "@mortal.health": 100}.hold(t, w)
	natureFacts{"@mortal.age": 5, "@mortal.health": 75}.hold(t, advance(t, w, 1))
	natureFacts{"#mortal": 2, "@immortal.health": 100, "#sleeper": 1, "@sleeper.age": 2}.hold(t, advance(t, w, 15))
	natureFacts{"#mortal": 1, "@immortal.health": 100}.hold(t, advance(t, w, 10))
	if got, want := natureDeaths(t, w), map[string]int64{"mortal old age": 1, "sleeper old age": 2}; !maps.Equal(got, want) {
		t.Errorf("deaths are %v, want %v", got, want)
	}
}

func TestHungerGrowsAndThenKills(t *testing.T) {
	w := ran(t, `
include: [must_eat]
record: [deaths]
types:
  faster: {is: [must_eat], count: 1, mana: 10, attributes: {upkeep: 1, starving_at: 0.65, wasting: 40}}
`, 1)
	natureFacts{"@faster.hunger": 0.1, "@faster.hungry": 0}.hold(t, w)
	natureFacts{"@faster.hunger": 0.7, "@faster.hungry": 1, "@faster.health": 100}.hold(t, advance(t, w, 6))
	natureFacts{"@faster.hunger": 0.8, "@faster.health": 60}.hold(t, advance(t, w, 1))
	natureFacts{"#faster": 0, "cell(0, 0).mana": 10}.hold(t, advance(t, w, 2))
	if deaths := natureDeaths(t, w); deaths["faster starved"] != 1 {
		t.Errorf("deaths are %v, want one of starvation", deaths)
	}
}

func TestMeatRotsOnlyOnceDead(t *testing.T) {
	w := ran(t, `
include: [meat]
types:
  cow: {is: [alive, meat], count: 1, mana: 10}
rules:
  - for: cow
    do: |
      if tick == 30: hurt(100, 'felled')
`, 30)
	natureFacts{"#cow": 0, "@carcass.mass": 10}.hold(t, w)
	natureFacts{"@carcass.mass": 5, "#rotten": 0}.hold(t, advance(t, w, 20))
	natureFacts{"#rotten": 1}.hold(t, advance(t, w, 1))
	natureFacts{"#carcass": 0, "cell(0, 0).mana": 10}.hold(t, advance(t, w, 19))
}

// The food's handler is chosen by its kind: both shrink and vanish, but only meat infects.
func TestRawMeatInfectsAndCookedMeatDoesNot(t *testing.T) {
	const model = `
include: [meat]
types:
  diner: {is: [alive], count: 1000}
  dish: {is: [%s], count: 1000, mana: 3, attributes: {taint: 0.5, density: 2}}
influences:
  served: {is: [eatable, cookable]}
rules:
  - for: dish
    do: cook(%v)
  - for: diner
    do: |
      if tick == 1 or tick == 20: bite(entity(id + 1000), 2)
`
	for _, c := range []struct {
		kind            string
		heat, low, high float64
	}{{"meat", 0, 400, 550}, {"meat", 0.5, 170, 310}, {"meat", 1, 0, 0}, {"served", 0, 0, 0}} {
		w := ran(t, fmt.Sprintf(model, c.kind, c.heat), 2)
		natureFacts{"@dish.mass": 1, "@dish.volume": 0.5, "@diner.mana": 2}.hold(t, w)
		natureBetween(t, w, "#diseased", c.low, c.high)
		natureFacts{"all([d.health == 99 for d in every(diseased)])": 1}.hold(t, w)
		natureBetween(t, advance(t, w, 17), "#diseased", 0, c.high*0.6)
		natureFacts{"#dish": 0}.hold(t, advance(t, w, 2))
	}
}

func TestBirthsAreInProportionToNumbers(t *testing.T) {
	for _, count := range []float64{500, 2000} {
		w := ran(t, fmt.Sprintf(`
include: [sexual]
world: {width: 40, height: 40}
types:
  vole: {is: [sexual], count: %v, mana: 8, attributes: {fertility: 0.3, gestation: 3}}
`, count), 3)
		natureFacts{"#vole": count}.hold(t, w)
		natureBetween(t, advance(t, w, 1), "#vole", 1.22*count, 1.38*count)
		natureFacts{"all([v.mana == 4 for v in every(vole) if v.generation == 1])": 1}.hold(t, w)
	}
}

func TestBreedingNeedsHealthAndAMateOfOnesOwnType(t *testing.T) {
	w := ran(t, `
include: [sexual]
types:
  beast: {is: [sexual], attributes: {fertility: 1, gestation: 3}}
  strong: {parent: beast, count: 2}
  weakened: {parent: beast, count: 2}
  lonely: {parent: beast, count: 1}
rules:
  - {for: weakened, do: "hurt(31, 'worn out')"}
`, 2)
	natureFacts{"@strong.pregnant": 1, "@weakened.pregnant": 1, "@lonely.pregnant": 0}.hold(t, w)
	natureFacts{"@strong.pregnant": 1, "@weakened.pregnant": 0}.hold(t, advance(t, w, 1))
	natureFacts{"#strong": 4, "#weakened": 0, "#lonely": 1}.hold(t, advance(t, w, 1))
}
