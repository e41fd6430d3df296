package alife

import (
	"path/filepath"
	"strings"
)

// Describe returns the model, with this program's parameters, as Markdown in
// the order of the ODD protocol. It says only what follows from the model.
func (p *Program) Describe() string {
	name := filepath.Base(p.model.source.Name)
	return p.compiled.Describe(strings.TrimSuffix(name, filepath.Ext(name)), p.model.Ticks(), p.model.Every())
}
