// Package compile owns the meaning of a model: it checks the declarations and
// rules of a model file, and turns them into a plan of kernels for one set of
// parameters. builtins.go holds the table of everything that rules can call.
package compile

import (
	"maps"
	"slices"
	"strings"

	"github.com/picoworld/picoworld/alife/internal/kernel"
	"github.com/picoworld/picoworld/alife/internal/modelfile"
	"github.com/picoworld/picoworld/alife/internal/space"
	"github.com/picoworld/picoworld/alife/internal/state"
	"github.com/picoworld/picoworld/internal/keyed"
	"github.com/picoworld/picoworld/internal/source"
)

// Options is what a plan depends on besides the model.
type Options struct {
	Params        map[string]modelfile.Value // checked by the caller; the rest take their defaults
	Record        []string
	Stop          *modelfile.Code // in place of the model's
	Interventions []Intervention
	Edit          *modelfile.Code // statements for the world, with an editor's rights
	Founders      []Founders
	Neutral       bool
	NoMutation    bool
	Profile       bool
}

// Intervention is a rule from outside the model that runs at given ticks.
type Intervention struct {
	Ticks []int
	For   modelfile.Name
	Do    *modelfile.Code
}

// Founders is a group of founders with one genotype.
type Founders struct {
	Type, Genotype string
	Count          int
}

// Program is a compiled model, and what is needed to read its worlds.
type Program struct {
	Plan     *kernel.Plan
	Lessons  Lessons
	Measures []kernel.Probe
	Stop     []kernel.Probe // none or one
	Edit     kernel.StateChange
	// Mends fill in, by the name of a column, for a checkpoint that lacks it.
	Mends map[string]kernel.StateChange
	Types []Type
	// Traits are the numbers of the phenotypes, one for each name.
	Traits []Trait
	Sexual bool

	c *compiler
}

// Type is an entity type, as results need it.
type Type struct {
	Name     string
	Kinds    []uint8 // itself and its descendants
	Abstract bool    // it has children, and no entity is ever exactly of it
}

// Trait is a phenotype module, or an element of one that is a vector.
type Trait struct {
	Name     string
	Min, Max float64
	Column   int
	Place    map[uint8]int // for each type that bears it: where it is in the phenotype
}

// Lessons is what compiling one part of a model reveals that other parts need:
// which influences are ever gained, what an attribute that starts as None comes
// to hold. A model is compiled again until it teaches nothing new.
type Lessons struct {
	facts  map[string]bool
	shapes map[string]shape
}

// Facts lists the lessons on which the columns of a world depend.
func (l Lessons) Facts() []string { return slices.Sorted(maps.Keys(l.facts)) }

// With returns the lessons with further facts, and whether any of them is new.
func (l Lessons) With(facts []string) (Lessons, bool) {
	more := Lessons{map[string]bool{}, map[string]shape{}}
	maps.Copy(more.facts, l.facts)
	maps.Copy(more.shapes, l.shapes)
	for _, fact := range facts {
		more.facts[fact] = true
	}
	return more, len(more.facts) > len(l.facts)
}

func (l Lessons) size() int { return len(l.facts) + len(l.shapes) }

