package alife_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/experiments"
	"github.com/picoworld/picoworld/experiments/results"
	"github.com/picoworld/picoworld/genome"
)

const diploidModel = "testdata/diploid.yaml"

func beetles(t *testing.T, birth string, options alife.Options) *alife.World {
	t.Helper()
	options.Params = map[string]alife.Value{"birth": {Kind: alife.Text, Text: birth}}
	return must(builtin(t, diploidModel, options).NewWorld(3))(t)
}

func TestASexualRunKeepsItsDigest(t *testing.T) {
	for _, birth := range []string{"mate", "conceive"} {
		plain := advance(t, beetles(t, birth, alife.Options{}), 40)
		if generation := must(plain.Value("mean([b.generation for b in every(beetle)])"))(t); !(generation > 2) {
			t.Fatalf("%s: the mean generation is only %v", birth, generation)
		}
		tree := []string{"phylogeny", "individuals"}
		var want *table.Rows
		for _, options := range []alife.Options{{Batch: 1}, {Batch: 7, Threads: 3}, {Record: tree}, {Record: tree, Batch: 5, Threads: 2}} {
			w := advance(t, beetles(t, birth, options), 17)
			if options.Batch == 5 {
				w = reloaded(t, w, w.Program())
			}
			if advance(t, w, 23).Digest() != plain.Digest() {
				t.Errorf("%s: %+v changes the digest", birth, options)
			}
			if options.Record != nil && want == nil {
				want = recorded(t, w, "phylogeny")
			} else if options.Record != nil && !sameRows(recorded(t, w, "phylogeny"), want) {
				t.Errorf("%s: a checkpoint and %+v change the phylogeny", birth, options)
			}
		}
	}
}

func TestASexualSweepKeepsItsDigestsWithAnyWorkers(t *testing.T) {
	digests := func(workers int, record ...string) map[int64]string {
		e := must(experiments.Load(t.Context(), diploidModel))(t)
		e.Replicates, e.Neutral, e.Record = 2, true, record
		check(t, e.Vary("birth", "mate,conceive"))
		dir := t.TempDir()
		if status := must(must(e.Plan())(t).Run(t.Context(), dir, experiments.Options{Workers: workers}))(t); status.Finished != 8 {
			t.Fatalf("%+v", status)
		}
		rows, byRun := must(must(results.Open(dir))(t).Read("runs", "run", "digest"))(t), map[int64]string{}
		for i, run := range rows.Columns[0].Ints {
			byRun[run] = rows.Columns[1].Texts[i]
		}
		return byRun
	}
	if want := digests(1); !maps.Equal(digests(3), want) || !maps.Equal(digests(8, "phylogeny"), want) {
		t.Error("the digests depend on the workers or the recording")
	}
}

// life is what the tables of events and individuals say of one entity.
type life struct {
	born, died float64
	parents    []int64
	genotype   string
}

func TestRecordersAgreeWithEachOther(t *testing.T) {
	for _, birth := range []string{"mate", "conceive", "bud"} {
		for _, neutral := range []bool{false, true} {
			t.Run(fmt.Sprint(birth, " neutral=", neutral), func(t *testing.T) {
				w := beetles(t, birth, alife.Options{Record: alife.Tables(), Neutral: neutral})
				lives := map[int64]*life{}
				for ; w.Tick() < 30; advance(t, w, 1) {
					checkTick(t, w, lives)
				}
				checkTick(t, w, lives)
				// The tree also keeps the sires of the unborn.
				checkTree(t, must(w.Edit(alife.Code{Text: "for b in every(beetle): b.miscarry()"}))(t), lives)
			})
		}
	}
}

