package alife_test

import (
	"fmt"
	"testing"

	"github.com/picoworld/picoworld/alife"
)

// Comfort takes 7 cm of hair in the cooled north, 4.5 in the midlands and 2 in the south.
func TestRabbitsEvolveHairToFollowTheClimate(t *testing.T) {
	w := natureWorld(t, "rabbits", alife.Options{}, 1)
	natureFacts{"hair_in(north)": 2, "north.temperature": 20}.hold(t, w)
	natureBetween(t, advance(t, w, 500), "hair_in(north)", 3.2, 5.5)
	natureFacts{"north.temperature": 0, "midlands.temperature": 10, "south.temperature": 20}.hold(t, advance(t, w, 500))
	natureBetween(t, w, "hair_in(north)", 6, 7.5)
	natureBetween(t, w, "hair_in(midlands)", 3.4, 5.2)
	natureBetween(t, w, "hair_in(south)", 1.6, 2.7)
}

func TestRabbitsKeepShortHairWithoutCoolingOrHeredity(t *testing.T) {
	mild := natureWorld(t, "rabbits", alife.Options{Params: numbers(map[string]float64{"cooling": 0})}, 1)
	natureBetween(t, advance(t, mild, 600), "hair_in(north)", 1.6, 2.4)
	fixed := advance(t, natureWorld(t, "rabbits", alife.Options{NoMutation: true}, 1), 600)
	natureFacts{"hair_in(south)": 2}.hold(t, fixed)
	natureBetween(t, fixed, "len(north.contents()) / len(south.contents())", 0, 0.1)
}

func TestClimateMarksARabbitAtBirthWhileThereAndAfterwards(t *testing.T) {
	w := natureWorld(t, "rabbits", alife.Options{NoMutation: true, Record: []string{"individuals"}, Interventions: []alife.Intervention{
		{Ticks: []int{0}, For: "sector", Do: alife.Code{Text: "exposure = 0\nif self == north: temperature = 14"}},
		{Ticks: []int{15}, For: "sector", Do: alife.Code{Text: "temperature = 20"}},
	}}, 1)
	const newborn = "mean([r.lifespan for r in every(rabbit) if r.born > 0 and r.born < 15 and %s])"
	advance(t, w, 14)
	natureFacts{"#chilled - len(north.contents())": 0, "mean([r.hop for r in every(chilled)])": 0.2}.hold(t, w)
	natureFacts{
		"#chilled": 0, "min([r.hop for r in every(rabbit)])": 0.4, "#frostbitten > 50": 1, "mean([r.fertility for r in every(frostbitten)])": 0.1,
		fmt.Sprintf(newborn, "r.y < 10"): 34, fmt.Sprintf(newborn, "r.y > 24"): 40,
	}.hold(t, advance(t, w, 2))
}
