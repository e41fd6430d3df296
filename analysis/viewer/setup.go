package viewer

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/experiments"
	"github.com/picoworld/picoworld/internal/books"
	"github.com/picoworld/picoworld/internal/panics"
	"github.com/picoworld/picoworld/internal/source"
)

// fileInterval is how often the subject's files are looked at.
const fileInterval = 250 * time.Millisecond

// changes is what the page has set differently from the subject.
type changes struct {
	seed   *uint64
	params map[string]string
}

func (c changes) none() bool { return c.seed == nil && len(c.params) == 0 }

// start begins a new timeline. After an error the old one carries on.
func (p *player) start(base *experiments.Experiment, c changes) error {
	e := *base
	e.Set, e.Single = maps.Clone(e.Set), true
	if c.seed != nil {
		e.Reseed(*c.seed)
	}
	for _, name := range slices.Sorted(maps.Keys(c.params)) {
		if err := e.Fix(name, c.params[name]); err != nil {
			return err
		}
	}
	run, err := newTimeline(e)
	if err != nil {
		return err
	}
	p.base, p.changes, p.run, p.goal, p.failure, p.due = base, c, run, noGoal, "", time.Now()
	p.edition++
	p.announce()
	return nil
}

// restartRequest holds text as typed. With Reset, the subject's own values return.
type restartRequest struct {
	Seed   string            `json:"seed"`
	Params map[string]string `json:"params"`
	Reset  bool              `json:"reset"`
}

func (p *player) restart(r restartRequest) (none struct{}, err error) {
	if r.Reset {
		return none, p.start(p.base, changes{})
	}
	c := changes{p.changes.seed, map[string]string{}}
	maps.Copy(c.params, p.changes.params)
	if seed, err := source.ParseInt(strings.TrimSpace(r.Seed)); err != nil || seed < 0 {
		return none, refuse("the seed is %q: give a whole number from 0 to %d", r.Seed, int64(source.MaxInt))
	} else if uint64(seed) != p.run.world.Seed() {
		c.seed = new(uint64(seed))
	}
	now := p.run.program.Params()
	for name, text := range r.Params {
		if value, known := now[name]; !known || value.String() != text {
			c.params[name] = text
		}
	}
	return none, p.start(p.base, c)
}

// load reads the subject and starts it. The seed or a parameter keeps the value
// that the page gave it, unless the file has since changed or removed it.
func (p *player) load(ctx context.Context) error {
	p.watch(p.subject.File)
	e, err := p.subject.Load(ctx)
	if err != nil {
		return err
	}
	if p.subject.File != "" && e.Fork == nil {
		model := e.Model.Source()
		p.watch(model.Name)
		for name := range model.Includes {
			if !filepath.IsAbs(name) {
				name = filepath.Join(filepath.Dir(model.Name), name)
			}
			p.watch(name)
		}
	}
	c := changes{params: map[string]string{}}
	if p.changes.seed != nil && p.base.Seed == e.Seed {
		c.seed = p.changes.seed
	}
	for _, param := range e.Model.Params() {
		text, set := p.changes.params[param.Name]
		if set && p.base.Set[param.Name] == e.Set[param.Name] &&
			slices.ContainsFunc(p.base.Model.Params(), func(old alife.Param) bool { return old.Name == param.Name && old.Default == param.Default }) {
			c.params[param.Name] = text
		}
	}
	return p.start(e, c)
}

// stamp tells one saving of a file from another. It is zero for a missing file.
type stamp struct{ modified, size int64 }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.ModTime().UnixNano(), info.Size()}
}

func (p *player) watch(path string) {
	if p.files == nil {
		p.files = map[string]stamp{}
	}
	if _, known := p.files[path]; !known && path != "" {
		p.files[path] = stampOf(path)
	}
}

// reloadIfSaved keeps the old world on show if the new file has a fault.
func (p *player) reloadIfSaved(ctx context.Context) {
	saved := false
	for path, old := range p.files {
		p.files[path] = stampOf(path)
		saved = saved || p.files[path] != old
	}
	if !saved {
		return
	}
	p.fault = ""
	if err := panics.AsError(func() error { return p.load(ctx) }); err != nil {
		p.fault = err.Error()
		// The fault may be in a file that is included for the first time.
		if at, ok := errors.AsType[*alife.Error](err); ok && at.Pos.File != nil {
			p.watch(at.Pos.File.Name)
		}
		p.announce()
	}
}

// setup is what stays the same all through a timeline.
type setup struct {
	Edition    int            `json:"edition"`
	Name       string         `json:"name"`
	Summary    string         `json:"summary"`
	Seed       string         `json:"seed"`
	First      int            `json:"first"`
	Last       int            `json:"last"`
	Params     []param        `json:"params"`
	Width      int            `json:"width"`
	Height     int            `json:"height"`
	Layers     int            `json:"layers"`
	Sectors    []alife.Sector `json:"sectors"`
	Types      []string       `json:"types"`    // as frames number them
	Concrete   []string       `json:"concrete"` // those that entities can have
	Influences []string       `json:"influences"`
	Quantities []string       `json:"quantities"`
	Traits     []alife.Trait  `json:"traits"`
	Measures   []string       `json:"measures"`
	Ground     []string       `json:"ground"`
	Fields     []string       `json:"fields"` // of entities
}

type param struct {
	Name    string `json:"name"`
	Value   string `json:"value"`
	Doc     string `json:"doc"`
	Changed bool   `json:"changed"`
}

func (p *player) setup(struct{}) (setup, error) {
	program, g := p.run.program, p.run.geography
	s := setup{
		Edition: p.edition, Name: p.base.Name, Summary: program.Model().Summary(), Seed: strconv.FormatUint(p.run.world.Seed(), 10),
		First: p.run.first, Last: p.run.last, Width: g.Width, Height: g.Height, Layers: g.Layers, Sectors: g.Sectors,
		Types: g.Types, Concrete: program.Types(), Influences: g.Influences,
		Traits: program.Traits(), Measures: program.Measures(), Ground: g.Ground, Fields: g.Entities,
	}
	for _, b := range books.Find(program.Schema("series")) {
		s.Quantities = append(s.Quantities, b.Quantity)
	}
	values := program.Params()
	for _, q := range program.Model().Params() {
		s.Params = append(s.Params, param{q.Name, values[q.Name].String(), q.Doc, values[q.Name] != q.Default})
	}
	return s, nil
}
