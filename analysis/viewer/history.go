package viewer

import (
	"math"
	"slices"
	"strconv"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/alife/table"
)

const (
	mostSamples = 400 // about a chart's width in pixels
	traitBins   = 40  // as in the traits table
)

// history is the data of the charts. It keeps evenly spaced ticks, and halves
// their number whenever there are too many.
type history struct {
	series, traits *table.Rows
	traitPlaces    map[string]int
	stride         int
	samples        []sample
}

// sample is one tick of the charts.
type sample struct {
	tick int
	// Series is a row of that table. Spread is each trait's histogram, with its tallest bin at 255.
	Series []number `json:"series"`
	Spread []byte   `json:"spread"`
}

// number is null in JSON if it is not finite.
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(n), 'g', -1, 64), nil
}

func newHistory(program *alife.Program) *history {
	h := &history{series: table.New(program.Schema("series")), traits: table.New(program.Schema("traits")), traitPlaces: map[string]int{}, stride: 1}
	for i, trait := range program.Traits() {
		h.traitPlaces[trait.Name] = i
	}
	return h
}

// note keeps the world's tick if it is the next that is due.
func (h *history) note(world *alife.World) error {
	if n := len(h.samples); n > 0 && world.Tick() < h.samples[n-1].tick+h.stride {
		return nil
	}
	s, err := h.measure(world)
	if err != nil {
		return err
	}
	if h.samples = append(h.samples, s); len(h.samples) > mostSamples {
		h.samples, h.stride = everyOther(h.samples, 0), 2*h.stride
	}
	return nil
}

func (h *history) forget(tick int) {
	h.samples = slices.DeleteFunc(h.samples, func(s sample) bool { return s.tick >= tick })
	if len(h.samples) <= 1 {
		h.stride = 1
	}
}

func (h *history) measure(world *alife.World) (sample, error) {
	s := sample{tick: world.Tick()}
	h.series.Truncate(0)
	if err := world.Record("series", h.series); err != nil {
		return s, err
	}
	for _, c := range h.series.Columns {
		if c.Kind == table.Int {
			s.Series = append(s.Series, number(c.Ints[0]))
		} else {
			s.Series = append(s.Series, number(c.Floats[0]))
		}
	}
	h.traits.Truncate(0)
	if err := world.Record("traits", h.traits); err != nil {
		return s, err
	}
	counts := make([]int64, len(h.traitPlaces)*traitBins)
	bins, sizes := h.traits.Column("bin").Ints, h.traits.Column("count").Ints
	for i, name := range h.traits.Column("module").Texts {
		counts[h.traitPlaces[name]*traitBins+int(bins[i])] += sizes[i]
	}
	for histogram := range slices.Chunk(counts, traitBins) {
		tallest := max(slices.Max(histogram), 1)
		for _, count := range histogram {
			s.Spread = append(s.Spread, byte((255*count+tallest-1)/tallest))
		}
	}
	return s, nil
}

type charts struct {
	Edition int      `json:"edition"`
	Columns []string `json:"columns"` // of each sample's Series
	Samples []sample `json:"samples"`
	Now     sample   `json:"now"`
}

func (p *player) charts(struct{}) (c charts, err error) {
	h := p.run.history
	c = charts{Edition: p.edition, Samples: slices.Clone(h.samples)}
	for _, column := range h.series.Columns {
		c.Columns = append(c.Columns, column.Name)
	}
	c.Now, err = h.measure(p.run.world)
	return c, err
}
