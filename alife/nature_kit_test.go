package alife_test

import (
	"regexp"
	"testing"

	"github.com/picoworld/picoworld/alife"
)

// natureFacts maps expressions to their values. In an expression, @deer is the
// oldest deer and #deer is how many there are.
type natureFacts map[string]float64

var natureOldest, natureCount = regexp.MustCompile(`@(\w+)`), regexp.MustCompile(`#(\w+)`)

func natureSpell(expression string) string {
	expression = natureOldest.ReplaceAllString(expression, "min(every($1), key=lambda o: o.id)")
	return natureCount.ReplaceAllString(expression, "len(every($1))")
}

func (facts natureFacts) hold(tb testing.TB, w *alife.World) {
	tb.Helper()
	for expression, v := range facts {
		expect(tb, w, map[string]float64{natureSpell(expression): v})
	}
}

func natureValue(tb testing.TB, w *alife.World, expression string) float64 {
	tb.Helper()
	return must(w.Value(natureSpell(expression)))(tb)
}

func natureBetween(tb testing.TB, w *alife.World, expression string, low, high float64) {
	tb.Helper()
	if v := natureValue(tb, w, expression); !(low <= v && v <= high) {
		tb.Errorf("at tick %d, %s = %v, want %v to %v", w.Tick(), expression, v, low, high)
	}
}

// natureDeaths counts the deaths since it was last called, by "type cause".
func natureDeaths(tb testing.TB, w *alife.World) map[string]int64 {
	tb.Helper()
	rows, deaths := recorded(tb, w, "deaths"), map[string]int64{}
	for i := range rows.Len() {
		deaths[rows.Column("type").Texts[i]+" "+rows.Column("cause").Texts[i]] += rows.Column("count").Ints[i]
	}
	return deaths
}

func natureWorld(tb testing.TB, model string, options alife.Options, seed uint64) *alife.World {
	tb.Helper()
	return must(must(must(alife.Load(model))(tb).Compile(options))(tb).NewWorld(seed))(tb)
}
