package alife_test

import (
	"fmt"
	"testing"
)

// naturePot is a plant of middling health with some water, on one chunk of soil with some more.
func naturePot(inPlant, inSoil float64) string {
	return fmt.Sprintf(`
include: [plant]
ground: {water: %v}
types:
  herb:
    is: [plant]
    count: 1
    mana: 1
    water: %v
    attributes: {health: 30, budding: 0, transpiration: 0, growth: 0.25}
`, inSoil, inPlant)
}

func TestPlantsGrowAtAFixedRateAndHeal(t *testing.T) {
	w := ran(t, naturePot(2, 0), 0)
	for tick := 1.0; tick <= 20; tick++ {
		natureFacts{"@herb.mana": min(4, 1+tick/4), "@herb.health": 30 + tick, "#rots": 0}.hold(t, advance(t, w, 1))
	}
}

func TestPlantsDieOfTooLittleOrTooMuchWaterAndThenRot(t *testing.T) {
	for _, water := range []float64{0.1, 3.5} {
		w := ran(t, naturePot(water, 0), 9)
		natureFacts{"@herb.health": 3, "#alive": 1, "#rots": 0}.hold(t, w)
		natureFacts{"#herb": 1, "#alive": 0, "#rots": 1, "@herb.mana": 3.5}.hold(t, advance(t, w, 2))
		natureFacts{"@herb.mana": 2.5, "@herb.health": 0, "#rotten": 0}.hold(t, advance(t, w, 10))
		natureFacts{"#rotten": 1}.hold(t, advance(t, w, 11))
		natureFacts{"#herb": 0, "cell(0, 0).mana": 3.5, "cell(0, 0).water": water}.hold(t, advance(t, w, 14))
	}
}

func TestSoilWatersOnlyAPlantThatNeedsIt(t *testing.T) {
	natureFacts{"@herb.water": 1.5, "cell(0, 0).water": 2}.hold(t, ran(t, naturePot(0.5, 3), 5))
	natureFacts{"@herb.water": 1.2, "cell(0, 0).water": 3}.hold(t, ran(t, naturePot(1.2, 3), 5))
}

func TestPlantsBudIntoVacantCells(t *testing.T) {
	w := ran(t, `
include: [plant]
world: {width: 6}
ground:
  attributes: {blocked: x == 3.5}
types:
  herb:
    is: [plant]
    count: 1
    place: [0.5, 0.5]
    mana: 4
    water: 2
    attributes: {budding: 1, transpiration: 0}
`, 200)
	natureFacts{"#herb": 3, "sum([h.x for h in every(herb)])": 4.5, "@herb.water": 1, "max([h.generation for h in every(herb)])": 2}.hold(t, w)
}

func TestOpenWaterWatersWhatItTouches(t *testing.T) {
	const model = `
include: [waters]
world: {width: 3}
ground:
  attributes: {porous: %s}
types:
  puddle: {is: [seeps], count: 1, water: 10, place: [0.5, 0.5]}
  herb: {is: [plant], water: 2, attributes: {budding: 0, transpiration: 0}}
  touching: {parent: herb, count: 1, place: [1.2, 0.5]}
  apart: {parent: herb, count: 1, place: [1.4, 0.5]}
`
	natureFacts{"@touching.water": 2.5, "@apart.water": 2, "cell(0, 0).water": 0.5, "@puddle.mass": 9, "@puddle.volume": 9}.
		hold(t, ran(t, fmt.Sprintf(model, "True"), 5))
	natureFacts{"@touching.water": 2.5, "cell(0, 0).water": 0, "@puddle.mass": 9.5}.hold(t, ran(t, fmt.Sprintf(model, "False"), 5))
}

func TestRainFillsPondsWhichCanBeDrunkDryAndRiversNeverFall(t *testing.T) {
	w := ran(t, `
include: [herbivore, waters]
world: {width: 20}
types:
  pond: {is: [rain_fed], count: 1, water: 10, place: [0.5, 0.5]}
  river: {is: [flowing], count: 1, water: 100, place: [19.5, 0.5]}
  ox:
    is: [herbivore]
    count: 10
    mana: 10
    place: [0.5 + 19 * (index % 2), 0.5]
    attributes: {speed: 0, sweat: 0, fertility: 0}
rules:
  - {for: world, do: rain = 1 if tick >= 5 else 0}
  - for: ox
    do: |
      if tick == 5: lose(animal)
`, 5)
	natureFacts{
		"@pond.water": 0, "sum([o.water for o in every(ox) if o.x < 1])": 10,
		"@river.water": 100, "sum([o.water for o in every(ox) if o.x > 1])": 20, "cell(9, 0).water": 0,
	}.hold(t, w)
	natureFacts{"@pond.water": 8, "@river.water": 100, "cell(9, 0).water": 2}.hold(t, advance(t, w, 2))
	natureFacts{"@pond.water": 30, "@river.water": 100}.hold(t, advance(t, w, 10))
}

// The middle chunk of a cube is given 1 more than it holds, on each of 2,400 ticks.
// Of its 26 neighbours one is absent and one is clay.
func TestFullSoilWatersARandomPorousNeighbour(t *testing.T) {
	w := ran(t, `
include: [soil]
world: {width: 3, height: 3, layers: 3, water: open}
ground:
  attributes:
    middle: x == 1.5 and y == 1.5 and z == 1
    capacity: 4 if middle else 1000
    absent: x == 1.5 and y == 1.5 and z == 2
    porous: not (x == 1.5 and y == 1.5 and z == 0)
rules:
  - for: ground
    do: |
      if middle: absorb(1, of=water)
`, 5)
	const others = "[c.water for c in every(ground) if c.porous and not c.middle]"
	natureFacts{"cell(1, 1, 1).water": 5, "sum(" + others + ")": 0, "#ground": 26}.hold(t, w)
	natureFacts{"cell(1, 1, 1).water": 5, "sum(" + others + ")": 2400, "cell(1, 1, 0).water": 0}.hold(t, advance(t, w, 2400))
	natureBetween(t, w, "min("+others+")", 55, 100)
	natureBetween(t, w, "max("+others+")", 100, 150)
}