// Compile checks a model and compiles it. Lessons from an earlier compilation
// of the same model save time.
func Compile(model *modelfile.Model, known Lessons, opts Options) (*Program, error) {
	lessons, _ := known.With(nil)
	attempt := func(learning bool) (p *Program, taught bool, err *source.Error) {
		before := lessons.size()
		c := newCompiler(model, opts, lessons, learning)
		err = try(func() { p = c.compile() })
		return p, lessons.size() > before, err
	}
	p, taught, err := attempt(false)
	for taught || err != nil {
		for taught = true; taught; {
			_, taught, _ = attempt(true)
		}
		if p, taught, err = attempt(false); !taught {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

// compiler is one attempt at compiling a model.
type compiler struct {
	model *modelfile.Model
	opts  Options
	Lessons
	// learning passes over faulty statements, to learn from the rest.
	learning bool

	program *Program
	plan    *kernel.Plan
	layout  *state.Layout

	symbols    map[string]symbol
	functions  map[string]*modelfile.Function
	plugins    map[string]*pluginFunction
	types      []*entityType
	influences []*influence
	attributes []*attribute
	genomes    []*genomeUse
	everyType  state.TypeSet
	events     map[string]*[]*kernel.Handler
	rules      map[*modelfile.Rule]*leaf
	texts      map[float64]string
	polygons   []space.Polygon
	gaps       bool // some cell is in no sector

	indexes    map[indexKey]int
	caches     int
	founders   int
	lawNumbers map[source.Pos]int
	work       int      // expressions compiled
	active     []string // the functions, capabilities and conditions being inlined
	observing  bool     // the rules are done; further columns are for measures and recorders
	announces  bool     // some handler listens for changes in lives
}

func newCompiler(model *modelfile.Model, opts Options, lessons Lessons, learning bool) *compiler {
	layout := &state.Layout{}
	for i := range layout.Special {
		layout.Special[i] = state.Absent
	}
	c := &compiler{
		model: model, opts: opts, Lessons: lessons, learning: learning, layout: layout,
		plan:    &kernel.Plan{Layout: layout, Bulk: state.Absent, Neutral: opts.Neutral},
		symbols: map[string]symbol{}, functions: map[string]*modelfile.Function{}, plugins: map[string]*pluginFunction{},
		events: map[string]*[]*kernel.Handler{}, texts: map[float64]string{}, indexes: map[indexKey]int{}, lawNumbers: map[source.Pos]int{},
	}
	c.program = &Program{Plan: c.plan, Lessons: lessons, Mends: map[string]kernel.StateChange{}, c: c}
	c.cause("founder")
	c.cause("contents")
	for s, column := range specials {
		if c.knows(keptUp, column.Name) {
			c.special(state.Special(s))
		}
	}
	if c.knows(keptUp, "bonds") {
		c.bonded()
	}
	return c
}

func (c *compiler) compile() *Program {
	c.declareNames()
	c.declareWorld()
	c.declareTypes()
	c.declareGenomes()
	c.declareAttributes()
	c.declareEvents()
	c.compileGenomes()
	c.compileSchedule(c.compileCreation())
	c.checkFormulas()
	c.observing = true
	c.compileObservers()
	c.finishKinds()
	return c.program
}

// refuse abandons the attempt with a fault in the model.
func refuse(at source.Pos, message string) { panic(&source.Error{Pos: at, Message: message}) }

// try runs f, and returns the fault that it refuses with, if any.
func try(f func()) (err *source.Error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case *source.Error:
			err = p
		default:
			panic(p)
		}
	}()
	f()
	return nil
}

// attempt runs f. While learning, it passes over a fault.
func (c *compiler) attempt(f func()) {
	if !c.learning {
		f()
		return
	}
	depth := len(c.active)
	if err := try(f); err != nil && c.work > maxWork {
		panic(err)
	}
	c.active = c.active[:depth]
}

// learn records a fact, for this attempt's successor.
func (c *compiler) learn(kind, name string) { c.facts[kind+" "+name] = true }

func (c *compiler) knows(kind, name string) bool { return c.facts[kind+" "+name] }

// learnt returns the names in the facts of one kind, sorted.
func (c *compiler) learnt(kind string) []string {
	var names []string
	for _, fact := range c.Facts() {
		if name, ok := strings.CutPrefix(fact, kind+" "); ok {
			names = append(names, name)
		}
	}
	return names
}

// The kinds of fact.
const (
	gained    = "gained"     // an influence
	lost      = "lost"       // an influence
	typeValue = "type-value" // an attribute that is assigned through a type
	emptied   = "emptied"    // an attribute that is assigned None
	linkKind  = "link"
	aCause    = "cause"
	keptUp    = "kept" // a special column, or bonds
	made      = "made" // a type that a verb creates
	used      = "used" // a verb that others must allow for
)

// column adds a column to a realm.
func (c *compiler) column(realm state.Realm, name string, blank float64) int {
	columns := &c.layout.Columns[realm]
	*columns = append(*columns, state.Column{Name: name, Blank: blank, Observer: c.observing})
	return len(*columns) - 1
}

var specials = [state.Specials]state.Column{
	state.PositionX: {Name: "(x)", Blank: state.None}, state.PositionY: {Name: "(y)", Blank: state.None},
	state.Index: {Name: "(index)", Blank: state.None}, state.Family: {Name: "(family)", Blank: state.None},
	state.Clan: {Name: "(clan)", Blank: state.None}, state.Born: {Name: "(born)", Blank: state.None},
	state.Offspring: {Name: "(offspring)"}, state.Parent: {Name: "(parent)", Blank: state.None},
	state.OtherParent: {Name: "(other parent)", Blank: state.None}, state.Sire: {Name: "(sire)", Blank: state.None},
	state.Lineage: {Name: "(lineage)"}, state.SireLineage: {Name: "(sire's lineage)"},
}

// special returns a column that the engine keeps up, adding it on first use.
func (c *compiler) special(s state.Special) int {
	if c.layout.Special[s] == state.Absent {
		c.layout.Special[s] = c.column(state.Entities, specials[s].Name, specials[s].Blank)
		if !c.observing {
			c.learn(keptUp, specials[s].Name)
		}
		if s == state.Family || s == state.Clan {
			c.plan.Inherited = append(c.plan.Inherited, c.layout.Special[s])
		}
	}
	return c.layout.Special[s]
}

// continuous makes entities keep their positions within cells.
func (c *compiler) continuous() {
	c.special(state.PositionX)
	c.special(state.PositionY)
}

// bonded makes entities able to have links and contents.
func (c *compiler) bonded() {
	c.learn(keptUp, "bonds")
	c.layout.Bonds, c.layout.ByID = true, true
}

// numberOf returns the place of a name in a list, adding it if need be.
func numberOf(list *[]string, name string) int {
	if i := slices.Index(*list, name); i >= 0 {
		return i
	}
	*list = append(*list, name)
	return len(*list) - 1
}

func (c *compiler) cause(name string) int {
	c.learn(aCause, name)
	return numberOf(&c.layout.Causes, name)
}

// TextNumber returns the number that stands for a text. It is a hash, so that
// it means the same in every compilation.
func TextNumber(t string) float64 {
	if t == "" {
		return 0
	}
	return float64(keyed.Text(t)>>12 | 1)
}

// Texts returns the texts that the model mentions.
func (p *Program) Texts() []string { return slices.Collect(maps.Values(p.c.texts)) }

func (c *compiler) text(t string) value {
	c.texts[TextNumber(t)] = t
	return value{kind: text, num: kernel.Const(TextNumber(t))}
}

func (c *compiler) cache() int {
	c.caches++
	return c.caches - 1
}