// checkTick compares one tick's tables, and adds what they say to lives.
func checkTick(t *testing.T, w *alife.World, lives map[int64]*life) {
	series, living, events := recorded(t, w, "series"), recorded(t, w, "individuals"), recorded(t, w, "events")
	same := func(what string, got, want float64) {
		if !(math.Abs(got-want) < 1e-9) {
			t.Fatalf("tick %d: %s is %v, but the other tables give %v", w.Tick(), what, got, want)
		}
	}
	count := func(rows *table.Rows, name string) float64 { return float64(rows.Column(name).Ints[0]) }
	births, deaths, causes := 0.0, 0.0, map[string]int64{}
	for i, id := range events.Column("id").Ints {
		if events.Column("event").Texts[i] == "created" {
			lives[id] = &life{born: float64(w.Tick()), died: math.Inf(1)}
			births++
		} else {
			lives[id].died = float64(w.Tick())
			causes[events.Column("cause").Texts[i]]++
			deaths++
		}
	}
	if same("deaths", count(series, "deaths"), deaths); w.Tick() > 0 {
		same("births", count(series, "births"), births)
	}
	byCause, listed := recorded(t, w, "deaths"), map[string]int64{}
	for i, cause := range byCause.Column("cause").Texts {
		listed[cause] = byCause.Column("count").Ints[i]
	}
	if !maps.Equal(listed, causes) {
		t.Fatalf("tick %d: deaths has %v, but events has %v", w.Tick(), listed, causes)
	}

	var genotypes []*genome.Genotype
	var generations, sloppiness, mana float64
	for i, id := range living.Column("id").Ints {
		l := lives[id]
		l.genotype, l.parents = living.Column("genotype").Texts[i], nil
		for _, column := range []string{"parent", "other_parent"} {
			if parent := living.Column(column).Ints[i]; parent != table.NullInt {
				l.parents = append(l.parents, parent)
			}
		}
		same("born", float64(living.Column("born").Ints[i]), l.born)
		genotypes = append(genotypes, must(w.Program().Genome("beetle").Parse(l.genotype))(t))
		generations += float64(living.Column("generation").Ints[i])
		sloppiness += living.Column("sloppiness").Floats[i]
		mana += math.Round(living.Column("mana").Floats[i] * 1e6)
	}
	n := float64(living.Len())
	same("the head count", count(series, "beetle"), n)
	same("the mana held", count(series, "ledger_entities"), mana)
	same("the mean generation", series.Column("generation").Floats[0], generations/n)
	same("a module's mean", series.Column("sloppiness_mean").Floats[0], sloppiness/n)
	diversity, want := recorded(t, w, "diversity"), genome.Measure(genotypes)
	same("richness", count(diversity, "genotypes"), float64(want.Richness))
	same("Shannon diversity", diversity.Column("shannon").Floats[0], want.Shannon)
	same("heterozygosity", diversity.Column("heterozygosity").Floats[0], want.Heterozygosity)
	same("genome length", diversity.Column("genes").Floats[0], want.MeanLength)
}

// checkTree checks that the phylogeny is the living and their ancestors, and nobody else.
func checkTree(t *testing.T, w *alife.World, lives map[int64]*life) {
	want := map[int64]bool{}
	var keep func(id int64)
	keep = func(id int64) {
		if !want[id] {
			want[id] = true
			for _, parent := range lives[id].parents {
				keep(parent)
			}
		}
	}
	for _, id := range recorded(t, w, "individuals").Column("id").Ints {
		keep(id)
	}
	tree := recorded(t, w, "phylogeny")
	entities := tree.Column("entity").Ints
	if len(entities) != len(want) || len(want) == len(lives) {
		t.Errorf("the tree has %d of %d entities; want %d", len(entities), len(lives), len(want))
	}
	for i, id := range entities {
		var parents []int64
		if list := tree.Column("ancestor_list").Texts[i]; list != "[none]" {
			check(t, json.Unmarshal([]byte(list), &parents))
		}
		for j, row := range parents {
			parents[j] = entities[:i][row]
		}
		l := lives[id]
		got := life{tree.Column("origin_time").Floats[i], tree.Column("destruction_time").Floats[i], parents, tree.Column("genotype").Texts[i]}
		slices.Sort(l.parents)
		if slices.Sort(parents); !want[id] || fmt.Sprint(got) != fmt.Sprint(*l) || tree.Column("extant").Bools[i] != math.IsInf(l.died, 1) {
			t.Fatalf("the tree has entity %d as %v, but the other tables have %v", id, got, *l)
		}
	}
}

// turnover replaces a tenth of a hundred individuals each tick.
const turnover = `
types: {moth: {count: 100, genome: g}}
genomes: {g: {mutation: 0.001, modules: {marker: {}}}}
rules:
  - for: moth
    do: |
      if chance(0.1):
          parent = pick(every(moth))
          parent.bud()
          die()
`

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// treeCost runs turnover, and returns the most memory that it held, the nodes of its tree and its births.
func treeCost(tb testing.TB, ticks int) (bytes, nodes, births float64) {
	w := must(programOf(tb, turnover, alife.Options{Record: []string{"phylogeny"}}).NewWorld(1))(tb)
	before := liveHeap()
	for range 20 {
		advance(tb, w, ticks/20)
		bytes = max(bytes, liveHeap()-before)
	}
	return bytes, float64(recorded(tb, w, "phylogeny").Len()), float64(recorded(tb, w, "series").Column("births").Ints[0])
}

func TestThePhylogenyHoldsMemoryToItsPrunedTree(t *testing.T) {
	if bytes, nodes, births := treeCost(t, 60_000); nodes > births/20 || bytes > 200*nodes {
		t.Errorf("%.0f bytes for a tree of %.0f nodes, after %.0f births", bytes, nodes, births)
	}
}

func BenchmarkPhylogenyOfAMillionTicks(b *testing.B) {
	for b.Loop() {
		bytes, nodes, births := treeCost(b, 1_000_000)
		b.ReportMetric(bytes, "peak-B")
		b.ReportMetric(nodes, "nodes")
		b.ReportMetric(births, "births")
	}
}
