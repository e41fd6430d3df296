package lineage

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/picoworld/picoworld/genome"
	"github.com/picoworld/picoworld/internal/keyed"
)

func expectRows(t *testing.T, tracker *Tracker, want ...string) {
	t.Helper()
	var got []string
	for n := range tracker.Nodes() {
		got = append(got, fmt.Sprint(n.ID, " ", n.AncestorList(), " ", n.AncestorID(), n.Entity, n.Type, n.DestructionTime(), n.Extant()))
	}
	if !slices.Equal(got, want) || tracker.Len() != len(want) {
		t.Errorf("got %d rows %q, want %q", tracker.Len(), got, want)
	}
}

func TestLivingRootForestAndNoSurvivors(t *testing.T) {
	var tracker Tracker
	expectRows(t, &tracker)
	a, b := tracker.Birth(None, None, Record{Entity: 10}), tracker.Birth(None, None, Record{Entity: 11})
	c, d := tracker.Birth(b, None, Record{Entity: 12}), tracker.Birth(None, a, Record{Entity: 13})
	tracker.Retype(d, 2)
	tracker.Death(b, 5)
	expectRows(t, &tracker, "0 [none] 0 10 0 +Inf true", "1 [none] 1 11 0 5 false", "2 [1] 1 12 0 +Inf true", "3 [0] 0 13 2 +Inf true")
	tracker.Death(c, 6)
	expectRows(t, &tracker, "0 [none] 0 10 0 +Inf true", "1 [0] 0 13 2 +Inf true")
	tracker.Death(a, 7)
	tracker.Death(d, 7)
	expectRows(t, &tracker)
}

func TestTwoParentsAndAFatherWhoDiedFirst(t *testing.T) {
	var tracker Tracker
	father, mother := tracker.Birth(None, None, Record{Entity: 1}), tracker.Birth(None, None, Record{Entity: 2})
	tracker.Hold(father)
	tracker.Death(father, 3)
	child := tracker.Birth(mother, father, Record{Entity: 3})
	tracker.Release(father)
	selfed := tracker.Birth(child, child, Record{Entity: 4})
	tracker.Death(child, 4)
	expectRows(t, &tracker, "0 [none] 0 1 0 3 false", "1 [none] 1 2 0 +Inf true", "2 [1,0] 1 3 0 4 false", "3 [2] 2 4 0 +Inf true")
	tracker.Death(selfed, 5)
	expectRows(t, &tracker, "0 [none] 0 2 0 +Inf true")
}

func TestChainAMillionDeep(t *testing.T) {
	const depth = 1_000_000
	var tracker Tracker
	h := tracker.Birth(None, None, Record{})
	for i := range int64(depth) {
		child := tracker.Birth(h, None, Record{Entity: i + 1})
		tracker.Death(h, i)
		h = child
	}
	var rows int64
	for n := range tracker.Nodes() {
		if n.ID != rows || n.AncestorID() != max(0, rows-1) {
			t.Fatalf("row %d is %+v", rows, n)
		}
		rows++
	}
	if tracker.Death(h, depth); rows != depth+1 || tracker.Len() != 0 {
		t.Errorf("the chain had %d rows, and %d outlived its tip", rows, tracker.Len())
	}
}

// population replaces a random member with a random member's child, over and over.
type population struct {
	Tracker
	random   keyed.Stream
	sexual   bool
	genotype *genome.Genotype
	handles  []Handle
	ids      []int64
	born     int64
}

func newPopulation(size int, seed uint64, sexual bool) *population {
	p := &population{random: keyed.Stream(seed), sexual: sexual}
	for ; p.born < int64(size); p.born++ {
		p.handles, p.ids = append(p.handles, p.Birth(None, None, Record{Entity: p.born})), append(p.ids, p.born)
	}
	return p
}

// step returns the newborn, with its parents' entity ids, and the id of who died.
func (p *population) step() (child Node, victim int64) {
	n := uint64(len(p.ids))
	a, v := p.random.Below(n), p.random.Below(n)
	child = Node{Record{p.born, uint8(a), int32(v), p.born, p.genotype}, 0, [2]int64{p.ids[a], -1}, Living}
	other := None
	if p.sexual {
		b := (a + 1 + p.random.Below(n-1)) % n
		other, child.Parents[1] = p.handles[b], p.ids[b]
	}
	h := p.Birth(p.handles[a], other, child.Record)
	p.Death(p.handles[v], p.born)
	victim, p.handles[v], p.ids[v] = p.ids[v], h, p.born
	p.born++
	return child, victim
}

