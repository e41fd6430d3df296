package analysis

import (
	"github.com/picoworld/picoworld/alife"
	"github.com/picoworld/picoworld/alife/table"
)

// compile returns the folder's model for some parameters, or nil if this binary
// cannot compile it, as when it lacks a plug-in. Figures then rest on the tables alone.
func (s *Study) compile(params map[string]alife.Value) *alife.Program {
	model, err := alife.Parse(alife.Source(s.manifest.Model))
	if err != nil {
		return nil
	}
	program, err := model.Compile(alife.Options{Params: params})
	if err != nil {
		return nil
	}
	return program
}

// programs compiles the model once for each point among places.
func (s *Study) programs(places []int) (map[int]*alife.Program, error) {
	byPoint := map[int]*alife.Program{}
	return byPoint, s.scan("runs", s.manifest.Parameters, places, func(st stretch) error {
		point := s.runs[st.place].point
		if _, done := byPoint[point]; done {
			return nil
		}
		params := map[string]alife.Value{}
		for i, name := range s.manifest.Parameters {
			params[name] = valueAt(&st.Columns[i], st.from)
		}
		byPoint[point] = s.compile(params)
		return nil
	})
}

func valueAt(c *table.Column, i int) alife.Value {
	switch c.Kind {
	case table.Text:
		return alife.Value{Kind: alife.Text, Text: c.Texts[i]}
	case table.Bool:
		return alife.Value{Kind: alife.Bool, Bool: c.Bools[i]}
	}
	return alife.Value{Kind: alife.Number, Number: numberAt(c, i)}
}

// bearers returns the types that have genes.
func (s *Study) bearers() []string {
	return only(s.types, func(name string) bool { return s.program() != nil && s.program().Genome(name) != nil })
}

// hasGenome reports whether any type has genes. Those that feed only a plug-in give no traits.
func (s *Study) hasGenome() bool { return len(s.manifest.Traits) > 0 || len(s.bearers()) > 0 }
