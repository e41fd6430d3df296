package alife_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/picoworld/picoworld/alife"
)

// beads returns the attribute a of each of row's beads after one tick of a rule, at every batch size.
func beads(t *testing.T, model, do string) []float64 {
	t.Helper()
	var values [2][]float64
	for i, batch := range []int{0, 1} {
		w := must(programOf(t, model+ruleFor("bead", do), alife.Options{Batch: batch}).NewWorld(1))(t)
		values[i] = must(advance(t, w, 1).EntityValues(nil, "a"))(t)
	}
	if !slices.Equal(values[0], values[1]) {
		t.Errorf("%q: the batch size changes %v to %v", do, values[0], values[1])
	}
	return values[0]
}

func TestCodeMeansWhatItDoesInPython(t *testing.T) {
	model := strings.Replace(row, "functions:\n", "functions:\n  before(n): graze(1) * 0 + n\n  either(n): n or 7\n", 1)
	for do, want := range map[string][]float64{
		"a = mana > 2 and 5 or 3": {3, 3, 5, 5, 5},
		"a = mana > 2 or 9":       {9, 9, 1, 1, 1},
		"o = self if mana > 2 else None\na = (o and o.mana) or -1": {-1, -1, 3, 4, 5},
		"a = clamp(0, on, 3) + clamp(9, 0, on if on else 2) * 10":  {11, 11, 11, 11, 11},
		"a = either(None)":                                               {7, 7, 7, 7, 7},
		"a = before(mana)":                                               {1, 2, 3, 4, 5},
		"a = [6 / index, 9][0 if index else 1]":                          {9, 6, 3, 2, 1.5},
		"v = [mana > 2, True, 0]\na = sum(v)":                            {1, 1, 2, 2, 2},
		"v = [0, 0, 0]\no = self\nentity(id).v[v[0]] += 1\na = sum(o.v)": {1, 1, 1, 1, 1},
		"for n in [i for i in v if i > 0]:\n    v = v * 2\n    a += n":   {6, 6, 6, 6, 6},
		"o = entity(0) if on else pick(every(pebble))\na = o.b":          {5, 5, 5, 5, 5},
	} {
		if got := beads(t, model, do); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", do, got, want)
		}
	}
}

func TestCodeThatWouldMisleadIsRefused(t *testing.T) {
	for do, want := range map[string]string{
		"i = 0\nfor i in range(3): pass\na = i": "does not outlast the loop",
		"v = [self, here, 1]":                   "a vector of numbers",
		"v = [v, v, v]":                         "a vector of numbers",
		"entity(0).a += v":                      "a holds a number",
		"a = len(every(type))":                  "o.type == type",
		"a = len(every(bead) + every(pebble))":  "cannot be joined",
		"a = len([here] + [here])":              "cannot be joined",
		"a = chance('0.5')":                     "remove the quotes",
		"a = random.random()":                   "write uniform(0, 1)",
		"a = percentile([1, 2], 50)":            "quantile(numbers, share)",
	} {
		if _, err := parse(row + ruleFor("bead", do)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", do, err, want)
		}
	}
}

func TestNoneThatALaterRoundAssignsIsCaught(t *testing.T) {
	w := ran(t, row+ruleFor("bead", "w = [1, 1]\nfor i in range(2):\n    if w[0] > 0: a += 1\n    w[0] = None if i == 0 else 1"), 0)
	if err := w.Step(); err == nil || !strings.Contains(err.Error(), "is None") {
		t.Errorf("comparing None gave %v", err)
	}
}

func TestAStartingValueNeverReadsOneThatIsYetToBeDrawn(t *testing.T) {
	expect(t, ran(t, `
world: {width: 3, attributes: {heat: 4}}
ground:
  mana: 2
  attributes:
    nearby: sum([c.heat + c.mana for c in around(ground, 1)])
    heat: world.heat + 1
influences: {armed: {modify: {power: power + blade}}}
types:
  knight: {count: 1, is: [armed], attributes: {rank: power, power: 1, blade: 3, heat: here.heat * 2}}
`, 0), map[string]float64{"cell(1, 0).nearby": 14, "entity(0).rank": 4, "entity(0).heat": 10})
	for _, law := range []string{"c.mana", "c.heat"} {
		_, err := parse("world:\n  attributes:\n    all: sum([" + law + " for c in every(ground)])\nground: {mana: 1, attributes: {heat: 1}}")
		if err == nil || !strings.Contains(err.Error(), "under setup:") {
			t.Errorf("the world's start read %s, and gave %v", law, err)
		}
	}
}

func TestALawThatReadsTheTickIsEachEntitysOwn(t *testing.T) {
	expect(t, ran(t, `
types: {seed: {count: 1, attributes: {since: tick}}}
rules:
  - {for: world, do: "if tick > 9: seed.since = 0"}
`, 3), map[string]float64{"entity(0).since": 0})
}

func TestASenderMayHaveChangedTypeSinceItSent(t *testing.T) {
	expect(t, ran(t, `
world: {attributes: {seen: 0}}
types: {grub: {count: 1}, moth: {}}
rules:
  - {for: grub, do: "send(world, hello)\nbecome(moth)"}
  - {for: world, event: hello, from: grub, do: "seen = (sender in moth) + 0\nsender.bud()"}
`, 1), map[string]float64{"seen": 1, "len(every(moth))": 2})
}

func TestTheBestOfNothingButNoneIsNullInAMeasure(t *testing.T) {
	expect(t, ran(t, row, 0), map[string]float64{"max([1, 2], key=lambda i: i / world.total)": none})
}

func TestACapabilityBreaksItsTiesAlikeWhereverItIsRead(t *testing.T) {
	expect(t, ran(t, `
world: {attributes: {differ: 0}}
types:
  twin:
    count: 50
    capabilities:
      closest: nearest(around(twin, 0))
    place: [0.5, 0.5]
rules: [{for: twin, do: differ += closest != closest}]
`, 1), map[string]float64{"differ": 0})
}
