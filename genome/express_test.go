package genome_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/picoworld/picoworld/genome"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// units returns modules that range from 0 to 1.
func units(names ...string) (modules []genome.Module) {
	for _, name := range names {
		modules = append(modules, genome.Module{Name: name, Max: 1})
	}
	return modules
}

func feeding(module string, weight float64) genome.Gene {
	return genome.Gene{Feeds: []genome.Feed{{Module: module, Weight: weight}}}
}

// tenths has words of one digit from 0 to 9 or X, whose levels are easy to read.
func tenths(modules []genome.Module, genes ...genome.Gene) genome.Spec {
	return genome.Spec{Alphabet: "0123456789X", Word: 1, Modules: modules, Genes: genes}
}

func expect(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestDecoders(t *testing.T) {
	peak := genome.Module{Decode: genome.DecodeTable, Table: map[string]float64{"TA": 1, "AT": 0.5}, Default: 0.1}
	for _, c := range []struct {
		alphabet, word string
		module         genome.Module
		level          float64
	}{
		{"ACGT", "ACGTTT", genome.Module{Word: 6}, 12.0 / 18},
		{"αβγ", strings.Repeat("γβ", 50), genome.Module{Word: 100}, 0.75},
		{"01", "1011", genome.Module{Word: 4, Decode: genome.DecodeBinary}, 11.0 / 15},
		{"0123456789", "472", genome.Module{Word: 3, Decode: genome.DecodeBinary}, 472.0 / 999},
		{"01", strings.Repeat("10", 1000), genome.Module{Word: 2000, Decode: genome.DecodeBinary}, 2.0 / 3},
		{"01", "1110", genome.Module{Word: 4, Decode: genome.DecodeGray}, 11.0 / 15},
		{"ACGT", "ACCA", genome.Module{Decode: genome.DecodeMatch, Target: "ACGT"}, 0.5},
		{"ACGT", "TA", peak, 1},
		{"ACGT", "AT", peak, 0.5},
		{"ACGT", "TT", peak, 0.1},
		{"ACGT", "0.125", genome.Module{Decode: genome.DecodeEffect, Step: 1}, 0.125},
	} {
		c.module.Name, c.module.Min, c.module.Max = "m", -2, 6
		g := must(genome.New(genome.Spec{Alphabet: c.alphabet, Modules: []genome.Module{c.module}}))
		got := must(g.Parse(c.word))
		expect(t, c.word, append(got.Levels(), got.Phenotype()...), c.level, -2+8*c.level)
	}
}

func TestGrayNeighboursDifferInOneLetter(t *testing.T) {
	for _, alphabet := range []string{"01", "abc", "ACGT"} {
		g := must(genome.New(genome.Spec{Alphabet: alphabet, Word: 3, Modules: []genome.Module{{Name: "m", Max: 1, Decode: genome.DecodeGray}}}))
		words := make([]string, len(alphabet)*len(alphabet)*len(alphabet))
		for key := range uint64(2000) {
			x := g.Random(key)
			words[int(math.Round(x.Levels()[0]*float64(len(words)-1)))] = x.String()
		}
		for i := 1; i < len(words); i++ {
			if differences(words[i-1], words[i]) != 1 {
				t.Fatalf("the words in order of level are %q", words)
			}
		}
	}
}

func differences(a, b string) (n int) {
	for i := range len(a) {
		if a[i] != b[i] {
			n++
		}
	}
	return n
}

func TestCombiners(t *testing.T) {
	for _, c := range []struct {
		combine             genome.Combiner
		first, second, want float64
	}{
		{"", 1, 3, (0.8 + 3*0.4) / 4},
		{genome.CombineMean, 1, -3, (0.8 + 3*0.6) / 4},
		{genome.CombineSum, 0.5, 0.25, 0.5},
		{genome.CombineSum, 1, -1, 0.4},
		{genome.CombineSum, 1, 1, 1},
		{genome.CombineSum, 1, -3, 0},
		{genome.CombineProduct, 1, 2, 0.8 * 0.4 * 0.4},
		{genome.CombineProduct, 1, -1, 0.8 * 0.6},
		{genome.CombineProduct, 0, 0, 0},
	} {
		g := must(genome.New(tenths([]genome.Module{{Name: "m", Max: 1, Combine: c.combine}}, feeding("m", c.first), feeding("m", c.second))))
		expect(t, string(c.combine), must(g.Parse("8 4")).Phenotype(), c.want)
		expect(t, "no genes", must(g.Parse("none:")).Phenotype(), 0)
	}
}

func TestDominance(t *testing.T) {
	modules, recessive := units("additive", "dominant", "overridden"), feeding("overridden", 1)
	modules[1].Dominance, modules[2].Dominance, recessive.Dominance = new(1.0), new(1.0), new(0.25)
	spec := tenths(modules, recessive)
	spec.Ploidy = 2
	g := must(genome.New(spec))
	for text, want := range map[string][]float64{
		"2 2 2 / 6 6 6":              {0.4, 0.6, 0.3},
		"6 6 6 / 2 2 2":              {0.4, 0.6, 0.3},
		"1:2 / 2:6":                  {0.2, 0.6, 0},
		"1!:2 2:2 3!:2 / 1:6 2!:6":   {0.6, 0.2, 0},
		"1:2 1:X / 1:6":              {0.7, 0, 0},
		"1:2 / 1>dominant:6 3:1 3:3": {0.2, 0.6, 0.2},
	} {
		expect(t, text, must(g.Parse(text)).Phenotype(), want...)
	}
}

func TestPleiotropyConditionsAndKnockouts(t *testing.T) {
	both := genome.Gene{Feeds: []genome.Feed{{Module: "a", Weight: 1}, {Module: "b", Weight: -1}}, Word: "2"}
	late, silent := feeding("b", 1), feeding("c", 1)
	late.Word, late.Condition = "4", new(63)
	silent.Word, silent.Silent = "X", true
	x := must(genome.New(tenths(units("a", "b", "c"), both, late, silent))).Random(1)
	expect(t, "all conditions", x.Phenotype(), 0.2, 0.6, 0)
	got := make([]float64, 3)
	x.ExpressUnder(1<<63-1, got)
	expect(t, "other conditions", got, 0.2, 0.8, 0)
	x.ExpressUnder(1<<63, got)
	expect(t, "its condition", got, 0.2, 0.6, 0)
	expect(t, "knockout", must(x.Knockout("a")).Phenotype(), 0, 0.4, 0)
	if _, err := x.Knockout("d"); err == nil {
		t.Error("an unknown module was knocked out")
	}
	var genes []genome.Gene
	for _, gene := range x.Genes() {
		genes = append(genes, gene)
	}
	if !slices.Equal(genes[0].Feeds, both.Feeds) || *genes[1].Condition != 63 || !genes[2].Silent || genes[2].Word != "X" {
		t.Errorf("the genes read as %+v", genes)
	}
}

func TestFounders(t *testing.T) {
	modules := units("a", "b", "c")
	modules[0].Genes = 2
	g := must(genome.New(genome.Spec{Word: 2, Ploidy: 2, Modules: modules}))
	for key := range uint64(20) {
		want := strings.Fields(g.Random(key).String())
		want[0], want[1], want[3], want[5], want[6], want[8] = "AA", "GG", "TT", "CC", "GG", "TT"
		got := must(g.Founder(map[string]string{"a": "AA/CC GG", "c": "TT"})).Genotype(key)
		if got.String() != strings.Join(want, " ") {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestMeasure(t *testing.T) {
	spec := tenths(units("a", "b"))
	spec.Ploidy = 2
	g := must(genome.New(spec))
	var population []*genome.Genotype
	for _, text := range []string{"1 5 / 2 5", "2 5 / 1 5", "1 5 / 1 5", "1:2 / 1:2 2:5 2:5 2:5"} {
		population = append(population, must(g.Parse(text)))
	}
	d := genome.Measure(population)
	expect(t, "four diploids", []float64{float64(d.Richness), d.Shannon, d.Heterozygosity, d.MeanLength}, 3, 1.5, (0.5+1-38.0/64)/2, 17.0/8)
	if d := genome.Measure(population[2:3]); d != (genome.Diversity{Richness: 1, MeanLength: 2}) {
		t.Errorf("one homozygote: %+v", d)
	}
	if d := genome.Measure(nil); d.Richness != 0 || !math.IsNaN(d.Shannon) || !math.IsNaN(d.Heterozygosity) || !math.IsNaN(d.MeanLength) {
		t.Errorf("nobody: %+v", d)
	}
}

func TestInformativeSites(t *testing.T) {
	silent := feeding("peak", 1)
	silent.Silent = true
	g := must(genome.New(genome.Spec{Genes: []genome.Gene{silent}, Modules: []genome.Module{
		{Name: "peak", Max: 1, Genes: 1, Decode: genome.DecodeTable, Table: map[string]float64{"AAA": 1}},
		{Name: "effect", Max: 1, Decode: genome.DecodeEffect, Step: 0.1},
	}}))
	for text, want := range map[string]genome.Component{
		"AAA 0.5 GGG":  {Text: "1:AAA 2:0.5", Sites: 4},
		"AAA 0.5 AAA":  {Text: "1:AAA 2:0.5", Sites: 4},
		"ATA 0 GGG":    {Text: "1:_T_ 2:0", Sites: 2},
		"1:TTA 2!:0.5": {},
	} {
		if got := must(g.Parse(text)).Informative(); got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}
