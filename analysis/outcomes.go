package analysis

import (
	"math"
	"slices"

	"github.com/picoworld/picoworld/alife/table"
	"github.com/picoworld/picoworld/internal/books"
)

// ledger is the recount of one conserved quantity from series alone.
type ledger struct {
	books.Book
	held int64 // at the previous row

	checked, breaches int
	breachRun         int // the first breach
	breachTick        int64
	start, in, out    float64 // sums over runs, in whole units
	end               float64
}

const millionths = 1e6

// finalPrefix before a series column names its last row as an outcome.
const finalPrefix = "final_"

func (l *ledger) check(st stretch, ticks []int64, run int, opens bool) {
	entities, ground := st.Columns[l.Entities].Ints, st.Columns[l.Ground].Ints
	in, out := st.Columns[l.In].Ints, st.Columns[l.Out].Ints
	for i := st.from; i < st.to; i++ {
		held := entities[i] + ground[i]
		if opens && i == st.from {
			l.start += float64(held) / millionths
		} else {
			if l.checked++; held != l.held+in[i]-out[i] {
				if l.breaches++; l.breaches == 1 {
					l.breachRun, l.breachTick = run, ticks[i]
				}
			}
			l.in, l.out = l.in+float64(in[i])/millionths, l.out+float64(out[i])/millionths
		}
		l.held = held
	}
}

// span says whether a series column ever changes, in the runs that did not fail.
type span struct {
	first, opening float64 // the first value of all, and of the run at hand; NaN until there is one
	varies, moves  bool    // between any two rows, and between two of one run
}

func (sp *span) add(column *table.Column, from, to int) {
	for i := from; i < to && !sp.moves; i++ {
		v := numberAt(column, i)
		if math.IsNaN(v) {
			continue
		}
		if math.IsNaN(sp.first) {
			sp.first = v
		}
		if math.IsNaN(sp.opening) {
			sp.opening = v
		}
		sp.varies, sp.moves = sp.varies || v != sp.first, v != sp.opening
	}
}

// unused reports whether a conserved quantity was nowhere, and never moved.
func (l *ledger) unused() bool { return l.start == 0 && l.in == 0 && l.out == 0 && l.breaches == 0 }

// seriesPass reduces series to what a Study keeps of each run.
type seriesPass struct {
	*Study
	typeColumns []int  // of heads
	concrete    []bool // by type: it is not only a parent, whose members its descendants count
	place       int    // the run at hand, or -1
	sums, lasts []float64
	counts      []int
	goneAt      []float64 // by type
	rows, total float64
}

func (s *Study) readSeries() error {
	schema, err := s.folder.Schema("series")
	if err != nil {
		return err
	}
	s.spans = map[string]*span{}
	schema = only(schema, func(f table.Field) bool { return f.Name != "run" && f.Name != "tick" })
	for i, f := range schema {
		s.columns, s.spans[f.Name] = append(s.columns, f.Name), &span{first: math.NaN(), opening: math.NaN()}
		if f.Kind == table.Int && i < schema.Index("births") {
			s.heads = append(s.heads, f.Name)
		}
	}
	s.values, s.extinct = map[string][]float64{}, map[string][]float64{}
	s.ledgers = each(books.Find(schema), func(b books.Book) *ledger { return &ledger{Book: b} })
	for _, name := range s.columns {
		s.values[finalPrefix+name] = nans(len(s.runs))
	}
	for _, name := range slices.Concat(s.columns, s.candidates()) {
		s.values[name] = nans(len(s.runs))
	}
	if len(s.runs) == 0 {
		return nil
	}
	n := len(s.columns)
	pass := &seriesPass{
		Study: s, place: -1, sums: make([]float64, n), lasts: make([]float64, n), counts: make([]int, n),
		goneAt: nans(len(s.heads)),
	}
	for _, name := range s.manifest.Types {
		if !slices.Contains(s.heads, name) {
			return refuse("%s: series has no head count for the manifest's type %q: is the manifest from another experiment?", s.folder.Dir, name)
		}
	}
	for _, name := range s.heads {
		pass.typeColumns = append(pass.typeColumns, slices.Index(s.columns, name))
		pass.concrete = append(pass.concrete, slices.Contains(s.manifest.Types, name))
		s.extinct[name] = nans(len(s.runs))
	}
	err = s.scan("series", append(slices.Clone(s.columns), "tick"), nil, pass.add)
	pass.finish()
	s.ledgers = slices.DeleteFunc(s.ledgers, (*ledger).unused)
	return err
}

