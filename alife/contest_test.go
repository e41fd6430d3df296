package alife_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/internal/statcheck"
)

const trials = 3000

// outcomes counts, over many seeds, the values of an expression after one tick.
func outcomes(t *testing.T, model, expression string, classes int) []int {
	t.Helper()
	w := must(programOf(t, model+"measures: {outcome: \""+expression+"\"}", alife.Options{}).NewWorld(0))(t)
	counts := make([]int, classes)
	for seed := range uint64(trials) {
		check(t, w.Reset(seed))
		counts[int(recorded(t, advance(t, w, 1), "series").Column("outcome").Floats[0])]++
	}
	return counts
}

// rivals is two ants and a bee in one cell, with one crumb and one unit of mana.
const rivals = `
world: {attributes: {last: 0}}
ground: {mana: 1}
attributes: {won: False}
types: {ant: {count: 2}, bee: {count: 1}, crumb: {count: 1, mana: 1}}
`

func TestEqualRivalsWinEquallyWhateverTheirIdsAndTypes(t *testing.T) {
	for _, do := range []string{
		"won = graze() > 0",
		"won = eat(pick(every(crumb))) > 0",
		"won = devour(pick(around(crumb, 0))) > 0",
		"won = pick(every(crumb)).die() > 0",
		"won = claim(around(crumb, 0)) != None",
		"won = claim(every(crumb)) != None",
		"won = claim(near(crumb, 5)) != None",
		"won = take(pick(every(crumb)))",
		"last = id\nwon = last == id",
		"won = max(every([ant, bee]), key=lambda o: 1) == self",
		"won = pick(every([ant, bee]), weight=lambda o: 1 + 0 * id) == self\nlast = id if won else id\nwon = last == id",
	} {
		for _, order := range []string{"lock_step", "one_by_one"} {
			if order == "one_by_one" && do[:7] != "won = g" {
				continue
			}
			model := rivals + ruleFor("[ant, bee]", do) + "    order: " + order + "\n"
			counts := outcomes(t, model, "sum([pow(2, o.id) for o in every([ant, bee]) if o.won])", 8)
			statcheck.Shares(counts, []float64{0, 1, 1, 0, 1, 0, 0, 0}).Require(t, do+" in "+order)
		}
	}
}

func TestSeparateRulesAreNotFair(t *testing.T) {
	model := rivals + "rules: [{for: bee, do: won = graze() > 0}, {for: ant, do: won = graze() > 0}]\n"
	statcheck.Shares(outcomes(t, model, "sum([o.id for o in every([ant, bee]) if o.won])", 3), []float64{1, 1, 1}).Refute(t, "the first rule's lead")
}

// A wants X, B wants X or Y, and C wants Y: B goes without only if it is last.
func TestOverlappingClaimsMatchSerialTurns(t *testing.T) {
	model := `
world: {width: 5}
types:
  eater: {count: 3, place: "cell(2 * index, 0)", attributes: {fed: False}}
  meal: {count: 2, place: "cell(2 * index + 1, 0)"}
` + ruleFor("eater", "fed = claim(around(meal, 1)) != None")
	random, serial := rand.New(rand.NewPCG(1, 2)), make([]int, 8)
	for range trials {
		left, fed := [2]bool{true, true}, 0
		for _, eater := range random.Perm(3) {
			var options []int
			for meal := range left {
				if left[meal] && (meal == eater || meal == eater-1) {
					options = append(options, meal)
				}
			}
			if len(options) > 0 {
				left[options[random.IntN(len(options))]], fed = false, fed|1<<eater
			}
		}
		serial[fed]++
	}
	counts := outcomes(t, model, "sum([pow(2, o.index) for o in every(eater) if o.fed])", 8)
	statcheck.SameShares(counts, serial).Require(t, "who is fed")
	statcheck.Proportion(counts[3]+counts[6]+counts[2], trials, 2.0/3).Require(t, "B's meals")
}

// Each of four fights the next, so the order of turns decides who is left and with how much.
func TestChainsOfFightsMatchSerialTurns(t *testing.T) {
	model := `
types: {duellist: {count: 4, mana: 1}}
` + ruleFor("duellist", "fight(pick([o for o in every(duellist) if o.index == index + 1]), 0.7)")
	random, serial := rand.New(rand.NewPCG(3, 4)), make([]int, 625)
	for range trials {
		mana := [4]int{1, 1, 1, 1}
		for _, winner := range random.Perm(3) {
			loser := winner + 1
			if mana[winner] == 0 || mana[loser] == 0 {
				continue
			}
			if random.Float64() >= 0.7 {
				winner, loser = loser, winner
			}
			mana[winner], mana[loser] = mana[winner]+mana[loser], 0
		}
		serial[mana[0]+5*mana[1]+25*mana[2]+125*mana[3]]++
	}
	statcheck.SameShares(outcomes(t, model, "sum([o.mana * pow(5, o.index) for o in every(duellist)])", 625), serial).Require(t, "who holds what")
}

func TestPairsAreDisjointAndUniform(t *testing.T) {
	for _, set := range []string{"every(dancer)", "around(dancer, 0)", "near(dancer, 2)"} {
		model := `
types: {dancer: {count: 5, attributes: {leads: -1, pairs: 0}}}
` + ruleFor("dancer", fmt.Sprintf("partner = pair(%s)\nif partner:\n    leads = partner.index\n    pairs += 1\n    partner.pairs += 1", set))
		sound := "max([o.pairs for o in every(dancer)]) == 1 and sum([o.pairs for o in every(dancer)]) == 4"
		counts := outcomes(t, model, "min(every(dancer), key=index).leads + 1 if "+sound+" else 1", 6)
		statcheck.Shares(counts, []float64{6, 0, 1, 1, 1, 1}).Require(t, "whom the first leads, from "+set)
	}
}

func TestPicksFollowTheirWeights(t *testing.T) {
	for set, shares := range map[string][]float64{
		"every(ball)": {1, 1, 1, 1}, "around(ball, 0)": {0, 1, 1, 1}, "near(ball, 3)": {0, 1, 1, 1},
		"every(ball), weight=index": {0, 1, 2, 3}, "around(ball, 0), weight=lambda o: 3 - o.index": {0, 2, 1, 0},
		"[o for o in every(ball) if o.index != 2]": {1, 1, 0, 1},
	} {
		model := "world: {attributes: {got: 0}}\ntypes: {ball: {count: 4}}\n" + ruleFor("ball", "if index == 0: got = pick("+set+").index")
		statcheck.Shares(outcomes(t, model, "got", 4), shares).Require(t, set)
	}
}

func TestWanderIsUniformOverTheCellsThatExist(t *testing.T) {
	for world, shares := range map[string][]float64{
		"width: 3, height: 2, edges: wall": {0, 1, 0, 1, 1, 0},
		"width: 3, height: 2, edges: wrap": {0, 1, 1, 1, 1, 1},
		"width: 6, height: 1, edges: wrap": {0, 1, 0, 0, 0, 1},
	} {
		model := "world: {" + world + "}\ntypes: {walker: {count: 1, place: \"cell(0, 0)\"}}\n" + ruleFor("walker", "wander()")
		statcheck.Shares(outcomes(t, model, "sum([floor(o.x) + world.width * floor(o.y) for o in every(walker)])", 6), shares).Require(t, world)
	}
}