// prune cuts a full history, indexed by entity id, to the living and their ancestors.
func prune(history []Node) (kept []Node) {
	needed := map[int64]bool{}
	for _, n := range slices.Backward(history) {
		if n.Extant() || needed[n.Entity] {
			needed[n.Entity], needed[n.Parents[0]], needed[n.Parents[1]] = true, true, true
		}
	}
	rows := map[int64]int64{-1: -1}
	for _, n := range history {
		if needed[n.Entity] {
			n.ID, n.Parents = int64(len(kept)), [2]int64{rows[n.Parents[0]], rows[n.Parents[1]]}
			rows[n.Entity], kept = n.ID, append(kept, n)
		}
	}
	return kept
}

func TestAgreesWithPruningTheFullHistory(t *testing.T) {
	g, err := genome.New(genome.Spec{Modules: []genome.Module{{Name: "m", Max: 1}}})
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(20) {
		p := newPopulation(2+3*int(seed), seed, seed%2 == 0)
		p.genotype = g.Random(seed)
		history := slices.Collect(p.Nodes())
		for i := range 3000 {
			child, victim := p.step()
			history = append(history, child)
			history[victim].Destruction = child.Origin
			if i%500 == 499 && !slices.Equal(slices.Collect(p.Nodes()), prune(history)) {
				t.Fatalf("seed %d: the trees differ after %d births", seed, i+1)
			}
		}
	}
}

func TestBytesDependOnTheKeptEntitiesAlone(t *testing.T) {
	g, err := genome.New(genome.Spec{Modules: []genome.Module{{Name: "m", Max: 1}}})
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(10) {
		p, fresh := newPopulation(20, seed, seed%2 == 0), new(Tracker)
		for range 2000 {
			p.genotype = g.Random(p.random.Below(3))
			p.step()
		}
		if err := fresh.Import(p.Export()); err != nil || fresh.Bytes() != p.Bytes() || p.Bytes() <= 56*int64(p.Len()) {
			t.Errorf("seed %d: %d entities take %d bytes, and %d once imported: %v", seed, p.Len(), p.Bytes(), fresh.Bytes(), err)
		}
		for _, h := range p.handles {
			p.Death(h, p.born)
		}
		if p.Bytes() != 0 {
			t.Errorf("seed %d: an empty tree takes %d bytes", seed, p.Bytes())
		}
	}
}

func TestImportContinuesExactly(t *testing.T) {
	for _, sexual := range []bool{false, true} {
		straight, resumed := newPopulation(50, 1, sexual), newPopulation(50, 1, sexual)
		for i := range 4000 {
			straight.step()
			resumed.step()
			if i%337 == 0 {
				saved := resumed.Export()
				resumed.Tracker = newPopulation(2000, 2, false).Tracker
				if err := resumed.Import(saved); err != nil {
					t.Fatal(err)
				}
			}
		}
		if !reflect.DeepEqual(straight.Export(), resumed.Export()) || straight.Len() != resumed.Len() {
			t.Errorf("sexual %v: the resumed tracker differs", sexual)
		}
		resumed.Reset()
		expectRows(t, &resumed.Tracker)
	}
}

func TestImportRefusesDamage(t *testing.T) {
	var tracker Tracker
	root := tracker.Birth(None, None, Record{Entity: 1})
	tracker.Birth(root, None, Record{Entity: 2})
	tracker.Death(tracker.Birth(root, None, Record{Entity: 3}), 1)
	for name, damage := range map[string]func(*State){
		"short column":    func(s *State) { s.Type = nil },
		"missing parent":  func(s *State) { s.ParentA[1] = math.MaxInt32 },
		"free parent":     func(s *State) { s.ParentB[1] = 3 },
		"cycle":           func(s *State) { s.ParentA[0] = 2 },
		"low count":       func(s *State) { s.Holds[0] = 1 },
		"living is free":  func(s *State) { s.Free = 1 },
		"free list loops": func(s *State) { s.ParentA[2] = 3 },
	} {
		s := tracker.Export()
		damage(&s)
		if tracker.Import(s) == nil {
			t.Errorf("%s was accepted", name)
		}
		expectRows(t, &tracker, "0 [none] 0 1 0 +Inf true", "1 [0] 0 2 0 +Inf true")
	}
}

func TestMemoryFollowsThePrunedTree(t *testing.T) {
	p, most := newPopulation(1000, 1, false), 0
	for range 1_000_000 {
		p.step()
		most = max(most, p.Len())
	}
	// A birth comes before the death that makes room for it, hence the 1.
	if int(p.last) > most+1 || most > 20_000 {
		t.Errorf("a million births took %d handles for a tree of at most %d", p.last, most)
	}
	if n := testing.AllocsPerRun(1000, func() { p.step() }); n != 0 {
		t.Errorf("a birth and a death allocate %v times", n)
	}
}

func BenchmarkBirthAndDeath(b *testing.B) {
	for p := newPopulation(3500, 1, false); b.Loop(); {
		p.step()
	}
}