func (p *seriesPass) add(st stretch) error {
	opens := st.place != p.place
	if opens {
		p.finish()
		p.place = st.place
	}
	ticks := st.Columns[len(p.columns)].Ints
	for _, l := range p.ledgers {
		l.check(st, ticks, p.runs[p.place].number, opens)
	}
	late := st.to
	for late > st.from && p.late(p.place, ticks[late-1]) {
		late--
	}
	for c, name := range p.columns {
		column := &st.Columns[c]
		if sp := p.spans[name]; !p.runs[p.place].failed() {
			if opens {
				sp.opening = math.NaN()
			}
			sp.add(column, st.from, st.to)
		}
		for i := late; i < st.to; i++ {
			if v := numberAt(column, i); !math.IsNaN(v) {
				p.sums[c] += v
				p.counts[c]++
			}
		}
		p.lasts[c] = numberAt(column, st.to-1)
	}
	p.rows += float64(st.to - st.from)
	for t, c := range p.typeColumns {
		for i, heads := range st.Columns[c].Ints[st.from:st.to] {
			if p.concrete[t] {
				p.total += float64(heads)
			}
			if heads > 0 {
				p.goneAt[t] = math.Inf(1)
			} else if math.IsInf(p.goneAt[t], 1) {
				p.goneAt[t] = float64(ticks[st.from+i])
			}
		}
	}
	return nil
}

// finish stores the run at hand. A type's extinction is the first row from
// which it stays at zero: +Inf if it lasts, and NaN if it never had a member.
func (p *seriesPass) finish() {
	if p.place < 0 {
		return
	}
	for _, l := range p.ledgers {
		l.end += float64(l.held) / millionths
	}
	if r := &p.runs[p.place]; !r.failed() {
		for c, name := range p.columns {
			p.values[finalPrefix+name][p.place] = p.lasts[c]
			p.values[name][p.place] = p.sums[c] / float64(p.counts[c])
		}
		var lasting, gone bool
		for t, name := range p.heads {
			p.extinct[name][p.place] = p.goneAt[t]
			lasting, gone = lasting || math.IsInf(p.goneAt[t], 1), gone || died(p.goneAt[t])
		}
		r.extinct = gone && !lasting
		r.steps = p.total / p.rows * float64(r.lastTick-p.firstTick())
	}
	clear(p.sums)
	clear(p.counts)
	p.goneAt, p.rows, p.total = nans(len(p.goneAt)), 0, 0
}

// died reports whether an entry of Study.extinct is a tick.
func died(tick float64) bool { return tick < math.Inf(1) }

// RunOutcomes returns a row for each run: its varied parameters, how it ended,
// and its outcome for each of the named series columns (by default, Outcomes).
// Here and wherever outcomes are named, final_<column> is a run's last value.
func (s *Study) RunOutcomes(columns ...string) (*table.Rows, error) {
	columns, err := s.chooseOutcomes(columns)
	if err != nil {
		return nil, err
	}
	rows := newSheet(s.runFields(), ints("replicate"), texts("status", "error"), bools("extinct"), floats(columns...))
	for place, r := range s.runs {
		s.addRun(rows, place).Int(int64(r.replicate)).Text(r.status).Text(r.fault).Bool(r.extinct)
		for _, name := range columns {
			rows.Float(s.values[name][place])
		}
	}
	return rows, nil
}
